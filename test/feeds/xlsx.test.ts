import { expect, test } from "vitest";
import { dated, linesOf, promisesOf, read, workbook } from "./support.ts";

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

test("a currency that shows only in a format is asked about", async () => {
  const sheets = { Open: sheet([...sound, 12]) };
  const inEuros = await read(workbook(sheets, { numberFormat: "#,##0.00 [$€-407]" }));
  expect(inEuros.questions[0].choices.map(({ value }) => value)).toEqual(["EUR", "USD"]);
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
