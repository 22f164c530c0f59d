import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { postable } from "../../src/cli/commands/inspect.ts";
import { Refused } from "../../src/domain/refusal.ts";
import { fileLimits } from "../../src/feeds/limits.ts";
import { readingRefusal } from "../../src/feeds/shipments/read.ts";
import { shipmentUpdate } from "../../src/http/schemas/shipment-update.ts";
import { read, workbook, zipped } from "./support.ts";

const header = "reference,units,promisedBy,origin\n";

test("the example CSV and workbook say the same, and every column is recognised", async () => {
  const csv = await read(readFileSync("examples/shipments.csv"));
  const xlsx = await read(readFileSync("examples/shipments.xlsx"));

  expect(csv).toMatchObject({ rows: 12, rejected: [], warnings: [], questions: [] });
  expect(Object.values(csv.mapping).sort()).toEqual(csv.columns.toSorted());
  expect(xlsx.shipments).toEqual(csv.shipments);
  expect(xlsx.layout).toBe(csv.layout);
  expect(z.encode(shipmentUpdate, postable(csv.shipments[0]))).toEqual({
    reference: "SH-27-1041",
    identifiers: [
      { type: "container", value: "EXMU4410273" },
      { type: "purchase_order", value: "PO-58112" },
    ],
    origin: "Shanghai",
    destination: "Rotterdam",
    mode: "Ocean",
    carrier: "Bluewater Line",
    eta: "2027-09-23",
    lines: [
      {
        units: 480,
        promisedBy: "2027-09-14",
        item: "E-bike drive units",
        customer: "Example Cycles",
        value: { amount: "86400.00", currency: "USD" },
        purchaseOrder: "PO-58112",
        stockCover: 120,
        latenessCost: { basis: "per_unit", amount: { amount: "35.00", currency: "USD" } },
      },
    ],
  });
});

describe("encoding", () => {
  const text = `${header}S-1,5,2027-07-31,São Paulo`;

  test.each([
    ["UTF-8", Buffer.from(text), undefined],
    ["UTF-16 with its mark", Buffer.from(`\uFEFF${text}`, "utf16le"), undefined],
    ["a mark that overrules the option", Buffer.from(`\uFEFF${text}`), "windows-1252"],
    ["Windows-1252 when told", Buffer.from(text, "latin1"), "windows-1252"],
  ])("reads %s", async (_, bytes, encoding) => {
    expect((await read(bytes, { encoding })).shipments[0].origin).toBe("São Paulo");
  });

  test("asks about text that is not UTF-8", async () => {
    const reading = await read(Buffer.from(text, "latin1"));
    expect(reading).toMatchObject({ shipments: [], questions: [{ option: "encoding" }] });
    expect(readingRefusal(reading).message).toContain("not valid UTF-8");
  });
});

test.each(["csv", "xlsx"])(
  "a damaged %s is refused, or read as the API would take it",
  async (type) => {
    const example = readFileSync(`examples/shipments.${type}`);
    const byte = fc.constantFrom(...Buffer.from('",;\n\r\0 -./:09Ee$#\xFF', "latin1"));
    const damage = fc.array(fc.tuple(fc.nat(example.length - 1), byte), { minLength: 1 });
    const property = fc.asyncProperty(damage, async (edits) => {
      const bytes = Buffer.from(example);
      for (const [at, value] of edits) bytes[at] = value;
      const outcome = await read(bytes).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(Refused);
      for (const shipment of outcome.shipments ?? []) {
        expect(
          shipmentUpdate.safeParse(z.encode(shipmentUpdate, postable(shipment))).error,
        ).toBeUndefined();
      }
    });
    await fc.assert(property, { seed: 27, numRuns: 200 });
  },
);

const oldOffice = Buffer.from("d0cf11e0a1b11ae1", "hex");
const sound = workbook({ Sheet1: [["reference"]] });

const offsets = { checksum: 16, size: 24 };

/** A sound workbook, but for what its directory claims of its last entry. */
function claiming(what, value) {
  const copy = Buffer.from(sound);
  copy.writeUInt32LE(value, copy.lastIndexOf("PK\x01\x02") + offsets[what]);
  return copy;
}

test.each([
  ["an old Excel workbook (.xls)", () => oldOffice],
  ["password", () => Buffer.concat([oldOffice, Buffer.from("EncryptedPackage", "utf16le")])],
  ["(.ods)", () => zipped({ "META-INF/manifest.xml": "<manifest/>" })],
  ["a zip archive that is not", () => zipped({ "shipments.csv": header })],
  ["a PDF", () => "%PDF-1.7"],
  ["a web page (HTML)", () => '<?xml version="1.0"?>\n<html><table></table></html>'],
  ["a web archive (MHTML)", () => "MIME-Version: 1.0\r\nX-Document-Type: Workbook\r\n"],
  ["XML spreadsheet", () => '<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?>'],
  ["(.xlsb)", () => zipped({ "[Content_Types].xml": "", "xl/workbook.bin": "" })],
  ["a Markdown fence", () => 'Here it is:\n```\n{"reference":"S-1"}\n```'],
  ["a Markdown fence", () => 'Here it is:\n```json\n{"reference":"S-1"}\n```'],
  ["JSON", () => '{"reference":"S-1"}'],
  ["The file is JSON", () => '// Sample\n{"reference":"S-1"}'],
  ["UTF-16 with no byte-order mark", () => Buffer.from(header, "utf16le")],
  ["empty", () => "\r\n"],
  ["damaged or cut short", () => sound.subarray(0, 200)],
  ["checksum", () => claiming("checksum", 0)],
  ["damaged", () => claiming("size", 10)],
  ["over 50 MB", () => Buffer.alloc(fileLimits.bytesMax + 1)],
  ["unzips to over 150 MB", () => claiming("size", fileLimits.unzippedBytesMax + 1)],
  ["more than 250,000 rows", () => "a,b\n".repeat(fileLimits.rowsMax + 1)],
  ["more than 500 columns", () => "a,".repeat(501)],
  [
    "more than 500 columns",
    () => workbook({ Wide: [] }, { tail: `<row>${"<c><v>1</v></c>".repeat(501)}</row>` }),
  ],
  [
    "more than 5,000,000 cells",
    () => workbook({ Far: [] }, { tail: '<row><c r="Z200000"><v>1</v></c></row>' }),
  ],
  [
    "more than 250,000 rows",
    () => workbook({ Far: [] }, { tail: '<row r="999999"><c r="A999999"><v>1</v></c></row>' }),
  ],
])("refuses by name: %s", async (cause, content) => {
  await expect(read(content())).rejects.toMatchObject({
    refusal: { message: expect.stringContaining(cause) },
  });
});
