import { expect, test } from "vitest";
import { solvePlan } from "../../src/domain/plan/solve.ts";
import { line, on, usd } from "../domain/story.ts";
import { byTheKilo, perUnit, planInputs } from "./cases.ts";

/** 100 units of a kilo each, which cost this much each to be late. */
const goods = (dollars: number, fields = {}) => ({
  lines: [line(100, 14, { cargo: { weightKg: 100 }, latenessCost: perUnit(dollars) })],
  ...fields,
});
const air = { rate: byTheKilo("5") };
const solve = (story) => solvePlan(planInputs({ budget: 10_000, ...story }));
const unitsIn = ({ choices }) => choices.map(({ units }) => units);
const whyIn = ({ choices }) => choices.map(({ why }) => why);
const pin = (number: number, fields = {}) => ({
  caseId: `SCX-2027-00${number}`,
  optionId: `OPT-00${number}-A`,
  ...fields,
});

test("the money goes where it saves most, the last of it on a part, and each case is told why", () => {
  const plan = solve({
    cases: [30, 20, 10, 4].map((each) => goods(each)),
    shared: [air],
    budget: 700,
  });

  expect(plan).toMatchObject({ optimal: true, spend: usd(700), latenessCost: usd(2600) });
  expect(whyIn(plan)).toEqual([
    "Sending 100 units with Northwind avoids USD 3,000.00 of loss for USD 500.00.",
    "Sending 40 of 100 units with Northwind avoids USD 800.00 of loss for USD 200.00. Sending 100 units with Northwind would save more, but the money does more on other shipments.",
    "Sending 100 units with Northwind would avoid USD 1,000.00 of loss for USD 500.00, but the money does more on other shipments.",
    "It is cheaper to wait: Northwind would avoid USD 400.00 of loss for USD 500.00.",
  ]);
  expect(plan.nextStep).toBe(
    "Another USD 800.00 would avoid USD 2,200.00 more loss, which is USD 1,400.00 more than the extra freight. A budget above USD 1,500.00 gains nothing more.",
  );
  const curve = plan.curve.map(({ budget, lossAvoided }) => [
    budget.minor / 100,
    lossAvoided.minor / 100,
  ]);
  expect(curve).toEqual(
    expect.arrayContaining([
      [0, 0],
      [400, 2400],
      [700, 3800],
      [1500, 6000],
    ]),
  );
});

test("it flies only the line that cannot wait, and as much more as the first weight break needs", () => {
  const lines = [
    line(10, 12, { cargo: { weightKg: 10 }, latenessCost: { basis: "fixed", amount: usd(900) } }),
    line(200, 14, { cargo: { weightKg: 200 }, latenessCost: perUnit(1) }),
  ];
  const from = (kilos) => [{ rate: byTheKilo("5", { breaks: [{ from: kilos, rate: "5" }] }) }];
  expect(unitsIn(solve({ cases: [{ lines }], shared: from(0) }))).toEqual([10]);
  expect(unitsIn(solve({ cases: [{ lines }], shared: from(45) }))).toEqual([45]);
});

test("a million units are planned to the last one", () => {
  const lines = [line(1_000_000, 14, { latenessCost: perUnit(0.05) })];
  const quotes = [{ rate: { per: "unit", price: usd(0.03) } }];
  const plan = solve({ cases: [{ lines, quotes }], budget: 9000.02 });
  expect([plan.optimal, ...unitsIn(plan)]).toEqual([true, 300_000]);
});

test("what is left of a shared capacity, of the month's budget and of the cap each bind", () => {
  const cases = [goods(30), goods(20)];
  const tight = solve({ cases, shared: [{ ...air, capacity: 200, used: 70 }] });
  expect(unitsIn(tight)).toEqual([100, 30]);
  expect(whyIn(tight)[1]).toMatch(/the space on that quote does more on other shipments/);

  const policy = { monthlyBudgetMinor: 1000_00 };
  const monthly = solve({ cases, shared: [air], policy, monthSpendMinor: 750_00 });
  expect([monthly.monthlyLeft, ...unitsIn(monthly)]).toEqual([usd(250), 50, 0]);

  const capped = solve({
    cases: [goods(30, { commitments: { shipmentSpendMinor: 9900_00 } })],
    shared: [air],
  });
  expect(unitsIn(capped)).toEqual([20]);
  expect(whyIn(capped)[0]).toMatch(/above its cap of USD 10,000.00/);
});

