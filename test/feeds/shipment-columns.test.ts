import { describe, expect, test } from "vitest";
import { postable } from "../../src/cli/commands/inspect.ts";
import { readQuotes } from "../../src/feeds/quotes/read.ts";
import { shipmentUpdate } from "../../src/http/schemas/shipment-update.ts";
import { dated, linesOf, read, readColumn, workbook } from "./support.ts";

/** One shipment, with these columns beside the three that are required. */
function sheet(headers, ...rows) {
  return [`Ref;Qty;Due;${headers}`, ...rows.map((row) => `S-1;1000;2027-07-20;${row}`)].join("\n");
}
const shipmentIn = async (...args) => (await read(sheet(...args))).shipments[0];
const chosen = { reference: "Ref", units: "Qty", promisedBy: "Due" };

describe("deliveries", () => {
  test.each(["Qty Delivered", "Received Qty", "GR Qty", "Delivered", "Received"])(
    "%s holds units",
    async (header) => {
      const { lines } = await shipmentIn(`${header};Delivered On`, "400;2027-07-18", "0;", ";-");
      expect(
        lines.map((line) => [line.unitsDelivered, line.deliveredAt?.iso ?? line.deliveredAt]),
      ).toEqual([
        [400, "2027-07-18"],
        [0, null],
        [undefined, null],
      ]);
    },
  );

  test.each([
    ["400", { unitsDelivered: 400 }],
    ["2027-07-03", { deliveredAt: { iso: "2027-07-03" } }],
    ["46571", { deliveredAt: { iso: "2027-07-03" } }],
  ])("%s under Delivered is read by what it is, whatever was remembered", async (cell, line) => {
    const mapping = { ...chosen, deliveredAt: "Delivered", unitsDelivered: null };
    for (const context of [{}, { recall: async () => ({ mapping }) }]) {
      expect(linesOf(await read(sheet("Delivered", cell), {}, context))).toMatchObject([line]);
    }
  });

  test("a large quantity is not taken for one of Excel's days", async () => {
    const reading = await read("Ref,Qty,Due,Delivered\nS-1,50000,2027-07-20,46571");
    expect(linesOf(reading)).toMatchObject([{ unitsDelivered: 46571 }]);
    expect(linesOf(reading)[0]).not.toHaveProperty("deliveredAt");
  });

  test("placeholder dates are no dates, with one warning", async () => {
    const cells = `00.00.0000|0000-00-00 00:00:00|00000000|01.01.1753|1899-12-30|1/0/1900|1-Jan-1900
      |1970-01-01|1970-01-01T00:00:00Z|01/01/70|25569|12/31/9999|31.12.9999|99991231|0|1
      |2099-12-31|31.12.99|12/31/2099|00-Jan-00|01.01.53`.split(/\s*\|/);
    const reading = await readColumn("deliveredAt", cells);
    expect(linesOf(reading).map((line) => line.deliveredAt)).toEqual(cells.map(() => null));
    expect(reading.warnings).toHaveLength(1);
  });

  test("so are Excel's, but a mistyped year is pointed out", async () => {
    const rows = [0, 1, 2958465].map((serial) => ["S-1", 5, "2027-07-20", dated(serial)]);
    const reading = await read(
      workbook({ Open: [["Ref", "Qty", "Due", "Delivered On"], ...rows] }),
    );
    expect(linesOf(reading).map((line) => line.deliveredAt)).toEqual([null, null, null]);
    expect((await readColumn("eta", ["2207-07-20"])).warnings[0]).toContain("is not a date");
  });
});

test("a line has its number, and its purchase order where it has just one", async () => {
  const { lines, identifiers } = await shipmentIn("Pos.;PO", "10;P-1", "20;P-2, P-3");
  expect(lines.map((line) => [line.lineNumber, line.purchaseOrder])).toEqual([
    ["10", "P-1"],
    ["20", undefined],
  ]);
  expect(identifiers).toHaveLength(3);
  expect((await shipmentIn("Line", "Bluewater")).lines[0]).not.toHaveProperty("lineNumber");
});

