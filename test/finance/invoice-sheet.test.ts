import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decimalAmount } from "../../src/domain/money.ts";
import { readInvoices } from "../../src/feeds/invoices/read.ts";
import { dated, workbook } from "../feeds/support.ts";

const read = (lines, options?) => readInvoices(Buffer.from(lines.join("\n")), options);
const amountsOf = ({ items }) =>
  items.map(({ entry }) => `${decimalAmount(entry.amount)} ${entry.amount.currency}`);
const header = "Invoice;Booking;Amount";

test("the example's lines add up by invoice, and its credit note is below zero", async () => {
  const reading = await readInvoices(readFileSync("examples/invoices.csv"));
  expect(reading).toMatchObject({ rows: 6, rejected: [], warnings: [] });
  expect(amountsOf(reading)).toEqual([
    "4515.50 USD",
    "2875.00 USD",
    "-115.50 USD",
    "1240.00 EUR",
    "90.00 EUR",
  ]);
  expect(reading.items[4].entry).toMatchObject({ reference: null, issuedOn: "2027-09-30" });
});

test.each([
  ["-1,200.50", "-1200.50 USD"],
  ["−1.200,50 €", "-1200.50 EUR"],
  ["1 200,50-", "-1200.50 USD"],
  ["(1,200.50)", "-1200.50 USD"],
  ["$ (12.50)", "-12.50 USD"],
  ["(£12.50)", "-12.50 GBP"],
  ["-$12.50", "-12.50 USD"],
  ["EUR -12.50", "-12.50 EUR"],
  ["12.50 CR", "-12.50 USD"],
  ["12.50 DR", "12.50 USD"],
  ["12.50- EUR", "-12.50 EUR"],
  ["120,- €", "120.00 EUR"],
  ["120 SCR", "120.00 SCR"],
])("%s is %s", async (cell, amount) => {
  expect(amountsOf(await read([header, `1;B;${cell}`]))).toEqual([amount]);
});

test.each(["--5", "-(5)", "5-6", "-", "999999999999"])("%s is rejected", async (cell) => {
  expect(await read([header, `1;B;${cell}`])).toMatchObject({ items: [], rejected: [{ row: 2 }] });
});

test("a credit is asked about like any other figure, and can settle the question", async () => {
  expect((await read([header, "1;B;-1,200"])).questions).toMatchObject([{ option: "decimalMark" }]);
  expect(amountsOf(await read([header, "1;B;1,200", "2;B;-7,50"]))).toEqual([
    "1.20 USD",
    "-7.50 USD",
  ]);
});

test("a type makes a credit of either sign, and one that is not known is not guessed", async () => {
  const types = ["Credit Memo", "Frachtgutschrift", "Note de crédit", "Tax invoice", "Storno"];
  const lines = [
    `${header};Typ`,
    "9;B;-5;Gutschrift",
    ...types.map((type, at) => `${at};B;5;${type}`),
  ];
  expect(await read(lines)).toMatchObject({
    items: [],
    questions: [{ row: 7, example: "Storno" }],
  });

  const reading = await read(lines, { types: { storno: "credit" } });
  expect(amountsOf(reading).map(Number.parseFloat)).toEqual([-5, -5, -5, -5, 5, -5]);
});

test("a carrier's name that opens with Total makes no totals row", async () => {
  const reading = await read([
    `${header};Carrier;Description`,
    "1;;5;Total Quality Logistics;Fuel",
    "1;;5;Total Quality Logistics;Total due",
  ]);
  expect(amountsOf(reading)).toEqual(["5.00 USD"]);
  expect(reading.warnings).toContain("Row 3: skipped as a total.");
});

test("a currency is read in wide letters too, and one that is not known is named", async () => {
  const reading = await read([`${header};Currency`, "1;B;5;ＥＵＲ", "2;B;5;Euros"]);
  expect(amountsOf(reading)).toEqual(["5.00 EUR"]);
  expect(reading.rejected).toEqual([{ row: 3, reason: expect.stringContaining('"Euros"') }]);
});

test("an invoice with a bad line is left out for that booking alone", async () => {
  const reading = await read([header, "1;B;5", "1;B;#REF!", "1;C;7"]);
  expect(amountsOf(reading)).toEqual(["7.00 USD"]);
  expect(reading.rejected).toEqual([{ row: 3, reason: expect.stringContaining("left out too") }]);
});

test("a row that is there twice counts once", async () => {
  const reading = await read([`${header};For`, "1;B;5;THC", "1;B;5;THC"]);
  expect(amountsOf(reading)).toEqual(["5.00 USD"]);
  expect(reading.rejected).toEqual([{ row: 3, reason: expect.stringContaining("repeats row 2") }]);
});

test("an amount on every line of an invoice may be its total, and is asked about", async () => {
  const lines = [`${header};For`, "1;B;5;THC", "1;B;2;Seal", "2;B;9;Freight", "2;B;9;Fuel"];
  expect(await read(lines)).toMatchObject({
    items: [],
    questions: [{ option: "equalLines", row: 4 }],
  });
  expect(amountsOf(await read(lines, { equalLines: "once" }))).toEqual(["7.00 USD", "9.00 USD"]);
  expect(amountsOf(await read(lines, { equalLines: "add" }))).toEqual(["7.00 USD", "18.00 USD"]);
});

test("a workbook is read past its title, its other sheets and its totals", async () => {
  const rows = [
    ["Freight invoices"],
    ["Rechnungsnummer", "Rechnungsdatum", "Buchungsnummer", "Betrag (EUR)"],
    [70412, dated(46646), "B-1", -99.995],
    ["Total", null, null, -99.995],
  ];
  const { items, sheet } = await readInvoices(workbook({ Notes: [["Read me"]], Ledger: rows }));
  expect(sheet).toBe("Ledger");
  expect(items).toMatchObject([
    {
      row: 3,
      entry: {
        number: "70412",
        issuedOn: "2027-09-16",
        amount: { minor: -100_00, currency: "EUR" },
      },
    },
  ]);
});

test("a sheet past the limit is refused", async () => {
  await expect(read([header, ...Array(20_001).fill("1;B;5")])).rejects.toThrow("20,000 rows");
});
