import { type Colleague, presentAmong } from "../absence.ts";
import type { LimitRequest } from "../case/case.ts";
import { baseMoney, formatMoney, inBaseMinor, type Money } from "../money.ts";
import { type Actor, may } from "../roles.ts";
import { anyOf } from "../text.ts";
import { type AssessedOption, type Assessment, bestBeyondLimits } from "./assessment.ts";
import type { Situation } from "./situation.ts";

export const limitKinds = ["cap", "budget", "exchange_rate"] as const;

interface Limit {
  kind: (typeof limitKinds)[number];
  /** Both are null for a missing rate. */
  overBy: Money | null;
  mustBe: Money | null;
}

/**
 * The best quote, where only the policy stands in its way. It is worked out afresh and never
 * journaled, since an amount over the budget gives the budget away.
 */
export interface Blocked {
  option: AssessedOption;
  limits: Limit[];
  /** Who can change the policy. */
  admins: Actor[];
  request: LimitRequest | null;
}

export function blockedIn(
  { options }: Assessment,
  situation: Situation,
  roster: Colleague[],
): Blocked | null {
  const { status, unsettled, limitRequest } = situation.case;
  const option = status === "detected" && !unsettled && bestBeyondLimits(options, situation);
  if (!option) return null;
  const admins = roster.filter(({ role }) => may(role, "administer"));
  return {
    option,
    limits: limitsOn(option, situation),
    admins: presentAmong(admins, situation.now),
    request: limitRequest?.optionId === option.id ? limitRequest : null,
  };
}

function limitsOn({ cost, ineligibleBecause }: AssessedOption, { policy, commitments }: Situation) {
  const costMinor = inBaseMinor(cost, policy) ?? 0;
  const over = (kind: Limit["kind"], spentMinor: number, limitMinor: number): Limit => ({
    kind,
    overBy: baseMoney(spentMinor + costMinor - limitMinor, policy),
    mustBe: baseMoney(spentMinor + costMinor, policy),
  });
  return ineligibleBecause.map(({ code }): Limit => {
    if (code === "no_exchange_rate") return { kind: "exchange_rate", overBy: null, mustBe: null };
    return code === "over_budget"
      ? over("budget", commitments.monthSpendMinor, policy.monthlyBudgetMinor ?? 0)
      : over("cap", commitments.shipmentSpendMinor, policy.absoluteCapMinor);
  });
}

const limitNames = { cap: "the cap", budget: "the monthly budget", exchange_rate: "" };

/** The same words for the queue, the case, the mail and the agent. */
export function wordingOfBlock({ option, limits, admins }: Blocked) {
  const { provider, cost } = option;
  const each = (say: (name: string, limit: Limit) => string) =>
    limits.map((limit) => say(limitNames[limit.kind], limit)).join(" and ");
  const lacksRate = limits.some(({ kind }) => kind === "exchange_rate");
  const excess = each(
    (name, { overBy }) => `${overBy ? `${formatMoney(overBy)} ` : ""}over ${name}`,
  );
  const remedy = lacksRate ? `add a rate for ${cost.currency}` : `raise ${each((name) => name)}`;
  const who = anyOf(admins.map(({ name }) => name)) || "An admin";
  return {
    problem: `The best quote is ${lacksRate ? `in ${cost.currency}, with no exchange rate` : excess}`,
    quote: `The quote is from ${provider}, for ${formatMoney(cost)}.`,
    remedy,
    who,
    whoCan: `${who} can ${remedy}.`,
    needs: lacksRate
      ? `It needs a rate for ${cost.currency}.`
      : `It needs ${each((name, { mustBe }) => `${name} at ${mustBe && formatMoney(mustBe)}`)}.`,
  };
}
