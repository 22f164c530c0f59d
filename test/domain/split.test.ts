import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assessRisk, unitsIn } from "../../src/domain/case/risk.ts";
import { smallestSplit } from "../../src/domain/decision/split.ts";
import { isAfter } from "../../src/domain/time.ts";
import { flown, line, now, on, reported, riskOf, shipment, usd } from "./story.ts";

const late = (lines) => shipment({ eta: on(24), lines });
const perUnit = (dollars: number, fields = {}) => ({ per: "unit", price: usd(dollars), ...fields });

function split(known, rate, { eta = 10, recoveries = [] } = {}) {
  return smallestSplit(rate, on(eta), { shipment: known, risk: riskOf(known, recoveries) });
}

describe("the smallest split", () => {
  test("leaves out lines that are on time, stock cover and units already recovered", () => {
    const known = late([line(300, 14, { stockCover: 60 }), line(500, 28)]);
    const recoveries = [flown(known, 40)];
    const rate = perUnit(17.5, { minimumCharge: usd(900), fees: usd(85) });
    expect(split(known, rate, { recoveries })).toEqual({
      unitsProtected: 200,
      cost: usd(3585),
      split: {
        rate,
        unitsAtRisk: 200,
        working: [
          "At risk, after stock cover and 40 units already recovered: 200 of 800 units.",
          "It carries those, and no more.",
          "200 units × USD 17.50 = USD 3,500.00.",
          "The minimum charge of USD 900.00 is met.",
          "Fees of USD 85.00 make it USD 3,585.00.",
        ],
      },
    });
  });

  test("by the kilo is billed by the half kilo, and never below the minimum", () => {
    const rate = { per: "kg", price: usd(4.15), unitWeightKg: 1.3, minimumCharge: usd(150) };
    const { cost, split: how } = split(late([line(17, 14)]), rate);
    expect(cost).toEqual(usd(150));
    expect(how.working.slice(2)).toEqual([
      "17 units of 1.3 kg are billed as 22.5 kg, and 22.5 kg × USD 4.15 = USD 93.38.",
      "The minimum charge of USD 150.00 applies instead.",
    ]);
  });

  test("fills a capacity exactly, where floating point would leave a unit behind", () => {
    const rate = { per: "kg", price: usd(10), unitWeightKg: 0.1, capacity: 0.3 };
    expect(split(late([line(10, 14)]), rate).unitsProtected).toBe(3);
  });

  test("says what a capacity leaves behind, and what is due before it arrives", () => {
    const known = late([line(100, 8), line(100, 14)]);
    expect(split(known, perUnit(1, { capacity: 150 })).split.working.slice(1, 3)).toEqual([
      "It has room for 150 units, which leaves 50 units at risk.",
      "The earliest promise goes first, so 100 units would still be late.",
    ]);
  });

  test.each([
    ["no_promise_kept", late([line(10, 9)]), perUnit(1)],
    ["nothing_at_risk", late([line(10, 14, { stockCover: 10 })]), perUnit(1)],
    [
      "capacity_too_small",
      late([line(10, 14)]),
      { per: "kg", price: usd(1), unitWeightKg: 9, capacity: 8 },
    ],
    ["cost_too_large", late([line(1_000_000_000, 14)]), perUnit(1_000_000_000)],
  ])("is refused as %s", (code, known, rate) => {
    expect(split(known, rate).code).toBe(code);
  });
});

