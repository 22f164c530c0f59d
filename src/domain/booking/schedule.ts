import { compareText } from "../lists.ts";
import {
  dayMs,
  hourMs,
  type Instant,
  minuteMs,
  msBetween,
  plusMs,
  secondMs,
  soonest,
} from "../time.ts";
import type { Booking, Cancellation } from "./booking.ts";
import type { ConnectorCapabilities } from "./capabilities.ts";
import { absenceProvableAfter, resendWindowMs } from "./dispatch.ts";
import { isWithCarrier } from "./order.ts";

/** The next thing to do for a booking or one of its cancellations, and when it falls due. */
export interface Step {
  kind: "send" | "recheck" | "presume_lost" | "stop_waiting" | "look_up" | "resend";
  order: Booking | Cancellation;
  at: Instant;
}

export interface Conditions {
  /** What the connector declares now. */
  declares: ConnectorCapabilities;
  paused: boolean;
  now: Instant;
  /** How far the wall clock has been stepped forward. */
  clockAheadMs?: number;
  /** How much longer this process must watch an order before its absence means anything. */
  unwatchedMs?(order: Step["order"]): number;
}

const attemptsMax = 5;
/** This margin lets a live sender record its own time-out before another server presumes it dead. */
const senderGraceMs = 3 * secondMs;
/** How often an order that waits for a person, or for sending to resume, is checked again. */
const recheckMs = 30 * secondMs;
const firstLookupMs = 500;
/** How long a settled order is still watched for a late arrival or a reversal. */
const watchMs = 7 * dayMs;

/** Each wait is this share of the time spent in the status so far, which makes it a back-off. */
const paces = {
  urgent: { share: 0.5, minMs: secondMs, maxMs: hourMs },
  wary: { share: 0.5, minMs: secondMs, maxMs: 12 * hourMs },
  relaxed: { share: 4, minMs: minuteMs, maxMs: 2 * dayMs },
};

export function nextStep(booking: Booking, conditions: Conditions): Step | null {
  const steps = [booking, ...booking.cancellations].flatMap((order) => stepsOf(order, conditions));
  return steps.sort((a, b) => compareText(a.at, b.at))[0] ?? null;
}

function stepsOf(order: Step["order"], ofBooking: Conditions): Step[] {
  // A person may cancel what a connector booked, and a person cannot be looked up.
  const { type, declares } = order.action.connector;
  const conditions = type === "manual" ? { ...ofBooking, declares } : ofBooking;
  const times = { ...dueTimes(order, conditions), ...newsDue(order, conditions) };
  return Object.entries(times).flatMap(([kind, at]) =>
    at ? [{ kind: kind as Step["kind"], order, at }] : [],
  );
}

type DueTimes = Partial<Record<Step["kind"], Instant | null>>;

function dueTimes(order: Step["order"], conditions: Conditions): DueTimes {
  const { connector } = order.action;
  const { now, clockAheadMs = 0 } = conditions;
  const after = (ms: number) => plusMs(order.statusSince, ms);
  // A wait that began before a forward step is not cut short by it.
  const steppedMs = order.statusSince <= plusMs(now, -clockAheadMs) ? clockAheadMs : 0;

  switch (order.status) {
    case "authorized":
      return connector.type === "manual" || conditions.paused
        ? { recheck: conditions.now }
        : { send: sendDue(order, now) };
    case "sending":
      return { presume_lost: after(connector.declares.timeoutMs + senderGraceMs + steppedMs) };
    case "acknowledged":
      return {
        look_up: lookupDue(order, conditions, paces.urgent),
        stop_waiting: after(connector.declares.confirmsWithinSeconds * secondMs + steppedMs),
      };
    case "unknown":
      return {
        look_up: lookupDue(order, conditions, paces.urgent),
        resend: resendDue(order, conditions),
      };
    case "mismatch":
      return { look_up: lookupDue(order, conditions, paces.wary) };
    case "confirmed":
      return order.refund?.status === "pending"
        ? { look_up: lookupDue(order, conditions, paces.wary) }
        : {};
    case "declined":
    case "not_booked":
    case "not_cancelled":
      return { look_up: whileWatched(order, lookupDue(order, conditions, paces.wary)) };
    case "booked":
    case "cancelled":
      return { look_up: whileWatched(order, lookupDue(order, conditions, paces.relaxed)) };
    case "refused":
      return {};
  }
}