describe("ETAs", () => {
  test.each([
    [["2027-07-25;"], undefined, "2027-07-25"],
    [["2027-07-25;n/a", "2027-07-24;-"], undefined, "2027-07-25"],
    [["2027-07-25;2027-07-10"], "2027-07-10", "2027-07-25"],
    [["2027-07-25;", "2027-07-05;2027-07-10"], "2027-07-25", "2027-07-25"],
    [["2027-07-25;T.B.C."], null, "2027-07-25"],
    [[";", ";To be confirmed", ";?"], null, undefined],
    [[";TBA", ";2027-07-10"], "2027-07-10", undefined],
  ])("original and revised %j give %s", async (rows, eta, originalEta) => {
    for (const headers of ["Orig. ETA;Revised ETA", "ETA;Current ETA", "ETA (original);ETA"]) {
      const shipment = await shipmentIn(headers, ...rows);
      expect([shipment.eta?.iso ?? shipment.eta, shipment.originalEta?.iso]).toEqual([
        eta,
        originalEta,
      ]);
    }
  });

  test.each([
    ["ETA POD;Port of Discharge;Destination", "Felixstowe"],
    ["Port ETA;POD;Ship To", "Felixstowe"],
    ["ETA;ETA Location;Destination", "Felixstowe"],
    ["ETA;Port of Discharge;Destination", undefined],
  ])("under %s the ETA's place is %s", async (headers, etaPlace) => {
    const shipment = await shipmentIn(headers, "2027-07-10;Felixstowe;Leeds");
    expect([shipment.etaPlace, shipment.destination]).toEqual([etaPlace, "Leeds"]);
  });

  test.each([
    "ETA;Rev. ETA",
    "ETA (previous);ETA (now)",
    "Old ETA;New Arrival Date",
    "ETA (POL);ETA (POD)",
    "ETA POD;ETA Final Destination",
    "ETA last updated;ETA Hamburg",
    "Vessel ETA;Estimated Delivery",
    "ETA update;ETA",
  ])("under %s the second counts", async (headers) => {
    expect((await shipmentIn(headers, "2027-07-10;2027-07-25")).eta.iso).toBe("2027-07-25");
  });

  test("a port's counts while the column for the door is empty", async () => {
    expect((await shipmentIn("ETA Door;ETA POD", ";2027-07-25")).eta.iso).toBe("2027-07-25");
  });

  test("of two towns, a person says which is the destination", async () => {
    const text = sheet("ETA Singapore;ETA Hamburg", "2027-07-10;2027-07-25");
    const [{ column, choices }] = (await read(text)).questions;
    expect(column).toBe("ETA Hamburg");

    const [yes, no] = choices.map(({ value }) => ({ columnUses: JSON.parse(value) }));
    expect((await read(text, yes)).shipments[0].eta.iso).toBe("2027-07-25");
    expect((await read(text, no)).questions).toMatchObject([{ column: "ETA Singapore" }]);
  });

  test("the place is that of the ETA that counts", async () => {
    const shipment = await shipmentIn("ETA;ETA Location", "2027-07-10;Leeds", "2027-07-12;Hull");
    expect([shipment.eta.iso, shipment.etaPlace]).toEqual(["2027-07-12", "Hull"]);
  });

  test("onward days are whole and bounded", async () => {
    const reading = await readColumn("Inland transit days", [
      "0",
      "3 days",
      "121",
      "-1",
      "2 weeks",
    ]);
    expect(reading.shipments.map(({ onwardDays }) => onwardDays)).toEqual([0, 3]);
    expect(reading.rejected).toHaveLength(3);
  });

  test("inspect prints the ETA that counts", async () => {
    const etaOf = async (row) => postable(await shipmentIn("ETA;Revised ETA", row)).eta?.iso;
    expect(await etaOf("2027-07-25;")).toBe("2027-07-25");
    expect(await etaOf("2027-07-25;TBC")).toBeUndefined();
  });

  test("a request withdraws an ETA with TBC, and says nothing with null", () => {
    const lines = [{ units: 1, promisedBy: "2027-07-20" }];
    const parse = (eta) => shipmentUpdate.safeParse({ reference: "S-1", eta, lines });
    expect(["tbc", null, ""].map((eta) => parse(eta).data.eta)).toEqual([
      null,
      undefined,
      undefined,
    ]);
    expect(parse("soon").success).toBe(false);
  });
});

