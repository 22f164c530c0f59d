import type { Schemas } from "../api/client.ts";
import { formatLatenessCost } from "../shipments/lateness-cost.tsx";
import { counted, formatMoney } from "../ui/format.ts";

export type Policy = Schemas["Policy"];

/** Puts each term of the policy into words, under its label. */
export function termsOf(policy: Policy) {
  return {
    "Operator limit": formatMoney(policy.operatorLimit),
    "Absolute cap": formatMoney(policy.absoluteCap),
    "Plan cap": formatMoney(policy.planCap ?? policy.absoluteCap),
    "Two-person rule": policy.twoPersonRule ? "On" : "Off",
    "Monthly budget": policy.monthlyBudget ? formatMoney(policy.monthlyBudget) : "None",
    "Price tolerance": `${policy.costTolerancePercent}%`,
    "Deputy after": counted(policy.deputyAfterHours, "hour"),
    "Default quote validity": counted(policy.defaultQuoteValidityHours, "hour"),
    "Default confidence": `${Math.round(policy.defaultConfidence * 100)}%`,
  };
}

export function ratesOf({ exchangeRates, currency }: Policy): Record<string, string> {
  const rates = Object.entries(exchangeRates).sort(([a], [b]) => a.localeCompare(b));
  return Object.fromEntries(rates.map(([code, rate]) => [`1 ${code}`, `${rate} ${currency}`]));
}

function costsOf({ latenessCosts: { customers, default: fallback } }: Policy) {
  const theirs = customers.map(({ customer, cost }) => [
    `Lateness for ${customer}`,
    formatLatenessCost(cost),
  ]);
  return {
    ...(fallback && { "Default cost of lateness": formatLatenessCost(fallback) }),
    ...Object.fromEntries(theirs),
  };
}

/** Words each term that differs, as in "Operator limit: USD 5,000.00 → USD 2,500.00". */
export function changesBetween(earlier: Policy, later: Policy): string[] {
  function changesIn(wordsOf: (policy: Policy) => Record<string, string>, absent = "none") {
    const [before, after] = [wordsOf(earlier), wordsOf(later)];
    return Object.keys({ ...before, ...after })
      .filter((label) => before[label] !== after[label])
      .map((label) => `${label}: ${before[label] ?? absent} → ${after[label] ?? absent}`);
  }
  return [...changesIn(termsOf), ...changesIn(ratesOf, "no rate"), ...changesIn(costsOf)];
}
