import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decimalAmount, formatMoney, inBaseMinor, parseMoney } from "../../src/domain/money.ts";
import { daysLate, endOf, isAfter, monthOf, statedTime } from "../../src/domain/time.ts";
import { on } from "./story.ts";

describe("money", () => {
  test.each([
    ["4200", "USD", 420_000],
    ["4200.5", "USD", 420_050],
    ["5.93000", "USD", 593],
    ["1500", "JPY", 1500],
    ["1.234", "KWD", 1234],
  ])("%s %s is %i minor units", (amount, currency, minor) => {
    expect(parseMoney(amount, currency)).toEqual({ minor, currency });
  });

  test.each([
    ["4,200.00", "USD"],
    ["-1", "USD"],
    ["1e3", "USD"],
    ["0.001", "USD"],
    ["10.5", "JPY"],
    ["1", "usd"],
    ["9".repeat(20), "USD"],
  ])("%s %s is refused, not rounded", (amount, currency) => {
    expect(parseMoney(amount, currency)).toBeNull();
  });

  test("any amount survives the wire", () => {
    const money = fc.record({
      minor: fc.integer({ min: 0, max: 10 ** 9 }),
      currency: fc.constantFrom("USD", "JPY", "KWD"),
    });
    const survives = fc.property(money, (each) => {
      expect(parseMoney(decimalAmount(each), each.currency)).toEqual(each);
    });
    fc.assert(survives, { seed: 71 });
  });

  test("it is shown with its code and separators", () => {
    expect(formatMoney({ minor: 123_456_705, currency: "USD" })).toBe("USD 1,234,567.05");
    expect(formatMoney({ minor: -5, currency: "EUR" })).toBe("EUR -0.05");
  });

  test("conversion is exact across currencies with different digits, and rounds half up", () => {
    const exchange = { currency: "USD", exchangeRates: { EUR: "1.005", JPY: "0.0067" } };
    expect(inBaseMinor({ minor: 100, currency: "EUR" }, exchange)).toBe(101);
    expect(inBaseMinor({ minor: 500_000, currency: "JPY" }, exchange)).toBe(335_000);
    expect(inBaseMinor({ minor: 100, currency: "GBP" }, exchange)).toBeNull();
  });
});

describe("stated times", () => {
  test("the raw text, zone and precision are kept", () => {
    expect(statedTime("2027-01-05 09:00-0500", "5 Jan 9am EST")).toEqual({
      raw: "5 Jan 9am EST",
      iso: "2027-01-05T09:00:00-05:00",
      precision: "time",
      zone: "-05:00",
    });
  });

  test.each(["2027-02-30", "2027-13-01", "05/01/2027", "2027-01-05T24:30", ""])(
    "%j is not one",
    (text) => expect(statedTime(text)).toBeNull(),
  );

  test("arriving at any hour of the promised day, at the destination, is on time", () => {
    const lateEveningInDenver = on("2027-01-15T05:30:00Z");
    expect(isAfter(lateEveningInDenver, on(14), "America/Denver")).toBe(false);
    expect(isAfter(lateEveningInDenver, on(14), "UTC")).toBe(true);
    expect(endOf(on(14), "Asia/Tokyo")).toBe("2027-01-14T14:59:59.999Z");
  });

  test("a promise that names an hour is missed after that hour, but not by a bare date", () => {
    const promise = on("2027-01-14T10:00");
    expect(isAfter(on("2027-01-14T10:01"), promise, "UTC")).toBe(true);
    expect(isAfter(on(14), promise, "UTC")).toBe(false);
    expect(daysLate(on("2027-01-14T10:01"), promise, "UTC")).toBe(1);
  });

  test("days late are calendar days, across a change to summer time", () => {
    expect(daysLate(on("2027-03-30"), on("2027-03-27"), "Europe/Berlin")).toBe(3);
    expect(daysLate(on(10), on(14), "UTC")).toBe(0);
  });

  test("the budget's month is the workspace's", () => {
    expect(monthOf("2027-02-01T03:00:00.000Z", "America/Chicago")).toBe("2027-01");
  });
});
