import { apartFromClaims } from "../case/case.ts";
import { nextDayAtPort } from "../free-time/alerts.ts";
import { conflict, invalid, type Refusal } from "../refusal.ts";
import { dayMs, earlierOf, type Instant, plusMs } from "../time.ts";
import {
  awaitDelivery,
  decideAfterCancelling,
  decideCard,
  findQuotesOrWait,
  lateLegsInWords,
  liftLimit,
  proposeBest,
  settleBooking,
} from "./buying-steps.ts";
import {
  giveNotice,
  meetClaimDeadline,
  pursueClaim,
  recordSpoiledDelivery,
} from "./claim-steps.ts";
import { followDisputes } from "./dispute-steps.ts";
import { freeTimeStake, moveContainer } from "./free-time-steps.ts";
import { readReply, sendLetter, sendRequest } from "./mail-steps.ts";
import { followRefunds } from "./refund-steps.ts";
import { mostUrgent, type Stake, urgencyChangesAt } from "./stake.ts";
import type { Step, StepInputs, StepRule } from "./step.ts";
import { findOutFirst, releaseHeldGoods } from "./trouble-steps.ts";

/**
 * In the order in which they are done. The next step is the first that is ours to take, or else
 * the first wait. A new kind of step is a rule in this list, and a name in `stepKinds`.
 */
const rules: StepRule[] = [
  settleBooking,
  decideCard,
  readReply,
  sendLetter,
  meetClaimDeadline,
  releaseHeldGoods,
  moveContainer,
  decideAfterCancelling,
  liftLimit,
  proposeBest,
  sendRequest,
  findOutFirst,
  giveNotice,
  recordSpoiledDelivery,
  findQuotesOrWait,
  pursueClaim,
  followDisputes,
  awaitDelivery,
  followRefunds,
];

export interface NextStep extends Omit<Step, "stake" | "whenDue"> {
  /** Tells this step from the case's earlier and later ones. A wait and its chase share it. */
  key: string;
  isDueSetByHand: boolean;
  /** What set the due time, in the desk's words. A wait says so by its title. */
  dueReason?: string;
  /** The most urgent on the whole case, since its other steps wait behind this one. */
  stake: Stake | null;
  /** All that are on the case. */
  stakes: Stake[];
  /** When the clock alone may change the step, or how urgent it is. */
  changesAt: Instant[];
}

/** Null only for a closed case with nothing left to do. */
export function nextStepOf(given: StepInputs): NextStep | null {
  const inputs = { ...given, case: apartFromClaims(given.case) };
  const steps = rules.flatMap((rule) => rule(inputs) ?? []).map((step) => asOfNow(step, inputs));
  const next = steps.find(({ isWaiting }) => !isWaiting) ?? steps[0];
  if (!next) return null;

  const stakes = [...steps.map(({ stake }) => stake), freeTimeStake(inputs)]
    .flatMap((it) => it ?? [])
    // While an order is out no other quote can be booked, so its expiry loses nothing.
    .filter(({ kind }) => kind !== "quote" || !inputs.case.unsettled);
  const newRateAt = nextDayAtPort(inputs.shipment, inputs.now);
  const endsOfWaits = steps.flatMap(({ whenDue, dueAt }) => (whenDue ? dueAt : []));
  const { whenDue: _, ...step } = next;
  const detail = [...lateLegsInWords(inputs), step.detail].filter(Boolean).join(" ");
  return {
    ...step,
    detail: detail || undefined,
    stake: mostUrgent(stakes, inputs.now),
    stakes,
    changesAt: [
      ...endsOfWaits,
      ...stakes.flatMap(urgencyChangesAt),
      ...(newRateAt ? [newRateAt] : []),
    ],
  };
}

/** The step with its due time settled, and a wait that has run out turned into its chase. */
function asOfNow(step: Step, { case: { stepDue }, now }: StepInputs) {
  const key = [step.kind, step.subjectId ?? step.letter?.party].filter(Boolean).join(" ");
  // A time that had passed before this step arose was set for an earlier one like it.
  const isDueSetByHand = stepDue?.key === key && stepDue.at > step.since;
  const lostAt = step.stake && step.stake.from > step.since ? step.stake.from : step.dueAt;
  const dueAt = isDueSetByHand ? stepDue.at : earlierOf(step.dueAt, lostAt);
  const dueReason = isDueSetByHand ? "Set by hand" : dueReasonOf(step, dueAt, now);

  const timed = { ...step, key, isDueSetByHand, dueAt, dueReason };
  if (!step.whenDue || now < dueAt) return timed;
  return { ...timed, ...step.whenDue, since: dueAt, isWaiting: false };
}

function dueReasonOf({ stake, whenDue, isWaiting }: Step, dueAt: Instant, now: Instant) {
  if (stake?.from === dueAt) return `${stake.what} then`;
  if (whenDue && dueAt <= now) return "Their time to answer ended then";
  return isWaiting ? undefined : "The usual time for this step";
}

const dueDaysMax = 366;

export function newDueRefusal(
  step: NextStep | null,
  wanted: { key: string; dueAt: Instant },
  now: Instant,
): Refusal | null {
  if (step?.key !== wanted.key) {
    return conflict("step_changed", "The case has moved on to another step. Look at it again.");
  }
  if (wanted.dueAt > now && wanted.dueAt <= plusMs(now, dueDaysMax * dayMs)) return null;
  return invalid("due_out_of_range", "Give a time that is ahead, and within a year.", "dueAt");
}
