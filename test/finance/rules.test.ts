import { text } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { apportion } from "../../src/domain/finance/attribution.ts";
import { promiseOutcomeOf } from "../../src/domain/finance/punctuality.ts";
import { sum } from "../../src/domain/lists.ts";
import { statedTime } from "../../src/domain/time.ts";
import { toCsv } from "../../src/reports/csv.ts";

const seeded = { seed: 7, numRuns: 300 };

test("shares add up to the whole, and none is a cent from its due", () => {
  const weights = fc.array(fc.double({ min: 0.001, max: 1e9, noNaN: true }), { minLength: 1 });
  const property = fc.property(fc.nat(), weights, (whole, by) => {
    const parts = apportion(whole, by);
    expect(sum(parts)).toBe(whole);
    for (const [at, part] of parts.entries()) {
      expect(Math.abs(part - (whole * by[at]) / sum(by))).toBeLessThan(1.001);
    }
  });
  fc.assert(property, seeded);
});

test("no text starts a formula, whichever separator the file is opened with", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'=+-@＝",;\t\r\n a1') });
  const property = fc.asyncProperty(
    cell,
    fc.constantFrom("comma", "semicolon"),
    async (value, separator) => {
      const csv = await text(toCsv([value], { A: () => 1, B: (it) => it }, separator));
      for (const piece of csv.split(/[,;\t\r\n]/)) expect(piece).not.toMatch(/^[\s"]*[=+\-@＝]/);

      const [, [, read]] = parse(csv, { delimiter: separator === "comma" ? "," : ";" });
      expect(read.replaceAll("'", "")).toBe(value);
    },
  );
  await fc.assert(property, seeded);
});

test("digits that Excel would lose are marked as text", async () => {
  const references = ["00123", "9400110200881234567890", "4711"];
  const csv = await text(toCsv(references, { Reference: (it) => it }, "comma"));
  expect(parse(csv).flat()).toEqual(["Reference", "'00123", "'9400110200881234567890", "4711"]);
});

const promise = "2027-01-10";
const line = (deliveredAt?, promisedBy = promise) => ({
  promisedBy: statedTime(promisedBy),
  deliveredAt: deliveredAt && statedTime(deliveredAt),
});
const legIn = (day) => ({ legs: [{ bookingId: "B", deliveredAt: statedTime(day) }] });

test.each([
  ["open", "before the promise", { lines: [line()] }, "2027-01-10"],
  ["overdue", "after it, with no delivery", { lines: [line()] }, "2027-01-11"],
  [
    "kept",
    "by its leg, though the rest came late",
    { lines: [line("2027-01-20")], legs: legIn(promise).legs },
  ],
  ["missed", "if any line is", { lines: [line(promise), line("2027-01-11")] }],
  ["missed", "though the promise was moved", { lines: [line("2027-01-12", "2027-01-15")] }],
  [
    "kept",
    "whatever became of other promises",
    { lines: [line(promise), line("2027-03-01", "2027-02-01")] },
  ],
  [null, "on a shipment that was called off", { lines: [line()], cancelledAt: "2027-01-05" }],
])("a promise is %s %s", (outcome, _, shipment, today = "2027-04-01") => {
  const lines = shipment.lines.map((each, at) => ({ ...each, id: `L${at + 1}` }));
  const carried = lines.filter((each, at) => at === 0 || each.promisedBy.iso === promise);
  const cover = { lines: carried.map(({ id }) => ({ lineId: id, promisedBy: promise })) };
  const booking = { id: "B", authorization: {}, action: { eta: null }, status: "booked", cover };
  const now = `${today}T12:00:00.000Z`;
  expect(promiseOutcomeOf(booking, { legs: [], ...shipment, lines, timeZone: "UTC" }, now)).toBe(
    outcome,
  );
});
