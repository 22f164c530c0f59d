import { describe, expect, test } from "vitest";
import { formatMoney } from "../../src/domain/money.ts";
import { linesOf, read, readColumn } from "./support.ts";

const unitsOf = (reading) => linesOf(reading).map((line) => line.units);
const valuesOf = (reading) => linesOf(reading).map((line) => formatMoney(line.value));

describe("units", () => {
  test.each([
    "1200",
    "1 200",
    "1\u202F200",
    "1'200",
    "1200.0",
    "1.200,00",
    "1.2E+03",
    "１２００",
    "1200 pcs",
  ])("%s is 1200", async (cell) => {
    expect(unitsOf(await readColumn("units", [cell]))).toEqual([1200]);
  });

  test.each(["0", "-5", "2.5", "12 kg", "1 2", "10-12", "1e10", "(5)"])(
    "%s is rejected",
    async (cell) => {
      expect((await readColumn("units", [cell])).rejected[0].reason).toContain(
        "not a whole number",
      );
    },
  );
});

describe("the decimal mark", () => {
  test("is asked for when 1,200 is all there is to go on", async () => {
    const { questions } = await readColumn("units", ["40", "1,200"]);
    expect(questions).toMatchObject([{ option: "decimalMark", row: 3, example: "1,200" }]);
    expect(unitsOf(await readColumn("units", ["1,200"], { decimalMark: "point" }))).toEqual([1200]);
  });

  test("is settled by the column, over what was remembered", async () => {
    const context = { recall: async () => ({ decimalMark: "point" }) };
    const reading = await readColumn("value", ["1.200", "3,5"], {}, context);
    expect(valuesOf(reading)).toEqual(["USD 1,200.00", "USD 3.50"]);
  });

  test("is settled by a sibling column", async () => {
    const reading = await read("reference;units;promisedBy;value\nS-1;1.200;2027-07-31;99,50");
    expect(unitsOf(reading)).toEqual([1200]);
  });
});

describe("money", () => {
  test.each([
    ["value", "€1.200,50", "EUR 1,200.50"],
    ["value", "1,20,000.00 INR", "INR 120,000.00"],
    ["Value (EUR)", "12", "EUR 12.00"],
    ["Value （EUR）", "12", "EUR 12.00"],
    ["Value in GBP", "12", "GBP 12.00"],
    ["value_chf", "12", "CHF 12.00"],
    ["Value £", "12", "GBP 12.00"],
    ["Value (CAD)", "$12", "CAD 12.00"],
    ["Value (JPY)", "12.5", "JPY 13"],
    ["value", "0.9950 USD", "USD 1.00"],
  ])("%s holding %s is %s", async (header, cell, expected) => {
    const reading = await readColumn(header, [cell]);
    expect(valuesOf(reading)).toEqual([expected]);
    expect(reading.warnings).toEqual([]);
  });

  test.each([
    ["Value (EUR)", "$12"],
    ["value", "12k"],
    ["value", "about 12"],
    ["value", "-12"],
  ])("%s holding %s is rejected", async (header, cell) => {
    expect((await readColumn(header, [cell])).rejected[0].reason).toContain("is not an amount");
  });

  test("a currency column speaks for its row, over the option", async () => {
    const text =
      "reference,units,promisedBy,value,Ccy\nS-1,1,2027-07-31,5,eur\nS-2,1,2027-07-31,5,";
    expect(valuesOf(await read(text, { currency: "GBP" }))).toEqual(["EUR 5.00", "GBP 5.00"]);
  });

  test("with no hint it is the workspace's currency, and that is said", async () => {
    const reading = await readColumn("value", ["12"], {}, { currency: "EUR" });
    expect(valuesOf(reading)).toEqual(["EUR 12.00"]);
    expect(reading.warnings[0]).toContain("read as EUR");
  });

  test.each([
    ["another cell", "value\nS-1,1,2027-07-31,5\nS-2,1,2027-07-31,€5", "EUR"],
    ["another header", "value,Freight (GBP)\nS-1,1,2027-07-31,5,1", "GBP"],
    ["a symbol of several currencies", "value\nS-1,1,2027-07-31,¥5", "JPY"],
  ])("it is asked for when %s points elsewhere", async (_, rest, hinted) => {
    const { questions } = await read(`reference,units,promisedBy,${rest}`);
    expect(questions[0].option).toBe("currency");
    expect(questions[0].choices[0].value).toBe(hinted);
  });

  test("a line has one cost of lateness", async () => {
    const reading = await read(`reference,units,promisedBy,latenessPerUnit,latenessPerDay
      S-1,1,2027-07-31,0,20
      S-2,1,2027-07-31,3,20`);
    expect(linesOf(reading).map((line) => line.latenessCost.basis)).toEqual(["per_day"]);
    expect(reading.rejected[0].reason).toContain("several costs of lateness");
  });
});
