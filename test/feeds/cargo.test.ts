import { describe, expect, test } from "vitest";
import { cargoColumnOf, cargoColumns } from "../../src/feeds/cargo/columns.ts";
import { formatted, linesOf, read, workbook } from "./support.ts";

const pallet = { lengthCm: 120, widthCm: 80, heightCm: 100 };

/** Each row is a reference, a quantity and its further cells. No shipment may be lost. */
async function sheet(headers: string, rows: string[], options?, context?) {
  const text = [`Due Date|Shipment No|Qty|${headers}`, ...rows.map((row) => `2027-07-31|${row}`)];
  const quote = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
  const csv = text.map((row) => row.split("|").map(quote).join(",")).join("\n");
  const reading = await read(csv, options, context);
  expect([reading.questions, reading.rejected]).toEqual([[], []]);
  expect(linesOf(reading)).toHaveLength(rows.length);
  return {
    lines: linesOf(reading).map(({ cargo }) => cargo),
    wholes: reading.shipments.map(({ cargo }) => cargo),
    warnings: reading.warnings.join("\n"),
  };
}

const row = (headers, cells, options?) => sheet(headers, [`S-1|10|${cells}`], options);
const kg = (...weights) => weights.map((weightKg) => weightKg && { weightKg });

test("every header that the docs give is read as its field", () => {
  for (const [field, { headers }] of Object.entries(cargoColumns)) {
    for (const header of headers.split(", "))
      expect([header, cargoColumnOf(header)]).toEqual([header, field]);
  }
});

test.each([
  ["Gross weight (kg)", "1,250.5", { weightKg: 1250.5 }],
  ["weightKg", "90", { weightKg: 90 }],
  ["Weight in kg", "12,5", { weightKg: 12.5 }],
  ["Weight lbs", "1,000", { weightKg: 453.592 }],
  ["Weight", "200 lb", { weightKg: 90.718 }],
  ["Weight (kg)", "200 lbs", { weightKg: 90.718 }],
  ["Weight|Weight unit", "200|LB", { weightKg: 90.718 }],
  ["Bruttogewicht", "1.250,5", { weightKg: 1250.5 }],
  ["Bruttogewicht|Gewichtseinheit", "1,5|TO", { weightKg: 1500 }],
  ["Peso", "80", { weightKg: 80 }],
  ["Net weight (kg)|Gross weight (kg)|Chargeable weight (kg)", "70|80|160", { weightKg: 80 }],
  ["Unit weight (kg)", "0.35", { weightKg: 3.5 }],
  ["Unit weight (g)", "350", { weightKg: 3.5 }],
  ["Unit weight (kg)|Total weight (kg)", "2|24", { weightKg: 24 }],
  ["Weight per carton (kg)|Cartons", "12|3", { weightKg: 36, packageCount: 3 }],
  ["CBM", "2.345", { volumeM3: 2.345 }],
  ["Volume (m³)", "2,345", { volumeM3: 2.345 }],
  ["Volume", "100 cu ft", { volumeM3: 2.831685 }],
  ["Volume", "1.5m3", { volumeM3: 1.5 }],
  ["Cartons", "12", { packageCount: 12 }],
  ["Cartons|Pallets", "48|2", { packageCount: 2 }],
  ["Pallets|Dimensions", "2|120x80x100 cm", { packages: [{ count: 2, ...pallet }] }],
  ["Packages|Dimensions (m)", "2 pallets|1,2 × 0,8 × 1", { packages: [{ count: 2, ...pallet }] }],
  ["Dims (mm)", "3 @ 1200*800*1000", { packages: [{ count: 3, ...pallet }] }],
  ["Dims (cm)", "2x 120x80x100; 1 plt 120x80x100", { packages: [{ count: 3, ...pallet }] }],
  ["CBM|Dims (cm)", "1.92|120x80x100", { volumeM3: 1.92, packages: [{ count: 2, ...pallet }] }],
  ["Pallets|L (cm)|W (cm)|H (cm)", "2|120|80|100", { packages: [{ count: 2, ...pallet }] }],
  [
    "Cartons|Pallets|Carton size",
    '4|1|10" x 20" x 5"',
    { packages: [{ count: 4, lengthCm: 25.4, widthCm: 50.8, heightCm: 12.7 }] },
  ],
  ["Weight (kg)", "1.2505E+03", { weightKg: 1250.5 }],
  ["Weight (kg)", "１２.５", { weightKg: 12.5 }],
  ["DG|UN no.", "1.0|3481.0", { dangerousGoods: "UN3481" }],
  ["DG|UN no.", "0.0|0.0", { dangerousGoods: false }],
  ["DG", "N", { dangerousGoods: false }],
  ["Hazmat", "Non-hazardous", { dangerousGoods: false }],
  ["Hazmat", "Yes", { dangerousGoods: "Dangerous goods" }],
  ["DG|UN no.|DG class", "No|3481|9", { dangerousGoods: "UN3481, class 9" }],
  ["Pick-up address", "Dock 4\nNingbo", { pickupAt: "Dock 4, Ningbo" }],
])("%s: %s", async (headers, cells, cargo) => {
  expect((await row(headers, cells)).lines).toEqual([cargo]);
});

