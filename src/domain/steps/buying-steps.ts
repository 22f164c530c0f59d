import {
  isUnsettled,
  landingOf,
  promiseMissedBy,
  type Unsettled,
  unsettledCancellation,
} from "../booking/booking.ts";
import { holdKinds, undeliveredLines } from "../case/shipment.ts";
import { type AssessedOption, likelyTypoIn, unpricedLegsOf } from "../decision/assessment.ts";
import { wordingOfBlock } from "../decision/blocked.ts";
import { deputiesOn, overdueWording } from "../decision/deputies.ts";
import { growsWithTime } from "../decision/lateness-costs.ts";
import { deputyAfterHoursOf } from "../decision/policy.ts";
import { stopsShort } from "../freight/scope.ts";
import { hasUnreadAnswer, isAnswer } from "../mail/reply.ts";
import { dayOf } from "../mail/wording.ts";
import { formatMoney } from "../money.ts";
import { counted } from "../text.ts";
import { endOf, type Instant, laterOf, soonest } from "../time.ts";
import { expiryStake, promiseStake } from "./stake.ts";
import { dueAfter, dueOnWeekday, type Step, type StepInputs } from "./step.ts";
import { findOutFirst, isHeld, troublesOf } from "./trouble-steps.ts";

// The steps from "this will be late" to a settled booking, or to living with it.

const unsettledTitles: Record<Unsettled, string> = {
  mismatch: "Have a manager settle the booking",
  booking_unknown: "Find out whether it is booked",
  cancellation_unknown: "Find out whether it is cancelled",
  awaiting_carrier_check: "Check with the carrier that it is not booked yet",
  awaiting_manual_order: "Place the order",
  booking_in_progress: "Get the booking confirmed",
  cancellation_in_progress: "Get the cancellation confirmed",
};

export function settleBooking({ case: current, bookings, mail }: StepInputs): Step | null {
  const booking = bookings.find((each) => each.caseId === current.id && isUnsettled(each));
  if (!current.unsettled || !booking) return null;
  const { id, status, statusSince, action } = unsettledCancellation(booking) ?? booking;
  const isToPhone =
    status === "acknowledged" && action.connector.type === "manual" && !action.message;
  const order = action.kind === "book" ? "order" : "cancellation";
  const toPhone = `Phone the ${order} through, and record the answer`;
  const isAwaited = status === "acknowledged" || status === "unknown";
  const isAnswered = isAwaited && hasUnreadAnswer(mail.replies, id);
  const isToCancel = current.unsettled === "awaiting_manual_order" && action.kind === "cancel";
  const byStage = isToCancel
    ? `Ask ${action.provider} to cancel`
    : unsettledTitles[current.unsettled];
  const usual = isToPhone ? toPhone : byStage;
  return {
    kind: "settle_booking",
    title: isAnswered ? `Check their answer to the ${order}` : usual,
    detail: "Nothing else can be booked for this shipment until then.",
    ...dueAfter(statusSince, 2),
    subjectId: booking.id,
  };
}

export function decideCard({
  readyCards,
  options,
  policy,
  case: current,
}: StepInputs): Step | null {
  const card = readyCards.at(-1);
  if (!card) return null;
  const { id, action, proposed } = card;
  const due = dueAfter(proposed.at, deputyAfterHoursOf(policy));
  const step = { kind: "decide_card", ...due, subjectId: id } as const;
  const deputies = deputiesOn(current, id);
  const detail = `Proposed by ${proposed.by.name}.${deputies ? ` ${overdueWording(deputies)}` : ""}`;
  if (action.kind !== "book") {
    return { ...step, title: "Approve or deny the cancellation", detail, isPressing: true };
  }
  const expiresAt = options.find((option) => option.id === action.optionId)?.expiresAt;
  const title = `Approve or deny ${action.plan ? "the rescue plan" : formatMoney(action.cost)}`;
  const stake = expiresAt ? expiryStake(expiresAt) : undefined;
  return { ...step, title, detail, stake, ...(deputies && { isPressing: true }) };
}

/** Whoever takes the next step must know that the goods are booked already, or they are flown twice. */
export function lateLegsInWords({ case: current, bookings, shipment }: StepInputs): string[] {
  if (current.status === "closed") return [];
  const isReplaced = bookings.some(
    ({ status, cover }) => status === "booked" && cover?.lines.some(({ replaces }) => replaces > 0),
  );
  const advice = isReplaced ? " Cancel it, or you pay for both." : "";
  return bookings.flatMap((booking) => {
    const iso = landingOf(booking, shipment.legs);
    if (!iso || !promiseMissedBy(booking, shipment)) return [];
    return `Already booked with ${booking.action.provider}, which lands after the promise, on ${dayOf({ iso })}.${advice}`;
  });
}

