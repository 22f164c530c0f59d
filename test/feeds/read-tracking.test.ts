import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { trackingJson, trackingLines } from "../../src/cli/tracking-report.ts";
import { trackingFormats } from "../../src/domain/tracking/event.ts";
import { isTrackingMessage } from "../../src/feeds/format.ts";
import { trackingLimits } from "../../src/feeds/tracking/limits.ts";
import { partnersSchema } from "../../src/feeds/tracking/options.ts";
import { runCli } from "../support/cli.ts";
import { trackingMessage, x12 } from "../support/tracking-messages.ts";
import { damaged, ownMessages, readOrRefuse } from "./tracking-damage.ts";
import { readMessage } from "./tracking-support.ts";

const delay = (format) => trackingMessage(format, "delay", { reference: "S-1" }).toString();

test.each(trackingFormats)("%s reads the same however the file was saved", (format) => {
  const text = delay(format);
  const saved = [
    Buffer.from(`\uFEFF${text}`),
    Buffer.from(`\uFEFF${text}`, "utf16le"),
    Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
    Buffer.from(`\r\n  ${text.replaceAll("\n", "\r\n")}\r\n`),
  ];
  for (const bytes of saved) {
    expect(isTrackingMessage(bytes)).toBe(true);
    expect(readMessage(bytes)).toEqual(readMessage(text));
  }
});

test.each([
  "reference,units\nS-1,5",
  "ISA,GS,ST\n1,2,3",
  "ST,UNB\n",
  "[ref],[qty]\n",
  '// Exported from {"erp"}\nreference,units\nS-1,5',
  "/* Week 27 */\n[ref],[qty]\n",
  "PK\x03\x04",
  "",
])("%j is left to the spreadsheet readers", (text) =>
  expect(isTrackingMessage(Buffer.from(text))).toBe(false),
);

test("a damaged message is refused, or read into values that can be stored", () => {
  const outcomes = new Set();
  const property = fc.property(damaged(ownMessages), (bytes) => {
    outcomes.add(readOrRefuse(bytes));
  });
  fc.assert(property, { seed: 315, numRuns: 2000 });
  expect(outcomes).toEqual(new Set(["read", "refused"]));
});

const many = (count, segment) => Array.from({ length: count }, (_, at) => segment(at));

test.each([
  ["file_too_large", () => Buffer.alloc(trackingLimits.bytesMax + 1, "{")],
  ["nested_too_deeply", () => '{"data":'.repeat(100_000)],
  ["too_many_events", () => `[${"{},".repeat(trackingLimits.eventsMax)}{}]`],
  ["too_many_objects", () => `[${"{},".repeat(trackingLimits.objectsMax)}{}]`],
  ["too_many_segments", () => x12("214", ["A~".repeat(trackingLimits.segmentsMax)])],
  [
    "too_many_references",
    () => x12("214", [...many(5000, (at) => `L11*${at}*PO`), ...many(201, () => "AT7*X6")]),
  ],
  ["malformed_edi", () => x12("214", ["B10*1", `AT7*SD*${"x".repeat(10_000)}`])],
  ["field_too_large", () => x12("214", [`B10**${"7".repeat(201)}`, "AT7*SD****20270105"])],
  [
    "too_many_references",
    () => ({
      data: { id: "1", type: "shipment", attributes: { ref_numbers: many(1001, String) } },
    }),
  ],
  ["encoding_needed", () => Buffer.from(x12("214", ["B10**Käse-1", "AT7*SD"]), "latin1")],
  ["malformed_json", () => delay("easypost").slice(0, -9)],
  ["malformed_edi", () => delay("x12-214").slice(0, 60)],
  ["malformed_edi", () => `UNA++.? '${delay("iftsta")}`],
  ["unsupported_file", () => '{"reference":"S-1"}'],
  ["unsupported_file", () => "reference,units"],
])("is refused as %s", (code, content) => {
  expect(() => readMessage(content())).toThrow(
    expect.objectContaining({ refusal: expect.objectContaining({ code }) }),
  );
});

