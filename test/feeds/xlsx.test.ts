import { expect, test } from "vitest";
import { dated, formatted, linesOf, promisesOf, read, workbook } from "./support.ts";

const header = ["reference", "units", "promisedBy", "value"];
const sheet = (...rows) => [header, ...rows];
const sound = ["S-1", 5, dated(46571)];

test.each([
  ["midnight is a whole day", dated(46571), "0", "2027-07-03"],
  ["a time is rounded to the second", dated(46571.41666666), "0", "2027-07-03T10:00:00"],
  ["Excel counts from 1904", dated(45109), "1", "2027-07-03"],
  ["LibreOffice counts from 1904", dated(45109), "true", "2027-07-03"],
  ["an unformatted serial counts from 1904", 45109, "1", "2027-07-03"],
  [
    "a date is in ISO",
    { attributes: 't="d"', value: "2027-07-03T10:00:00" },
    "0",
    "2027-07-03T10:00:00",
  ],
])("%s", async (_, cell, date1904, iso) => {
  const bytes = workbook({ Open: sheet(["S-1", 5, cell]) }, { date1904 });
  expect(promisesOf(await read(bytes))).toEqual([iso]);
});

test("a number cell is that number, whatever the decimal mark", async () => {
  const bytes = workbook({ Open: sheet([794123456789, 5, dated(46571), 1.125]) });
  const reading = await read(bytes, { decimalMark: "comma" });
  expect(reading.shipments[0].reference).toBe("794123456789");
  expect(linesOf(reading)[0].value.minor).toBe(113);
});

test("rows keep their numbers, and ruined cells are named", async () => {
  const error = { attributes: 't="e"', value: "#DIV/0!" };
  const rows = sheet([], [...sound, error], [1.23456789012345e17, 5, dated(46571)]);
  const { rejected } = await read(workbook({ Open: [["Week 27"], [], ...rows] }));
  expect(rejected).toEqual([
    { row: 5, reason: expect.stringContaining("spreadsheet error") },
    { row: 6, reason: expect.stringContaining("Format the column as text") },
  ]);
});

test("a formula that was never computed is not a blank", async () => {
  const cells = '<c r="A2"><v>7</v></c><c r="D2"><f>B2*3</f><v/></c>';
  const bytes = workbook({ Open: sheet() }, { tail: `<row r="2">${cells}</row>` });
  expect((await read(bytes)).rejected[0].reason).toContain('"#UNCOMPUTED!" in "value"');
});

test("merged references and dates count for each row, and merged amounts once", async () => {
  const rows = sheet([1041, 5, dated(46571), 90], [null, 7]);
  const reading = await read(workbook({ Open: rows }, { merged: ["A2:A3", "C2:C3", "D2:D3"] }));
  expect(reading.shipments).toHaveLength(1);
  expect(promisesOf(reading)).toEqual(["2027-07-03", "2027-07-03"]);
  expect(linesOf(reading).map(({ value }) => value?.minor)).toEqual([9000, undefined]);
});

test("formatting far below the data is no row", async () => {
  const tail = '<row r="1048576"><c r="XFD1048576" s="1"/></row>';
  expect((await read(workbook({ Open: sheet(sound) }, { tail }))).rows).toBe(1);
});

test("an amount is in the currency that its own format shows", async () => {
  const inDollars = { attributes: 's="3"', value: 7 };
  const rows = sheet([...sound, formatted(12.5)], [...sound, inDollars]);
  for (const numberFormat of ["#,##0.00 [$€-407]", "#,##0.00 [$€-de-DE]", '0.00 "EUR"']) {
    const reading = await read(workbook({ Open: rows }, { numberFormat }), { currency: "CAD" });
    expect(linesOf(reading).map(({ value }) => value)).toEqual([
      { currency: "EUR", minor: 1250 },
      { currency: "CAD", minor: 700 },
    ]);
  }
});

test("a currency that shows only in another cell's format is asked about", async () => {
  const sheets = { Open: sheet([...sound, 12], [...sound, formatted(3)]) };
  const { questions } = await read(workbook(sheets, { numberFormat: "#,##0.00 [$€-407]" }));
  expect(questions[0].choices.map(({ value }) => value)).toEqual(["EUR", "USD"]);
});

test.each([
  ["00000000", "00004711"],
  ["000\\-00000", "000-04711"],
  ['"SH-"00000', "SH-04711"],
  ['"PO"0', "PO4711"],
  ["#,##0", "4711"],
  ["0.00", "4711"],
])("a reference in the format %s is %s", async (numberFormat, reference) => {
  const bytes = workbook({ Open: sheet([formatted(4711), 5, dated(46571)]) }, { numberFormat });
  expect((await read(bytes)).shipments[0].reference).toBe(reference);
});