test.each([
  ["Net weight (kg)", "70", "may not be the gross weight"],
  ["Nettogewicht", "70", "may not be the gross weight"],
  ["Dim weight (kg)", "70", "may not be the gross weight"],
  ["Carton weight (kg)", "70", "may not be the gross weight"],
  ["Weight", "70", "names no unit"],
  ["Weight (kg/lb)", "70", "names no unit"],
  ["Volume", "70", "names no unit"],
  ["Weight (kg)", "1,250", "could be 1.25 or 1250. Choose the decimal mark"],
  ["Weight (kg)", "2 tons", "unknown unit"],
  ["Weight (kg)", "70 kg net", "unknown unit"],
  ["Weight (kg)", "70-80", "is no figure"],
  ["Weight (kg)", "-70", "is no figure"],
  ["Weight (kg)", "ask Hamburg", "is no figure"],
  ["Weight (kg)", "#REF!", "spreadsheet error"],
  ["Weight (kg)", "999999999999", "too large"],
  ["Weight per carton (kg)", "12", "how many packages"],
  ["Dimensions (cm)", "120x80x100", "how many packages"],
  ["Cartons|Pallets|Dimensions (cm)", "48|2|120x80x100", "how many packages"],
  ["Dimensions (cm)", "2x120x80x100", "is not a size"],
  ["Dimensions (cm)", "120 x 80 x 100 x 2", "is not a size"],
  ["L (cm)|W (cm)|H (cm)", "120|80|", "lacks a length, width or height"],
  ["Pallets", "1.5", "whole number"],
  ["DG", "No MSDS yet", "neither yes nor no"],
])("%s: %s is left out, and the row is kept", async (headers, cells, cause) => {
  const { lines, warnings } = await row(headers, cells);
  expect(lines).toEqual([undefined]);
  expect(warnings).toContain(cause);
});

test.each(["Pallet no.", "Cartons per pallet", "Freight per kg", "GR", "Class", "Size"])(
  "%s is no cargo",
  (header) => {
    expect(cargoColumnOf(header)).toBeUndefined();
  },
);

test("a person settles the unit by choosing the column, and the mark by choosing that", async () => {
  const mapping = { reference: "Shipment No", units: "Qty", promisedBy: "Due Date" };
  expect(
    (await row("Weight", "100", { mapping: { ...mapping, weightLb: "Weight" } })).lines,
  ).toEqual(kg(45.359));
  expect((await row("Weight (kg)", "1,250", { decimalMark: "comma" })).lines).toEqual(kg(1.25));
});

test("other cells settle a decimal mark, and a bare figure among units is not guessed", async () => {
  const column = async (header, ...cells) =>
    (
      await sheet(
        header,
        cells.map((cell, at) => `S-${at}|${at + 1}|${cell}`),
      )
    ).lines;
  expect(await column("Weight (kg)", "1.250", "12,5")).toEqual(kg(1250, 12.5));
  expect(await column("Weight (kg)", "1,250", "850")).toEqual(kg(1250, 850));
  expect(await column("Weight", "10 kg", "10 lb", "10")).toEqual(kg(10, 4.536, undefined));
});