test.each([
  ["// From https://example.com", (json) => `// From https://example.com\r\n// Second\r\n${json}`],
  ["/* Sample */", (json) => `\uFEFF\n/* Sample */\n[${json}]`],
  ["/*", (json) => `/*\n${" * A line of a long licence.\n".repeat(200)} */${json}`],
  ["// First field", (json) => json.replace("{", "{ // First field\n")],
  ["// The end", (json) => `${json}\n  // The end`],
])("JSON with the comment %s is refused for that", (comment, commented) => {
  const bytes = Buffer.from(commented(delay("easypost")));
  expect(isTrackingMessage(bytes)).toBe(true);
  expect(() => readMessage(bytes)).toThrow(
    `JSON allows no comments, and the file has one: "${comment}". Remove them all.`,
  );
});

describe.each(["x12-214", "x12-315", "iftsta"])("%s", (format) => {
  const text = (format === "iftsta" ? "UNA:+.? '\n" : "") + delay(format);
  test.each([
    ["with terminators", text],
    ["that end at the line break", text.replace(/['~]$/gm, "")],
  ])("reads the same from lines padded to a fixed width, %s", (_, lines) => {
    const padded = lines.replace(/^.+$/gm, (line) => line.padEnd(132));
    expect(readMessage(padded)).toEqual(readMessage(text));
  });
});

test("JSON inside a Markdown fence is refused for that", () => {
  expect(() => readMessage(`\`\`\`json\n${delay("shippo")}\n\`\`\``)).toThrow("Markdown fence");
});

test("a number that is padded with NUL is the same number", () => {
  const padded = delay("easypost").replace(/("tracking_code":"[^"]+)/, "$1\\u0000\\u0000");
  expect(padded).toContain("u0000");
  expect(readMessage(padded)).toEqual(readMessage(delay("easypost")));
});

test("a no-break space in a name is a space", () => {
  const message = x12("214", ["B10*1", "AT7*SD****20270105", "MS1*New\u00A0York"]);
  expect(readMessage(message).events[0].place.name).toBe("New York");
});

test("brackets inside text are no nesting", () => {
  const message = { ...JSON.parse(delay("shippo")), note: `\\"${"[".repeat(100)}` };
  expect(readMessage(message).format).toBe("shippo");
});

test("a flood of warnings is cut short, and says so", () => {
  const statuses = many(trackingLimits.warningsMax + 50, (at) => `AT7*Z${at}****20270105`);
  const { events, warnings } = readMessage(x12("214", ["B10*1", ...statuses]));
  expect(events).toHaveLength(statuses.length);
  expect(warnings.slice(trackingLimits.warningsMax)).toEqual(["And 50 more."]);
});

test("a misspelt meaning in the configuration is an error", () => {
  const parsed = (meaning) =>
    partnersSchema.safeParse({ A: { statuses: { Z1: meaning } } }).success;
  expect(
    [{ exception: "delay" }, { exception: "late" }, { exeption: "delay" }].map(parsed),
  ).toEqual([true, false, false]);
});

describe("scx inspect", () => {
  const late = x12("214", ["B10**S-1", "AT7*SD*AO***20270105*0900*ET", "MS1*Albany*NY"]);

  async function saved(name, content) {
    const folder = await mkdtemp(join(tmpdir(), "scx-test-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    await writeFile(join(folder, name), content);
    return join(folder, name);
  }

  test("prints a tracking file's events, whatever the file is called", async () => {
    const { code, stdout } = await runCli(["inspect", await saved("late.csv", late), "--json"]);
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      format: "x12-214",
      events: [
        {
          references: [{ type: "shipment", value: "S-1" }],
          code: "SD",
          at: "2027-01-05T09:00:00-05:00",
          eta: null,
          exception: "delay",
          place: "Albany, NY",
          text: null,
        },
      ],
      warnings: [],
    });
  });

  test("shows a parcel's ETA on its last scan", () => {
    expect(trackingJson(readMessage(delay("easypost"))).events).toMatchObject([
      { exception: "delay", eta: "2027-04-20" },
    ]);
  });

  test("summarises for a person, and lets no sender drive the terminal", () => {
    expect(trackingLines(readMessage(late.replace("Albany", "Al\x1B[2Jbany")))).toEqual([
      "X12 214: 1 event, 1 with an exception",
      "  Reference  When                     Code   Means  Place           ETA",
      "  S-1        2027-01-05 09:00 -05:00  SD/AO  DELAY  Al [2Jbany, NY",
    ]);
  });
});
