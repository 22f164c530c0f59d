import { describe, expect, test } from "vitest";
import { assess } from "../../src/domain/decision/assessment.ts";
import { line, on, reported, sheetSays, shipment, situation, usd } from "./story.ts";

const perUnit = (dollars: number) => ({ basis: "per_unit", amount: usd(dollars) });
const perDay = (dollars: number) => ({ basis: "per_day", amount: usd(dollars) });
const fixed = (dollars: number) => ({ basis: "fixed", amount: usd(dollars) });

/** Due on the 24th, under a policy with these costs. */
function weigh(lines, costs, quotes = []) {
  const latenessCosts = { default: null, customers: [], ...costs };
  return assess(situation(shipment({ eta: on(24), lines }), quotes, { policy: { latenessCosts } }));
}

describe("the cost of lateness", () => {
  test("is the line's own, else its customer's, else the default, and says which", () => {
    const { lossOfWaiting, lossParts } = weigh(
      [
        line(10, 14, { customer: "Example Motors", latenessCost: perUnit(100) }),
        line(20, 15, { customer: "EXAMPLE  motors" }),
        line(30, 16, { customer: "Example Motors GmbH" }),
        line(40, 17),
      ],
      { default: perUnit(1), customers: [{ customer: "Example Motors", cost: perUnit(10) }] },
    );
    expect(
      lossParts.map(({ cost, units, loss }) => [cost.source, cost.customer, units, loss]),
    ).toEqual([
      ["line", null, 10, usd(1000)],
      ["customer", "Example Motors", 20, usd(200)],
      ["default", null, 70, usd(70)],
    ]);
    expect(lossOfWaiting).toEqual(usd(1270));
  });

  test("of zero on a line is a cost, and beats the default", () => {
    const free = line(10, 14, { latenessCost: fixed(0) });
    expect(weigh([free], { default: perUnit(50) }).lossOfWaiting).toEqual(usd(0));
  });

  test("from the policy is charged once on a shipment, however many rows it has", () => {
    const rows = [line(100, 14), line(100, 14), line(40, 20)];
    expect(weigh(rows, { default: fixed(900) }).lossOfWaiting).toEqual(usd(900));
    expect(weigh(rows, { default: perDay(100) }).lossOfWaiting).toEqual(usd(1000));

    const own = rows.map((row) => ({ ...row, latenessCost: fixed(900) }));
    expect(weigh(own, {}).lossOfWaiting).toEqual(usd(2700));
  });

  test("that lines share is avoided only as far as the last of them is helped", () => {
    const rows = [line(200, 14), line(40, 20)];
    const quotes = [{ unitsProtected: 200 }, { unitsProtected: 240 }];
    const avoided = (cost) =>
      weigh(rows, { default: cost }, quotes).options.map((o) => o.lossAvoided);
    expect(avoided(fixed(900))).toEqual([usd(0), usd(900)]);
    expect(avoided(perDay(100))).toEqual([usd(600), usd(1000)]);
  });

  test("says why a loss is not known", () => {
    const euros = { basis: "fixed", amount: { minor: 100, currency: "EUR" } };
    const lines = [
      line(1, 14),
      line(2, 15, { latenessCost: perDay(10) }),
      line(3, 16, { latenessCost: euros }),
      line(4, 17, { latenessCost: perUnit(10) }),
    ];
    const held = reported(shipment({ lines }), { exception: "customs_hold" });
    const { lossParts, lossOfWaiting } = assess(situation(held, []));
    const causes = lossParts.map(({ unknownBecause }) => unknownBecause);
    expect(causes).toEqual(["no_cost", "no_eta", "no_exchange_rate", null]);
    expect(lossOfWaiting).toBeNull();
  });
});

describe("a later sheet with blank cells keeps stock cover and costs", () => {
  const first = { stockCover: 1, latenessCost: perUnit(10) };
  const second = { stockCover: 2, latenessCost: perDay(20) };
  const [north, south] = [{ customer: "North" }, { customer: "South" }];

  function termsAfter(before, after) {
    const { lines } = sheetSays(shipment({ lines: before }), { lines: after });
    return lines.map(
      ({ stockCover, latenessCost }) => latenessCost && { stockCover, latenessCost },
    );
  }

  test("on lines that differ only by customer, when the sheet is sorted another way", () => {
    const before = [line(10, 14, { ...north, ...first }), line(10, 14, { ...south, ...second })];
    expect(termsAfter(before, [line(10, 14, south), line(10, 14, north)])).toEqual([second, first]);
  });

  test("when every promise moves", () => {
    const before = [line(10, 14, first), line(20, 15, second)];
    expect(termsAfter(before, [line(20, 16), line(10, 18)])).toEqual([second, first]);
  });

  test("when two lines swap their quantities", () => {
    const before = [line(10, 14, first), line(20, 15, second)];
    expect(termsAfter(before, [line(10, 15), line(20, 14)])).toEqual([second, first]);
  });

  test("when one of two lines that look alike is delivered", () => {
    const before = [line(10, 14, first), line(10, 14, first)];
    const after = [line(10, 14, { deliveredAt: on(3) }), line(10, 14)];
    expect(termsAfter(before, after)).toEqual([first, first]);
  });

  test("when one of two lines that were alike in everything is dropped", () => {
    expect(termsAfter([line(10, 14, first), line(10, 14, first)], [line(10, 14)])).toEqual([first]);
  });

  test("but never counts one stock cover on two lines, and in doubt keeps the smaller", () => {
    expect(termsAfter([line(10, 14, first)], [line(4, 15), line(6, 16)])).toEqual([
      first,
      undefined,
    ]);
    const before = [line(10, 14, second), line(10, 14, first)];
    expect(termsAfter(before, [line(10, 14)])).toEqual([first]);
  });
});