test("lateness that is not known is said, and what is known of it is still weighed", () => {
  const unknown = line(50, 15, { cargo: { weightKg: 50 } });
  const quotes = [{ cost: usd(600) }];
  const story = {
    cases: [
      { lines: [unknown], quotes },
      { lines: [...goods(30).lines, unknown], quotes },
    ],
  };
  const plan = solve(story);

  expect(plan.choices.map(({ isUncosted, units }) => [isUncosted, units])).toEqual([
    [true, 0],
    [true, 150],
  ]);
  expect(whyIn(plan)).toEqual([
    "Its cost of being late is not known, and is not counted. Enter that on the case, or pin a quote.",
    "Sending 150 units with Own Air avoids USD 3,000.00 of loss for USD 600.00. Part of its cost of being late is not known, and is not counted.",
  ]);
  expect(unitsIn(solve({ ...story, pinned: [pin(1)] }))).toEqual([50, 150]);
});

test.each([
  [{ quotes: [] }, "It has no quote yet."],
  [{ quotes: [{ cost: usd(9), expiresAt: on(2) }] }, /not weighed. The quote expired/],
  [{ quotes: [{ cost: usd(0) }] }, /not weighed. It costs nothing/],
  [{ quotes: [{ cost: { minor: 900, currency: "CHF" } }] }, /no exchange rate for CHF/],
  [
    { quotes: [{ cost: usd(9), scope: { from: "door", to: "port", includesCustoms: false } }] },
    /leaves out/,
  ],
  [{ quotes: [{ cost: usd(9) }], commitments: { unsettledBookingId: "B" } }, /not settled yet/],
])("a case with nothing that can be bought waits, and its lateness counts: %#", (fields, why) => {
  const plan = solve({ cases: [goods(30, fields)] });
  expect(plan).toMatchObject({ spend: usd(0), latenessCost: usd(3000) });
  expect(whyIn(plan)[0]).toMatch(why);
});

test("a pin is kept though it loses money, an exclusion waits, and the rest is planned around them", () => {
  const story = { cases: [goods(1), goods(30), goods(20)], shared: [air], budget: 600 };
  expect(unitsIn(solve({ ...story, pinned: [pin(1)], excluded: ["SCX-2027-002"] }))).toEqual([
    100, 0, 20,
  ]);
  expect(unitsIn(solve({ ...story, pinned: [pin(1, { units: 10 })] }))).toEqual([10, 100, 10]);
});

test.each([
  [
    { budget: 900, pinned: [pin(1), pin(2)] },
    "What you chose costs USD 1,000.00, which is more than the budget of USD 900.00.",
  ],
  [
    { shared: [{ ...air, capacity: 150 }], pinned: [pin(1), pin(2)] },
    "What you chose takes 200 kg, and Northwind has room for 150 kg.",
  ],
  [{ pinned: [pin(1, { optionId: "OPT-002-A" })] }, /S-1. It is not on that case/],
  [{ pinned: [pin(1, { units: 101 })] }, /no price for 101 units/],
  [{ policy: { absoluteCapMinor: 400_00 }, pinned: [pin(1)] }, /above its cap/],
  [{ budget: { minor: 100, currency: "CHF" } }, /no exchange rate for CHF. Give the budget in USD/],
])("what cannot be planned is refused with the reason: %#", (story, message) => {
  expect(solve({ cases: [goods(30), goods(20)], shared: [air], ...story }).message).toMatch(
    message,
  );
});

test("equal cases get the same plan in whatever order they come, and a budget may be foreign", () => {
  const policy = { exchangeRates: { EUR: "1.5" } };
  const budget = { minor: 500_00, currency: "EUR" };
  const inputs = planInputs({
    cases: [goods(20), goods(20), goods(20)],
    shared: [air],
    policy,
    budget,
  });
  const plan = solvePlan(inputs);
  expect(plan.spend).toEqual(usd(750));
  expect(solvePlan({ ...inputs, cases: inputs.cases.toReversed() })).toEqual(plan);
});

test("with no time at all, the plan keeps its limits and does not claim to be the best", () => {
  const inputs = planInputs({ cases: [goods(30), goods(20)], shared: [air], budget: 700 });
  const plan = solvePlan(inputs, { plan: 0, nextStep: 0, aside: 0 });
  expect(plan).toMatchObject({ optimal: false, spend: usd(500) });
  expect(plan.gap.minor).toBeGreaterThanOrEqual(600_00);
});

test("nothing is bought for a case that is open only for its claim", () => {
  const inputs = planInputs({ cases: [goods(30), goods(30)], shared: [air], budget: 10_000 });
  inputs.cases[0].situation.case.isKeptForClaim = true;
  const plan = solvePlan(inputs);

  expect(unitsIn(plan)).toEqual([0, 100]);
  expect(whyIn(plan)[0]).toBe("The case is open only for its claim.");
  expect(plan.latenessCost).toEqual(usd(0));
});
