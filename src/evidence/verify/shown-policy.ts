import type { Exposure } from "../../domain/case/risk.ts";
import type { ReliedOn } from "../../domain/case/shipment-record.ts";
import type { Assessment } from "../../domain/decision/assessment.ts";
import { costFinder, type LatenessCosts } from "../../domain/decision/lateness-costs.ts";
import type { Policy } from "../../domain/decision/policy.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { withheld } from "../bundle/disclosed.ts";
import { type CustomerNode, costsAt } from "../log/customer-tree.ts";

// The rules take a whole policy, and a bundle shows a part of one. A part that is withheld is never
// taken for a part that is absent: a decision that needs it cannot be checked, and that is a finding.

type CustomerCost = LatenessCosts["customers"][number];

const isWithheld = (value: unknown) => value === withheld;

export function termsShown(
  policy: Policy,
  { case: { risk }, commitments, connectors }: ReliedOn,
  recorded: Assessment | undefined,
): Pick<Situation, "policy" | "commitments" | "connectors"> {
  const isBudgetShown = ![policy.monthlyBudgetMinor, commitments.monthSpendMinor].some(isWithheld);
  const costs = policy.latenessCosts;
  return {
    policy: {
      ...policy,
      exchangeRates: ratesShown(policy),
      ...(costs && { latenessCosts: costsFor(risk.exposures, costs) }),
      ...(!isBudgetShown && { monthlyBudgetMinor: budgetAsRecorded(recorded) }),
    },
    commitments: isBudgetShown ? commitments : { ...commitments, monthSpendMinor: 0 },
    connectors: connectors.filter((connector) => !isWithheld(connector)),
  };
}

function ratesShown({ exchangeRates }: Policy): Policy["exchangeRates"] {
  return new Proxy(exchangeRates, {
    get(rates, currency: string) {
      if (isWithheld(rates[currency])) throw lacking(`the rate for ${currency}`);
      return rates[currency];
    },
  });
}

function costsFor(exposures: Exposure[], shown: LatenessCosts): LatenessCosts {
  const unpriced = exposures.filter(({ latenessCost }) => !latenessCost);
  const names = new Set(unpriced.flatMap(({ customer }) => customer ?? []));
  const tree = shown.customers as CustomerCost[] | CustomerNode<CustomerCost>;
  const customers = Array.isArray(tree) ? tree : [...names].flatMap((name) => costsOf(name, tree));
  if (!isWithheld(shown.default)) return { default: shown.default, customers };

  const costs = { default: null, customers };
  if (!unpriced.every(costFinder(costs))) throw lacking("the default cost of lateness");
  return costs;
}

function costsOf(customer: string, tree: CustomerNode<CustomerCost>): CustomerCost[] {
  const costs = costsAt(tree, customer);
  if (!costs) throw lacking(`whether ${customer} has a cost of lateness`);
  return costs;
}

/** The largest budget that agrees with which quotes the card said were over budget. */
function budgetAsRecorded(recorded: Assessment | undefined): number | null {
  const over = (recorded?.options ?? []).flatMap(({ ineligibleBecause, baseCost }) =>
    baseCost && ineligibleBecause.some(({ code }) => code === "over_budget") ? baseCost.minor : [],
  );
  return over.length > 0 ? Math.min(...over) - 1 : null;
}

function lacking(what: string): Error {
  return new Error(`the bundle withholds ${what}, which a decision rests on`);
}
