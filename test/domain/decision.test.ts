import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { differingField, digestOf, wireReferenceOf } from "../../src/domain/decision/action.ts";
import { assess, assessOption } from "../../src/domain/decision/assessment.ts";
import { bookAction } from "../../src/domain/decision/book-action.ts";
import { challenge } from "../../src/domain/decision/challenge.ts";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { score } from "../../src/domain/decision/score.ts";
import { approverRefusal } from "../../src/domain/decision/validator.ts";
import { line, on, reported, sheetSays, shipment, situation, usd } from "./story.ts";

const late = shipment({ eta: on(20) });
/** One source says that one line is late, just after another has said that both are. */
const disputed = sheetSays(
  shipment({ eta: on(28), lines: [line(240, 14), line(10, 25)] }),
  { eta: on(20) },
  { feed: "Forwarder" },
);
const costing = (basis, dollars) => ({ latenessCost: { basis, amount: usd(dollars) } });
const lateAt = (basis, dollars) =>
  shipment({ eta: on(20), lines: [line(240, 14, costing(basis, dollars))] });
const only = (...args) => assess(situation(...args)).options[0];

describe("the score", () => {
  test("shows its parts", () => {
    expect(only(late, [{}])).toMatchObject({
      score: 91,
      scoreParts: { promise: 50, coverage: 20, cost: 11.6, confidence: 9.4 },
    });
  });

  test("gives the promise points only if every protected unit is on time", () => {
    const twoPromises = shipment({ eta: on(20), lines: [line(100, 14), line(140, 9)] });
    expect(only(twoPromises, [{}])).toMatchObject({ keepsPromise: false, unitsOnTime: 100 });
    expect(only(twoPromises, [{ eta: on(9), unitsProtected: 60 }]).scoreParts).toMatchObject({
      promise: 50,
      coverage: 5,
    });
  });

  test("rounds an exact half up, wherever floating point would put it", () => {
    const halves = fc.property(fc.integer({ min: 0, max: 100 }), fc.nat(50), (percent, step) => {
      // In tenths of a point the cost part is a whole number, so the right answer is plain.
      const inputs = { keepsPromise: true, unitsProtected: 1, unitsAtRisk: 1 };
      const costTenths = 200 - step * 4;
      const { total } = score({
        ...inputs,
        costMinor: step * 20_000,
        absoluteCapMinor: 1_000_000,
        confidence: percent / 100,
      });
      expect(total).toBe(Math.floor((700 + costTenths + percent + 5) / 10));
    });
    fc.assert(halves, { seed: 71, numRuns: 2000 });
  });
});

describe("an option is ineligible, whatever it scores,", () => {
  test.each([
    ["quote_expired", { expiresAt: on("2027-01-04T09:00:00Z") }, {}],
    ["above_absolute_cap", { cost: usd(10_000.01) }, {}],
    ["above_absolute_cap", {}, { commitments: { shipmentSpendMinor: 580_001 } }],
    ["no_exchange_rate", { cost: { minor: 100, currency: "EUR" } }, {}],
    ["already_booked", {}, { commitments: { bookedOptionIds: ["OPT-071-A"] } }],
    ["connector_missing", { connector: "gone" }, {}],
    [
      "over_budget",
      {},
      { policy: { monthlyBudgetMinor: 500_000 }, commitments: { monthSpendMinor: 80_001 } },
    ],
  ])("with %s", (code, quote, circumstances) => {
    const { options, recommendation } = assess(situation(late, [quote], circumstances));
    expect(options[0].ineligibleBecause.map((bar) => bar.code)).toEqual([code]);
    expect(recommendation).toMatchObject({ action: "wait", optionId: null });
  });

  test("but not at exactly the cap, or exactly the budget", () => {
    const policy = { monthlyBudgetMinor: 1_000_000 };
    expect(only(late, [{ cost: usd(10_000) }], { policy }).eligible).toBe(true);
  });

  test("once a higher version of its quote is entered", () => {
    const quotes = [{ quoteId: "Q" }, { quoteId: "Q", quoteVersion: 2, cost: usd(4500) }];
    expect(assess(situation(late, quotes)).recommendation.optionId).toBe("OPT-071-B");
  });
});

describe("net benefit is the loss avoided less the cost", () => {
  test.each([
    ["per unit, all moved", lateAt("per_unit", 75), {}, 18_000 - 4200],
    ["per unit, some moved", lateAt("per_unit", 75), { unitsProtected: 100 }, 7500 - 4200],
    ["per day, in time", lateAt("per_day", 1000), {}, 6000 - 4200],
    ["per day, less late", lateAt("per_day", 1000), { eta: on(16) }, 4000 - 4200],
    ["per day, some left behind", lateAt("per_day", 1000), { unitsProtected: 239 }, -4200],
    ["fixed, all moved", lateAt("fixed", 900), {}, 900 - 4200],
    ["fixed, some left behind", lateAt("fixed", 9000), { unitsProtected: 239 }, -4200],
  ])("%s", (_, known, quote, dollars) => {
    expect(only(known, [quote]).netBenefit).toEqual(usd(dollars));
  });

  test("and unknown with no cost of lateness, or with a daily one and no ETA", () => {
    const held = reported(lateAt("per_day", 1000), { exception: "hold" });
    expect(only(late, [{}]).netBenefit).toBeNull();
    expect(only(held, [{}]).netBenefit).toBeNull();
  });

  test("in the policy's currency", () => {
    const quote = { cost: { minor: 400_000, currency: "EUR" } };
    const policy = { exchangeRates: { EUR: "1.10" } };
    expect(only(lateAt("fixed", 5000), [quote], { policy }).netBenefit).toEqual(usd(600));
  });
});