describe("a shipment of several rows", () => {
  const weights = (...rows) => sheet("Weight (kg)", rows);

  test("has each line's weight where they differ", async () => {
    const { lines, wholes } = await weights("A|10|50", "A|20|100", "B|5|30", "B|5|30");
    expect([lines, wholes]).toEqual([kg(50, 100, 30, 30), kg(undefined, undefined)]);
  });

  test.each([
    ["repeated", ["A|10|500", "A|20|500", "B|5|30", "B|5|30"]],
    ["written once", ["A|10|500", "A|20|", "B|5|30", "B|5|"]],
    ["pointed to", ["A|10|See below", "A|20|500", "B|5|30", "B|5|incl. above"]],
  ])("has one total where that is %s", async (_, rows) => {
    const { lines, wholes, warnings } = await weights(...rows);
    expect([lines.filter(Boolean), wholes]).toEqual([[], kg(500, 30)]);
    expect(warnings).toContain('is read as the total of "A"');
  });

  test.each([[["A|10|50", "A|10|50"]], [["A|10|50", "A|20|"]]])(
    "has none where %o could be either",
    async (rows) => {
      const { lines, wholes, warnings } = await weights(...rows);
      expect([...lines, ...wholes].filter(Boolean)).toEqual([]);
      expect(warnings).toContain("could be each line's or the whole shipment's");
    },
  );

  test("goes by a header that says which", async () => {
    const rows = ["A|10|50", "A|10|50"];
    expect((await sheet("Line weight (kg)", rows)).lines).toEqual(kg(50, 50));
    expect((await sheet("Shipment weight (kg)", rows)).wholes).toEqual(kg(50));
  });

  test("counts its repeated pallets once beside a repeated weight, and each beside its own", async () => {
    const headers = "Weight (kg)|Pallets|Dimensions (cm)";
    const once = await sheet(headers, ["A|10|500|2|120x80x100", "A|20|500|2|120x80x100"]);
    expect(once.wholes).toEqual([{ weightKg: 500, packages: [{ count: 2, ...pallet }] }]);
    const each = await sheet(headers, ["A|10|100|1|120x80x100", "A|20|200|2|120x80x100"]);
    expect(each.lines.map((cargo) => cargo?.packages?.[0]?.count)).toEqual([1, 2]);
  });
});

test("a weight that does not change with an item's quantity is not taken for a total", async () => {
  const { lines, warnings } = await sheet("Item|Weight (kg)", ["A|10|Pump|2.5", "B|400|Pump|2.5"]);
  expect(lines).toEqual(kg(undefined, undefined));
  expect(warnings).toContain("the same figure whatever its quantity");
});

test("a container's weight is not given to each order in it", async () => {
  const rows = [
    "A|10|Pump|TSTU1000001|9000",
    "B|40|Seal|TSTU1000001|9000",
    "C|5|Hose|TSTU1000002|70",
  ];
  const { lines, warnings } = await sheet("Item|Container|Weight (kg)", rows);
  expect(lines).toEqual(kg(undefined, undefined, 70));
  expect(warnings).toContain("several shipments together");
});

test("a workbook's merged weight is a total, and its number format may give the unit", async () => {
  const rows = [
    ["A", 5, formatted(100)],
    ["A", 5, null],
    ["B", 1, formatted(7)],
    ["C", 2, null],
  ];
  const table = [
    ["Shipment No", "Qty", "Weight", "Due Date"],
    ...rows.map((it) => [...it, "2027-07-31"]),
  ];
  const layout = { merged: ["C2:C3", "C4:C5"], numberFormat: '#,##0.0 "lb"' };
  const reading = await read(workbook({ Orders: table }, layout));
  expect(reading.shipments.map(({ cargo }) => cargo)).toEqual(kg(45.359, undefined, undefined));
  expect(linesOf(reading).filter(({ cargo }) => cargo)).toEqual([]);
});

test("a remembered mapping gains the cargo, and follows its column, with no question", async () => {
  const mapping = { reference: "Shipment No", units: "Qty", promisedBy: "Due Date" };
  const recalling = (more, column) => ({
    recall: async () => ({
      mapping: { ...mapping, ...more },
      columns: [...Object.values(mapping), column],
    }),
  });
  const weigh = async (context) => (await sheet("G.W. (kg)", ["A|1|70"], {}, context)).lines;
  expect(await weigh(recalling({}, "G.W. (kg)"))).toEqual(kg(70));
  expect(await weigh(recalling({ weightKg: "Weight (kg)" }, "Weight (kg)"))).toEqual(kg(70));
  expect(await weigh(recalling({ weightKg: null }, "Notes"))).toEqual(kg(70));
  expect(await weigh(recalling({ weightKg: null }, "G.W. (kg)"))).toEqual(kg(undefined));
});