describe("fields that a mapping does not name", () => {
  const content = sheet("ETA;Revised ETA;Qty Delivered;Line;SKU", "2027-07-25;;400;10;Frames");
  const mapping = { ...chosen, eta: "Revised ETA" };
  const needed = { originalEta: "ETA", unitsDelivered: "Qty Delivered" };

  test("are guessed for a layout that was remembered without them", async () => {
    const recall = async () => ({ mapping: { ...mapping, item: null } });
    const reading = await read(content, {}, { recall });
    expect(reading.mapping).toEqual({ ...mapping, ...needed, lineNumber: "Line" });
  });

  test("are guessed beside a given one only where late goods would be missed", async () => {
    expect((await read(content, { mapping })).mapping).toEqual({ ...mapping, ...needed });
    const declined = { ...mapping, originalEta: null, unitsDelivered: null };
    expect((await read(content, { mapping: declined })).mapping).toEqual(mapping);
  });
});

test("a list of sea and air shipments keeps both kinds of bill", async () => {
  const { identifiers } = await shipmentIn("B/L;AWB", ";999-12345675");
  expect(identifiers).toEqual([{ type: "tracking_number", value: "999-12345675" }]);
});

test.each([
  ["MBL;HBL;ETA", "M-1;H-1", ["M-1", "H-1"]],
  ["B/L;AWB;Arrival", ";999-12345675", ["999-12345675"]],
  ["Our Ref;Your Ref;ETA", "J-1;S-1", ["S-1"]],
  ["Job No;Cont. No;Packages;ETA Rotterdam", "J-1;EXMU4410273;12", ["J-1", "EXMU4410273"]],
])("a status sheet under %s needs no mapping", async (headers, cells, numbers) => {
  const { updates, warnings } = await read(`${headers}\n${cells};2027-07-25`);
  expect(updates).toMatchObject([
    { references: numbers.map((value) => ({ value })), eta: { iso: "2027-07-25" } },
  ]);
  expect(warnings.join()).not.toContain("Bill of lading");
});

test("a sheet of quotes may say what is final and confirmed", async () => {
  const rows = ["Yes,no", ",TBC", "maybe,y"].map((row) => `S-1,Air,2027-07-10,5,100,${row}`);
  const header = "Ref,Mode,ETA,Units,Cost,Surcharges final?,Capacity Confirmed";
  const { items, rejected } = await readQuotes(Buffer.from([header, ...rows].join("\n")));
  expect(items.map(({ quote }) => [quote.surchargesFinal, quote.capacityConfirmed])).toEqual([
    [true, false],
    [undefined, undefined],
  ]);
  expect(rejected[0].reason).toContain("neither yes nor no");
});

test.each([
  ["Price,Surcharges", "300,45", 34500],
  ["Cost,Handling", "300,45", 34500],
  ["Price,Surcharges", "345,incl.", 34500],
  ["All-in price,Surcharges", "345,45", 34500],
])("a quote under %s costs what is to be paid", async (headers, cells, minor) => {
  const text = `Ref,Mode,ETA,Units,${headers}\nS-1,Air,2027-07-10,5,${cells}`;
  expect((await readQuotes(Buffer.from(text))).items[0].quote.cost.minor).toBe(minor);
});

test.each([
  [
    "container",
    "EXMU4410273 EXMU4410280/EXMU 441029-1",
    ["EXMU4410273", "EXMU4410280", "EXMU 441029-1"],
  ],
  ["container", "EXMU4410273 (40HC) EXMU4410280/20'GP", ["EXMU4410273", "EXMU4410280"]],
  ["purchaseOrder", "PO/27/1 / PO/27/2", ["PO/27/1", "PO/27/2"]],
  ["trackingNumber", "'0071, '0072", ["0071", "0072"]],
])("a %s cell of %s lists several", async (column, cell, values) => {
  const [{ identifiers }] = (await readColumn(column, [cell])).shipments;
  expect(identifiers.map(({ value }) => value)).toEqual(values);
});