describe("the recommendation", () => {
  const pick = (known, quotes) => assess(situation(known, quotes)).recommendation.optionId;

  test("breaks ties by cost, then ETA, then id", () => {
    expect(pick(late, [{ cost: usd(4210) }, { cost: usd(4200) }])).toBe("OPT-071-B");
    expect(pick(late, [{ eta: on(11) }, { eta: on(10) }])).toBe("OPT-071-B");
    expect(pick(late, Array(28).fill({}))).toBe("OPT-071-A");
  });

  test("passes over a higher score that does not pay", () => {
    const quotes = [{}, { eta: on(16), cost: usd(1000) }];
    expect(pick(lateAt("per_day", 500), quotes)).toBe("OPT-071-B");
  });

  test("takes a net benefit of exactly zero", () => {
    expect(pick(lateAt("fixed", 4200), [{}])).toBe("OPT-071-A");
    expect(pick(lateAt("fixed", 4199.99), [{}])).toBeNull();
  });

  test("is to wait when the benefit is unknown and no promise is kept", () => {
    expect(pick(late, [{ eta: on(16), cost: usd(10) }])).toBeNull();
  });
});

describe("the challenge", () => {
  function findings(known, quote, changes = {}) {
    const now = { ...situation(known, [quote]), ...changes };
    const { verdict, findings: found } = challenge(assessOption(now.options[0], now), now);
    return [verdict, ...found.map(({ code }) => code)];
  }

  test("approves what it can find no fault with", () => {
    expect(findings(late, {})).toEqual(["APPROVE"]);
  });

  test.each([
    ["quote_expires_soon", late, { expiresAt: on("2027-01-04T09:59:00Z") }],
    ["expiry_assumed", late, { expiresAt: undefined }],
    ["surcharges_not_final", late, { surchargesFinal: false }],
    ["capacity_not_confirmed", late, { capacityConfirmed: false }],
    ["surcharges_not_final", late, { surchargesFinal: undefined }],
    ["capacity_not_confirmed", late, { capacityConfirmed: undefined }],
    ["goods_held", reported(late, { exception: "customs_hold" }), {}],
    ["conflicting_etas", disputed, {}],
    ["option_eta_passed", late, { eta: on(2) }],
    ["misses_promise", late, { eta: on(15) }],
    ["thin_margin", late, { eta: on(14) }],
    ["partial_cover", late, { unitsProtected: 100 }],
    ["costs_more_than_waiting", lateAt("fixed", 10), {}],
  ])("finds %s", (code, known, quote) => {
    expect(findings(known, quote)).toEqual(["NEEDS_CHANGES", code]);
  });

  test("finds a stale ETA", () => {
    const days = { now: "2027-01-08T09:00:00.000Z" };
    expect(findings(late, { expiresAt: on(12) }, days)).toEqual(["NEEDS_CHANGES", "stale_eta"]);
  });
});

describe("who may approve", () => {
  const as = (role, id = role) => ({ id, role, name: id });
  test.each([
    ["operator", "operator", 5000, {}, undefined],
    ["operator", "operator", 5000.01, {}, "above_approver_limit"],
    ["operator", "manager", 10_000, {}, undefined],
    ["operator", "admin", 10_000.01, {}, "above_absolute_cap"],
    ["manager", "manager", 5000, {}, undefined],
    ["manager", "manager", 5000.01, {}, "second_person_required"],
    ["manager", "manager", 9000, { twoPersonRule: false }, undefined],
    ["integration", "manager", 9000, {}, "second_person_required"],
    ["operator", "integration", 1, {}, "role_not_allowed"],
    ["operator", "viewer", 1, {}, "role_not_allowed"],
  ])("%s proposes and %s approves USD %d %j: %s", (proposer, approver, dollars, policy, code) => {
    const parties = { proposer: as(proposer), approver: as(approver) };
    const refusal = approverRefusal(parties, usd(dollars).minor, { ...firstPolicy, ...policy });
    expect(refusal?.code).toBe(code);
  });
});

describe("the digest", () => {
  const now = situation(late, [{}]);
  const action = bookAction(now.options[0], now.connectors[0], now);

  test("does not depend on the order of keys", () => {
    const reversed = Object.fromEntries(Object.entries(action).reverse());
    expect(digestOf(reversed)).toBe(digestOf(action));
  });

  test.each(Object.keys(action))("changes with %s, and names it", (field) => {
    const changed = { ...action, [field]: "something else" };
    expect(digestOf(changed)).not.toBe(digestOf(action));
    expect(differingField(action, changed)).toBe(field);
  });

  test("gives a wire reference of 35 characters that differs between installations", () => {
    const reference = wireReferenceOf("one", digestOf(action));
    expect(reference).toMatch(/^SCX[0-9A-F]{32}$/);
    expect(wireReferenceOf("another", digestOf(action))).not.toBe(reference);
  });
});
