import { baseMoney, type Exchange, formatMoney } from "../money.ts";
import type { CurvePoint } from "./plan.ts";

// Loss avoided against budget: the same plan, solved again for other amounts.

/** A plan's totals, in minor units of the policy's currency. */
export interface Totals {
  budget: number;
  spend: number;
  avoided: number;
  gain: number;
  isOptimal: boolean;
}

const stepsMax = 10;

/** Round amounts from what is pinned up to the most that is worth spending. */
export function budgetsBetween(least: number, most: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, (most - least) / stepsMax)));
  const step = power * ([1, 2, 5].find((size) => size * power * stepsMax >= most - least) ?? 10);
  const budgets = [least];
  for (let next = (Math.floor(least / step) + 1) * step; next < most; next += step) {
    budgets.push(next);
  }
  return budgets;
}

/** A smaller budget's plan also fits a larger one, so it stands in where a search was cut short. */
export function curveOf(solved: Totals[], exchange: Exchange): CurvePoint[] {
  const byBudget = new Map(solved.map((totals) => [totals.budget, totals]));
  let best: Totals | undefined;
  return [...byBudget.values()]
    .sort((a, b) => a.budget - b.budget)
    .map((totals) => {
      if (!best || totals.gain >= best.gain) best = totals;
      return {
        budget: baseMoney(totals.budget, exchange),
        spend: baseMoney(best.spend, exchange),
        lossAvoided: baseMoney(best.avoided, exchange),
        optimal: totals.isOptimal,
      };
    });
}

export function nextStepOf(
  { plan, next, unlimited }: Record<"plan" | "next" | "unlimited", Totals>,
  exchange: Exchange,
): string {
  const shown = (minor: number) => formatMoney(baseMoney(minor, exchange));
  if (unlimited.gain <= plan.gain) {
    return "A larger budget would buy nothing more that saves money, with these quotes and their space.";
  }
  const isAll = next.gain >= unlimited.gain;
  const step = shown((isAll ? Math.max(unlimited.spend, plan.budget) : next.budget) - plan.budget);
  const end = `A budget above ${shown(unlimited.spend)} gains nothing more.`;
  if (next.gain <= plan.gain) return `Another ${step} would not be enough to gain more. ${end}`;

  const better = isAll ? unlimited : next;
  const avoided = `${better.isOptimal && plan.isOptimal ? "" : "about "}${shown(better.avoided - plan.avoided)}`;
  const saved = shown(better.gain - plan.gain);
  return `Another ${step} would avoid ${avoided} more loss, which is ${saved} more than the extra freight. ${end}`;
}