/** A quote that the desk has just cancelled may still be the best, but it is not what they want. */
export function decideAfterCancelling(inputs: StepInputs): Step | null {
  const { case: current, assessment, blocked, bookings } = inputs;
  const bestId = assessment.recommendation.optionId ?? blocked?.option.id;
  const cancelled = bookings.findLast(
    ({ status, action }) =>
      status === "cancelled" && action.optionId === bestId && action.caseId === current.id,
  );
  if (!cancelled || current.status !== "detected" || blocked?.request) return null;
  const isOwed = cancelled.cancellations.some(({ refund }) => refund?.status === "pending");
  const money = isOwed ? " Its money stays held until a manager records the refund." : "";
  return {
    kind: "accept_delay",
    title: "Accept the delay, or book again",
    detail: `The booking with ${cancelled.action.provider} was cancelled.${money}`,
    ...dueOnWeekday(cancelled.statusSince, 24, inputs),
  };
}

/** The best quote is barred by the policy. Once an admin has said no, the other steps take over. */
export function liftLimit(inputs: StepInputs): Step | null {
  const { blocked, assessment } = inputs;
  if (!blocked || blocked.request?.declinedBy) return null;
  const { option, request } = blocked;
  const { problem, quote, remedy, who, whoCan } = wordingOfBlock(blocked);
  const about = { stake: expiryStake(option.expiresAt), subjectId: option.id };

  if (request) {
    return {
      kind: "raise_limit",
      title: `${who} to ${remedy}, or say no`,
      detail: `${problem}. ${quote} Asked by ${request.by.name}.`,
      ...dueAfter(request.at, 4),
      ...about,
      isPressing: true,
    };
  }
  if (assessment.recommendation.action === "book") return null;
  const due = { since: lastNewsAt(inputs), dueAt: option.expiresAt };
  return { kind: "ask_for_limit", title: problem, detail: `${whoCan} ${quote}`, ...due, ...about };
}

export function proposeBest(inputs: StepInputs): Step | null {
  const { options, recommendation } = inputs.assessment;
  const best = options.find(({ id }) => id === recommendation.optionId);
  if (!best || inputs.case.status !== "detected") return null;
  const barred = inputs.blocked && wordingOfBlock(inputs.blocked);
  const better = barred ? ` ${barred.problem}. ${barred.whoCan}` : "";
  return {
    kind: "propose",
    title: `Propose the ${barred ? "next best" : "best"} quote`,
    detail: `${best.provider}, ${formatMoney(best.cost)}.${better}`,
    since: lastNewsAt(inputs),
    dueAt: best.expiresAt,
    stake: expiryStake(best.expiresAt),
    subjectId: best.id,
  };
}

/**
 * Goods that are held, or that the carrier has already tried to deliver, gain nothing from a
 * faster route. Nor do goods whose promises have all passed, unless each further day costs.
 */
export function canBuyingHelp(inputs: StepInputs): boolean {
  const isStuck = troublesOf([...holdKinds, "delivery_failed"], inputs).some(
    ({ isReturn }) => !isReturn,
  );
  if (isStuck || inputs.case.risk.units === 0) return false;
  const needsReplacing = troublesOf(["damage", "shortage", "loss"], inputs).length > 0;
  const costsByTheDay = inputs.assessment.lossParts.some(({ cost }) => cost && growsWithTime(cost));
  return promiseStake(inputs) !== undefined || needsReplacing || costsByTheDay;
}

