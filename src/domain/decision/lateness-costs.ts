import type { Exposure } from "../case/risk.ts";
import type { LatenessCost } from "../case/shipment.ts";
import { type Exchange, formatMoney, inBaseMinor } from "../money.ts";
import { invalid, type Refusal } from "../refusal.ts";

/** The policy's costs of lateness, for lines that state none of their own. */
export interface LatenessCosts {
  default: LatenessCost | null;
  customers: { customer: string; cost: LatenessCost }[];
}

export const noLatenessCosts: LatenessCosts = { default: null, customers: [] };

/** The list is bounded because every request reads the policy. */
export const customerCostsMax = 500;

/** Most specific first, which is the order in which they are tried. */
export const costSources = ["line", "customer", "default"] as const;

export type AppliedCost = LatenessCost & {
  source: (typeof costSources)[number];
  /** The customer's name as the policy spells it. Null unless the cost is a customer's. */
  customer: string | null;
};

/** A plan asks about one policy thousands of times. */
const indexes = new WeakMap<LatenessCosts, Map<string, LatenessCosts["customers"][number]>>();

/** Finds the most specific cost that there is for a line. */
export function costFinder(costs: LatenessCosts = noLatenessCosts) {
  const byName =
    indexes.get(costs) ?? new Map(costs.customers.map((each) => [nameKey(each.customer), each]));
  indexes.set(costs, byName);

  return ({
    latenessCost,
    customer,
  }: Pick<Exposure, "latenessCost" | "customer">): AppliedCost | null => {
    if (latenessCost) return { source: "line", customer: null, ...latenessCost };
    const theirs = customer === undefined ? undefined : byName.get(nameKey(customer));
    if (theirs) return { ...theirs.cost, source: "customer", customer: theirs.customer };
    return costs.default && { ...costs.default, source: "default", customer: null };
  };
}

/** Names are matched without case and extra spaces. A looser match could join two customers. */
function nameKey(customer: string): string {
  return customer.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
}

export function latenessCostsRefusal(costs: LatenessCosts, exchange: Exchange): Refusal | null {
  const keys = costs.customers.map(({ customer }) => nameKey(customer));
  const repeated = costs.customers[keys.findIndex((key, place) => keys.indexOf(key) < place)];
  if (repeated) {
    const message = `${repeated.customer} is listed twice. Keep one cost of lateness for them.`;
    return invalid("repeated_customer", message, "latenessCosts");
  }

  const all = [costs.default, ...costs.customers.map(({ cost }) => cost)];
  const amounts = all.flatMap((cost) => (cost && "amount" in cost ? cost.amount : []));
  const foreign = amounts.find((amount) => inBaseMinor(amount, exchange) === null);
  if (!foreign) return null;
  const message = `A cost of lateness is in ${foreign.currency}, so the policy needs a rate for it. Add one under Policy, or take that cost off first.`;
  return invalid("no_exchange_rate", message, "latenessCosts");
}

export function growsWithTime({ basis }: LatenessCost): boolean {
  return !["per_unit", "fixed", "percent_once"].includes(basis);
}

const basisWording: Record<LatenessCost["basis"], string> = {
  per_unit: "a unit",
  per_day: "a day",
  fixed: "once",
  percent_once: "once",
  percent_per_day: "a day",
  percent_per_week: "a week or part of one",
  percent_per_full_week: "a full week",
};

/** "USD 75.00 a unit", or "0.5% of the value a day, up to 5%". */
export function formatLatenessCost(cost: LatenessCost): string {
  if ("amount" in cost) return `${formatMoney(cost.amount)} ${basisWording[cost.basis]}`;
  const cap = cost.capPercent === undefined ? "" : `, up to ${cost.capPercent}%`;
  return `${cost.percent}% of the value ${basisWording[cost.basis]}${cap}`;
}