describe("against brute force", () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  const perhaps = (value) => fc.option(value, { nil: undefined, freq: 2 });
  const dayOrHour = fc.oneof(
    between(2, 20),
    between(10, 20).map((day) => `2027-01-${day}T12:00`),
  );

  const anyStory = fc.record({
    lines: fc.array(
      fc.record({
        units: between(1, 15),
        due: dayOrHour,
        stockCover: perhaps(between(0, 8)),
        isDelivered: between(0, 7).map((roll) => roll === 0),
      }),
      { minLength: 1, maxLength: 5 },
    ),
    shipmentEta: between(10, 26),
    unitsHeld: perhaps(between(1, 30)),
    earlierBookings: fc.array(between(1, 10), { maxLength: 2 }),
    eta: dayOrHour,
    priceCents: between(1, 5000),
    minimumCents: perhaps(between(0, 60_000)),
    feeCents: perhaps(between(0, 9000)),
    unitGrams: perhaps(between(1, 4000)),
    capacity: perhaps(between(1, 40)),
  });

  function setUp({ lines, shipmentEta, unitsHeld, earlierBookings }) {
    const stated = shipment({
      eta: on(shipmentEta),
      lines: lines.map(({ units, due, stockCover, isDelivered }) =>
        line(units, due, { stockCover, deliveredAt: isDelivered ? on(1) : undefined }),
      ),
    });
    const known = unitsHeld
      ? reported(stated, { exception: "hold", unitsAffected: unitsHeld })
      : stated;
    const recoveries = [];
    for (const units of earlierBookings) {
      recoveries.push(
        flown(known, units, { earlier: recoveries, bookingId: `B-${recoveries.length}` }),
      );
    }
    return { known, recoveries };
  }

  function rateIn({ priceCents, minimumCents, feeCents, unitGrams, capacity }) {
    const cents = (minor) => (minor === undefined ? undefined : { minor, currency: "USD" });
    const per = unitGrams ? { per: "kg", unitWeightKg: unitGrams / 1000 } : { per: "unit" };
    const charges = { minimumCharge: cents(minimumCents), fees: cents(feeCents) };
    return { ...per, price: cents(priceCents), ...charges, capacity };
  }

  /** Books every number of units that fits, and asks the rule of risk what each one saves. */
  function bruteForce(story, known, recoveries) {
    const { unitGrams, capacity = Infinity, priceCents, minimumCents = 0, feeCents = 0 } = story;
    const before = assessRisk(known, recoveries, now);
    const savable = ({ exposures }) =>
      unitsIn(exposures.filter(({ promisedBy }) => !isAfter(on(story.eta), promisedBy, "UTC")));

    let best = null;
    for (let units = 1; units <= unitsIn(known.lines); units += 1) {
      if (units * (unitGrams ?? 1000) > capacity * 1000) break;
      const after = assessRisk(
        known,
        [...recoveries, flown(known, units, { earlier: recoveries })],
        now,
      );
      const saved = savable(before) - savable(after);
      if (saved <= (best?.saved ?? 0)) continue;

      const quantity = unitGrams ? Math.ceil((units * unitGrams) / 500) / 2 : units;
      const cents = Math.max(Math.round(quantity * priceCents), minimumCents) + feeCents;
      best = { units, cents, saved, leftAtRisk: after.units };
    }
    return best;
  }

  test("it is the fewest units that save the most, at the same price", () => {
    const seen = { none: 0, whole: 0, capped: 0, partlyLate: 0, afterBookings: 0 };
    const agrees = fc.property(anyStory, (story) => {
      const { known, recoveries } = setUp(story);
      const expected = bruteForce(story, known, recoveries);
      const worked = split(known, rateIn(story), { eta: story.eta, recoveries });

      const terms = worked.code ? null : [worked.unitsProtected, worked.cost.minor];
      expect(terms).toEqual(expected && [expected.units, expected.cents]);

      if (!expected) seen.none += 1;
      else seen[expected.leftAtRisk > 0 ? "capped" : "whole"] += 1;
      if (expected && expected.saved < expected.units) seen.partlyLate += 1;
      if (expected && recoveries.length > 0) seen.afterBookings += 1;
    });
    fc.assert(agrees, { seed: 71, numRuns: 400 });
    for (const [kind, count] of Object.entries(seen)) expect(count, kind).toBeGreaterThan(10);
  });
});