/** With no quote to recommend: mend one, get some, or live with the delay. */
export function findQuotesOrWait(inputs: StepInputs): Step | null {
  const { case: current, assessment } = inputs;
  const isOpen = current.status === "detected" && assessment.recommendation.action === "wait";
  if (!isOpen || isHeld(inputs) || findOutFirst(inputs)) return null;

  const due = dueOnWeekday(lastNewsAt(inputs), 24, inputs);
  const eligible = assessment.options.filter((option) => option.eligible);
  const doubtful = eligible.find((option) => needsMending(option, inputs));
  if (doubtful) {
    const { id: subjectId, provider, expiresAt } = doubtful;
    const title = `Check the quote from ${provider}`;
    const detail = doubtful.lostBecause ?? undefined;
    return { kind: "check_quote", title, detail, ...due, stake: expiryStake(expiresAt), subjectId };
  }

  const canHelp = canBuyingHelp(inputs);
  const awaited = awaitQuotes(inputs);
  if (awaited) return awaited;
  if (canHelp && eligible.length === 0) {
    const hasTried = assessment.options.length + inputs.mail.requests.length > 0;
    return {
      kind: "get_quotes",
      title: hasTried ? "Get new quotes" : "Get quotes",
      detail: hasTried ? whyNoQuote(inputs) : undefined,
      ...due,
      stake: promiseStake(inputs),
    };
  }

  const pointless =
    current.risk.units === 0 ? "Nothing is at risk." : "A faster route cannot help.";
  const reason = eligible.length > 0 ? assessment.recommendation.reason : pointless;
  const detail = [reason, ...(canHelp ? worthRenewing(inputs) : [])].join(" ");
  return { kind: "accept_delay", title: "Tell the customer, and accept the delay", detail, ...due };
}

/** Names the best quote that would beat waiting, had it not expired. */
function worthRenewing(inputs: StepInputs): string[] {
  const { assessment, shipment, now } = inputs;
  const savingOf = ({ netBenefit }: AssessedOption) => netBenefit?.minor ?? 0;
  const [best] = assessment.options
    .filter(
      ({ ineligibleBecause }) =>
        ineligibleBecause.map(({ code }) => code).join() === "quote_expired",
    )
    .filter(
      (option) => savingOf(option) > 0 && option.eta && endOf(option.eta, shipment.timeZone) > now,
    )
    .filter((option) => !unpricedLegsOf(option) && !likelyTypoIn(option, inputs))
    .sort((a, b) => savingOf(b) - savingOf(a));
  if (!best?.netBenefit) return [];
  return [
    `Ask ${best.provider} to renew its expired quote: it would save ${formatMoney(best.netBenefit)}.`,
  ];
}

function whyNoQuote({ blocked }: StepInputs): string {
  const declinedBy = blocked?.request?.declinedBy;
  if (!blocked || !declinedBy) return "There is no quote that can be booked.";
  const { problem, remedy } = wordingOfBlock(blocked);
  return `${problem}, and ${declinedBy.name} will not ${remedy}.`;
}

function needsMending(option: AssessedOption, inputs: StepInputs): boolean {
  const isPartPriced = option.scope && stopsShort(option.scope) && !option.missingLegs;
  return Boolean(isPartPriced || likelyTypoIn(option, inputs));
}

function awaitQuotes(inputs: StepInputs): Step | null {
  const { requests, replies } = inputs.mail;
  const open = requests.filter(({ id }) => !replies.some((it) => it.rfqId === id && isAnswer(it)));
  const last = open.toSorted((a, b) => (a.replyBy < b.replyBy ? -1 : 1)).at(-1);
  // Once their time is up, the quotes that did come are all there is to go on.
  const isOver = last && last.replyBy <= inputs.now && inputs.options.length > 0;
  if (!last || isOver) return null;
  return {
    kind: "await_quotes",
    title: "Wait for the quotes",
    detail: `No answer yet from ${counted(open.length, "forwarder")}.`,
    since: last.askedAt,
    dueAt: last.replyBy,
    stake: promiseStake(inputs),
    isWaiting: true,
    isPressing: true,
    whenDue: { kind: "get_quotes", title: "Chase the forwarders, or ask others" },
    subjectId: last.id,
  };
}

/** A resolved case comes back by itself if the goods do not come, so this wait never ends. */
export function awaitDelivery(inputs: StepInputs): Step | null {
  const { case: current, shipment, now } = inputs;
  if (current.status !== "resolved") return null;
  const ends = undeliveredLines(shipment).map((line) => endOf(line.promisedBy, shipment.timeZone));
  const dueAt = soonest(ends.filter((end) => end > now)) ?? ends.sort().at(-1) ?? now;
  return {
    kind: "await_delivery",
    title: "Wait for the delivery",
    detail: "Record it when it comes, unless a carrier reports it.",
    since: current.openedAt,
    dueAt,
    isWaiting: true,
  };
}

/** When the case last called for a fresh look: its opening, an ETA, an exception or an expiry. */
function lastNewsAt({ case: current, shipment, options, now }: StepInputs): Instant {
  const times = [
    ...(shipment.eta ? [shipment.eta.assertedAt] : []),
    ...shipment.exceptions.map(({ reportedAt }) => reportedAt),
    ...options.map(({ expiresAt }) => expiresAt),
  ];
  return times.filter((at) => at <= now).reduce(laterOf, current.openedAt);
}