/** A carrier that says it has news is asked at once, and until it answers, whatever the status. */
function newsDue(order: Step["order"], { declares }: Conditions): DueTimes {
  const { notifiedAt, lastLookup } = order.dispatch;
  if (!notifiedAt || !declares.lookup || !isWithCarrier(order)) return {};
  if (!lastLookup || lastLookup.startedAt < notifiedAt) return { look_up: notifiedAt };
  const waitMs = waitAfter(msBetween(notifiedAt, lastLookup.startedAt), paces.urgent);
  return { look_up: plusMs(lastLookup.startedAt, waitMs) };
}

function waitAfter(sinceMs: number, pace: typeof paces.urgent): number {
  return Math.ceil(Math.min(Math.max(sinceMs * pace.share, pace.minMs), pace.maxMs));
}

/** When to look again at an order that is due for a recheck and has passed it. */
export function nextRecheck(now: Instant): Instant {
  return plusMs(now, recheckMs);
}

/** How long until the next try with an order that has been held back since then. */
export function nextTryMs(heldSince: Instant, now: Instant): number {
  return Math.min(waitAfter(msBetween(heldSince, now), paces.urgent), recheckMs);
}

function sendDue({ statusSince, dispatch }: Step["order"], now: Instant): Instant {
  // An approval that lies in the future was given before the clock was stepped back.
  if (statusSince > now) return now;
  return plusMs(statusSince, reconnectDelayMs(dispatch.connectionsMissed));
}

function reconnectDelayMs(connectionsMissed: number): number {
  return connectionsMissed === 0 ? 0 : Math.min(2 ** (connectionsMissed - 1) * secondMs, minuteMs);
}

function lookupDue(order: Step["order"], conditions: Conditions, pace: typeof paces.urgent) {
  const { declares, now, clockAheadMs = 0 } = conditions;
  if (!declares.lookup || !isWithCarrier(order)) return null;

  const lastAt = order.dispatch.lastLookup?.startedAt ?? "";
  const sinceMs = lastAt > order.statusSince ? msBetween(order.statusSince, lastAt) : 0;
  const isFirst = order.dispatch.lookups === 0 && pace === paces.urgent;
  // Time that the clock jumped over was not spent waiting, so it must not lengthen the next wait.
  const skippedMs = Math.max(0, clockAheadMs - (order.dispatch.clockAheadMs ?? 0));
  const due = plusMs(
    order.statusSince,
    isFirst ? firstLookupMs : sinceMs + waitAfter(sinceMs - skippedMs, pace),
  );

  // One look-up is made as soon as it can be conclusive, wherever the back-off has got to.
  const provableAfter = absenceProvableAfter(order, declares);
  if (provableAfter === null) return due;
  if (lastAt > provableAfter && !order.dispatch.lastLookup?.isEarly) return due;
  const unwatchedMs = conditions.unwatchedMs?.(order) ?? 0;
  const measured = plusMs(now, unwatchedMs);
  const isWatchedLast = unwatchedMs > 0 && measured > provableAfter;
  return soonest([due, isWatchedLast ? measured : plusMs(provableAfter, 1)]);
}

function whileWatched(order: Step["order"], due: Instant | null): Instant | null {
  // A carrier can take a booking back until the goods have moved, which by sea is weeks away.
  const eta = order.status === "booked" && order.action.kind === "book" ? order.action.eta : null;
  const isUnderWay = due !== null && eta !== null && due.slice(0, 10) <= eta;
  return due && (isUnderWay || due <= plusMs(order.statusSince, watchMs)) ? due : null;
}

function resendDue({ dispatch, action }: Step["order"], conditions: Conditions): Instant | null {
  const { declares } = action.connector;
  const { attempts, lastAttemptAt, lastLookup, sendDeadline } = dispatch;
  if (resendWindowMs(declares) === 0 || conditions.paused || !lastAttemptAt) return null;
  if (attempts >= attemptsMax || dispatch.resendBarred || dispatch.acknowledgedAt) return null;

  // Ask first: where the carrier can be asked, only an empty answer leads to a resend.
  const isStillMissing = lastLookup?.found === "nothing" && lastLookup.startedAt >= lastAttemptAt;
  if (declares.lookup && !isStillMissing) return null;

  // The first attempt has ended, or it would not be unknown. A resend may still be running.
  const waitMs = attempts === 1 ? secondMs : declares.timeoutMs + 2 ** attempts * secondMs;
  const due = plusMs(lastAttemptAt, waitMs);
  return sendDeadline && due < sendDeadline && conditions.now < sendDeadline ? due : null;
}
