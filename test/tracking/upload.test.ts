import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { trackingFormats } from "../../src/domain/tracking/event.ts";
import { form, importFile } from "../imports/support.ts";
import { runCli } from "../support/cli.ts";
import { iftsta, trackingMessage, x12 } from "../support/tracking-messages.ts";
import { ok } from "../support/world.ts";
import { openTrackingWorld, promisedBy } from "./support.ts";

const world = await openTrackingWorld();
afterAll(world.close);
const { operator } = world;

const preview = (content, fields?) => ok(operator.post("imports/preview", form(content, fields)));

test.each(trackingFormats)(
  "%s: the preview changes nothing, and the import does what it said",
  async (format) => {
    const shipment = await world.tracked(format);
    const bytes = trackingMessage(format, "delay", { reference: shipment.number });
    const foreseen = await preview(bytes);
    expect(foreseen).toMatchObject({
      ready: true,
      casesOpened: 1,
      cases: [{ reference: shipment.reference, unitsAtRisk: 240, promisedBy }],
      changes: [
        {
          fields: expect.arrayContaining([
            expect.objectContaining({ field: "eta", before: "2027-04-05" }),
          ]),
        },
      ],
    });
    expect((await world.tracking(shipment.reference)).events).toEqual([]);

    const { rows, tracking } = foreseen;
    expect(await importFile(operator, bytes)).toMatchObject({
      status: "done",
      rows,
      shipments: 1,
      updated: 1,
      casesOpened: 1,
      rejected: [],
      progress: { done: rows, total: rows },
      tracking: { ...tracking, format, messageId: expect.stringMatching(/^msg_/) },
    });
    world.clock.advance(60_000);
    expect(await importFile(operator, bytes)).toMatchObject({
      casesOpened: 0,
      tracking: { repeats: rows },
    });
  },
);

test("a file of many batches opens no case for a hold that it also releases", async () => {
  const references = Array.from({ length: 300 }, (_, index) => `BULK-${index}`);
  const sheet = references.map((reference) => `${reference},1,${promisedBy}`);
  await importFile(operator, ["reference,units,promisedBy", ...sheet].join("\n"));

  const statuses = (code, day, about) =>
    about.flatMap((it) => [
      "CNI+1",
      `STS+1+${code}`,
      `RFF+CU:${it}`,
      `DTM+334:202703${day}0900:203`,
    ]);
  const file = iftsta([
    ...statuses(17, "03", references),
    ...statuses(12, "04", references.slice(1)),
  ]);
  expect(await importFile(operator, file)).toMatchObject({
    rows: 599,
    shipments: 300,
    casesOpened: 1,
  });
}, 120_000);

test("a sheet's preview counts the cases that waiting events will open", async () => {
  const reference = world.fresh("S");
  await importFile(operator, trackingMessage("x12-214", "damage", { reference }));
  const sheet = `reference,units,promisedBy\n${reference},5,${promisedBy}`;
  expect(await preview(sheet)).toMatchObject({ casesOpened: 1, cases: [{ unitsAtRisk: 5 }] });
  expect(await importFile(operator, sheet)).toMatchObject({ casesOpened: 1 });
});

test("a file that cannot be read is rejected with its cause", async () => {
  const draft = JSON.stringify({ events: [{ eventID: "1", eventClassification: {} }] });
  const reason = expect.stringContaining("3.0");
  expect(await preview(draft)).toMatchObject({ ready: false, reason });
  expect(await importFile(operator, draft)).toMatchObject({ status: "rejected", reason });
});

test("a wrong control count is a warning, and the events still count", async () => {
  const { reference } = await world.addShipment();
  const sound = x12("214", [`B10*1*${reference}*BLUW`, "LX*1", "AT7*A9*NS***20270302*0900*ET"]);
  const report = await importFile(
    operator,
    sound.replace("SE*5*", "SE*9*").replaceAll("~\n", "\n"),
  );
  expect(report).toMatchObject({ casesOpened: 1, warnings: [expect.stringMatching(/9.*5/)] });
});

test("accents in a Latin-1 message reach the shipment's events, and its destination", async () => {
  const { reference } = await world.addShipment({ destination: "Sete" });
  const body = [
    "CNI+1",
    "STS+1+24",
    `RFF+CU:${reference}`,
    "DTM+334:202703020900:203",
    "FTX+AAI+++DOCK?#4",
  ];
  const leg = ["TDT+20", "LOC+11+FRSET:::S\u00e8te", "DTM+132:20270422:102"];
  await importFile(operator, Buffer.from(iftsta([...body, ...leg]), "latin1"));
  expect((await world.tracking(reference)).events).toMatchObject([
    { etaPlace: "S\u00e8te", etaCounts: true, text: "DOCK#4" },
  ]);
});

test("scx import takes a tracking file", async () => {
  const folder = await mkdtemp(join(tmpdir(), "scx-import-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const shipment = await world.tracked("x12-315");
  const path = join(folder, "status.edi");
  await writeFile(path, trackingMessage("x12-315", "damage", { reference: shipment.number }));

  const env = { SCX_URL: world.url, SCX_TOKEN: operator.token };
  const tally = "1 event (x12-315): 1 attached to 1 shipment, 0 to the inbox, 0 already known.";
  const dryRun = await runCli(["import", path, "--dry-run"], env);
  expect(dryRun.stdout).toContain("exceptions  (none) -> damage");
  expect(dryRun.stdout).toContain(`Would import ${tally} Would open 1 case.`);
  expect(await runCli(["import", path], env)).toMatchObject({
    code: 0,
    stdout: `Imported ${tally} Opened 1 case.\n`,
  });
}, 120_000);

test("a scan that a file has twice is shown once, with its place", async () => {
  const shipment = await world.tracked("aftership");
  const message = JSON.parse(
    trackingMessage("aftership", "onTime", { reference: shipment.number }),
  );
  const { checkpoints } = message.msg;
  checkpoints.push({ ...checkpoints[0], city: "Venlo" });
  await importFile(operator, JSON.stringify(message));
  const { events } = await world.tracking(shipment.reference);
  expect(events.filter(({ role }) => role === "entry")).toMatchObject([{ place: "Venlo" }]);
});

test.each(["full_out", "empty_in"])(
  "Terminal49's %s ends the watch on late goods",
  async (name) => {
    const shipment = await world.tracked("terminal49");
    expect(await shipment.tell("delay")).toMatchObject({ casesOpened: 1 });
    const delivery = trackingMessage("terminal49", "delivery", { reference: shipment.number });
    await importFile(operator, delivery.toString().replaceAll(".delivered", `.${name}`));
    expect((await shipment.read()).openCaseId).toBeNull();
  },
);

test("a tracking file inside a Markdown fence is refused for that", async () => {
  const json = trackingMessage("aftership", "onTime", { reference: "N-1" });
  const report = await importFile(operator, `\`\`\`json\n${json}\n\`\`\`\n`);
  expect(report.status).toBe("rejected");
  expect(JSON.stringify(report)).toContain("Markdown fence");
});