test.each(['0 "days;hrs"', "0\\ \\d", "[Red]#,##0", "0 boxes", "0000"])(
  "a quantity in the format %s is no date",
  async (numberFormat) => {
    const bytes = workbook(
      { Open: sheet(["S-1", formatted(360), dated(46571)]) },
      { numberFormat },
    );
    expect(linesOf(await read(bytes))[0].units).toBe(360);
  },
);

test("rows and cells need no addresses", async () => {
  const rows = { Open: sheet(sound, ["S-2", 7, dated(46572)]) };
  const unaddressed = workbook(rows, { edit: (xml) => xml.replace(/ r="\w+"/g, "") });
  expect((await read(unaddressed)).shipments.map(({ reference }) => reference)).toEqual([
    "S-1",
    "S-2",
  ]);
  expect(await read(unaddressed)).toEqual(await read(workbook(rows)));
});

test("a 0 that a program put in place of a formula's result is not a value", async () => {
  const rows = { Open: sheet([...sound, { formula: "B2*3", value: 0 }]) };
  const written = workbook(rows, { settings: '<calcPr fullCalcOnLoad="1"/>' });
  expect((await read(written)).rejected[0].reason).toContain("a formula with no result yet");
  expect(linesOf(await read(workbook(rows)))[0].value.minor).toBe(0);
});

test("hidden rows and columns are read, and counted", async () => {
  const head = '<cols><col min="2" max="2" hidden="1"/></cols>';
  const reading = await read(
    workbook({ Open: sheet(sound, sound, sound) }, { hidden: [3, 4], head }),
  );
  expect(linesOf(reading)).toHaveLength(3);
  expect(reading.warnings).toEqual([
    'The column "units" is hidden, and is read like the others.',
    "The sheet has 2 rows hidden or filtered out, from row 3 on. Hidden rows are read like the others.",
  ]);
});

test("a header of two rows is one header, and a merge says how far its label reaches", async () => {
  const rows = [
    ["Ref", "Due", "Delivered", null, null, "ETA"],
    [null, null, "Date", "Qty", "Units", "First", "Latest"],
    ["S-1", dated(46571), dated(46570), 2, 5, dated(46569), dated(46580)],
  ];
  const merged = ["A1:A2", "B1:B2", "C1:D1", "F1:G1"];
  expect(await read(workbook({ Open: rows }, { merged }))).toMatchObject({
    rejected: [],
    shipments: [
      {
        eta: { iso: "2027-07-12" },
        originalEta: { iso: "2027-07-01" },
        lines: [{ units: 5, unitsDelivered: 2, deliveredAt: { iso: "2027-07-02" } }],
      },
    ],
  });
});

test("dates that Excel swapped beside those that it left as text are refused", async () => {
  const promising = (...dates) => workbook({ Open: sheet(...dates.map((it) => ["S-1", 5, it])) });
  const [march7, july3] = [dated(46453), dated(46571)];
  await expect(read(promising(march7, "21/07/2027"))).rejects.toThrow("swapped days and months");
  expect(promisesOf(await read(promising(july3, "21/07/2027")))).toEqual([
    "2027-07-03",
    "2027-07-21",
  ]);
});

test("a tab that holds only a chart is passed over", async () => {
  expect(await read(workbook({ Trend: "chart", Open: sheet(sound) }))).toMatchObject({ rows: 1 });
});

test("a remembered sheet is asked about again once another has been added", async () => {
  const context = { recall: async () => ({ sheet: "July", sheetsOffered: ["June", "July"] }) };
  const months = { June: sheet(sound), July: sheet(sound) };
  const usual = await read(workbook(months), {}, context);
  expect(usual.warnings).toEqual(['Only the sheet "July" is read, and not "June".']);
  const grown = await read(workbook({ ...months, August: sheet(sound) }), {}, context);
  expect(grown).toMatchObject({ shipments: [], questions: [{ option: "sheet" }] });
});

test("the shipments are found on a later sheet", async () => {
  const bytes = workbook({ Blank: [], Notes: [["Read me"]], Open: sheet(sound) });
  expect(await read(bytes)).toMatchObject({ sheet: "Open", sheets: ["Notes", "Open"], rows: 1 });
});

test("between two sheets of shipments, the person chooses", async () => {
  const bytes = workbook({ July: sheet(sound), August: sheet(["S-2", 5, dated(46601)]) });
  expect((await read(bytes)).questions[0].choices).toEqual([
    { value: "July", label: "July" },
    { value: "August", label: "August" },
  ]);
  expect((await read(bytes, { sheet: "august" })).shipments[0].reference).toBe("S-2");
  expect((await read(bytes, { sheet: "May" })).questions[0].message).toContain('no sheet "May"');
});
