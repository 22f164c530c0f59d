import { type AssessedOption, type Assessment, assess } from "../decision/assessment.ts";
import type { Situation } from "../decision/situation.ts";
import { baseMoney, type Money } from "../money.ts";
import type { Instant } from "../time.ts";

/** When the recommended option expires, and what is lost by letting it. */
export interface Deadline {
  at: Instant;
  /** The option that is recommended after that, or null if it is better to wait. */
  fallbackOptionId: string | null;
  costOfMissing: Money | null;
  unitsLost: number;
}

export function deadlineOf(assessment: Assessment, situation: Situation): Deadline | null {
  const best = recommendedIn(assessment);
  if (!best) return null;

  const fallback = recommendedIn(assess({ ...situation, now: best.expiresAt }));
  const worseByMinor = worseBy(best, fallback);
  return {
    at: best.expiresAt,
    fallbackOptionId: fallback?.id ?? null,
    // Options are ranked by score, so the next one can be the better bargain.
    costOfMissing:
      worseByMinor === null ? null : baseMoney(Math.max(0, worseByMinor), situation.policy),
    unitsLost: Math.max(0, best.unitsOnTime - (fallback?.unitsOnTime ?? 0)),
  };
}

function recommendedIn({ options, recommendation }: Assessment): AssessedOption | undefined {
  return options.find(({ id }) => id === recommendation.optionId);
}

function worseBy(best: AssessedOption, fallback: AssessedOption | undefined): number | null {
  if (!fallback) return best.netBenefit?.minor ?? null;
  if (best.netBenefit && fallback.netBenefit) {
    return best.netBenefit.minor - fallback.netBenefit.minor;
  }
  // With no cost of lateness, two options can be compared in money only if they save the same.
  if (best.unitsOnTime !== fallback.unitsOnTime) return null;
  if (!best.baseCost || !fallback.baseCost) return null;
  return fallback.baseCost.minor - best.baseCost.minor;
}
