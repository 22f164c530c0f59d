import type { Refusal } from "../refusal.ts";
import { type Instant, minuteMs, msBetween, plusMs, secondMs, soonest } from "../time.ts";
import type { ConnectorCapabilities } from "./capabilities.ts";
import type { Answer, Reply } from "./connector.ts";
import {
  changeStatus,
  isInFlight,
  nothingSent,
  type Order,
  type UnknownCause,
  withDispatch,
} from "./order.ts";

// How any request goes out and what silence means, the same for bookings and cancellations.

/** Long enough to ride out a restart, short enough that absence is soon provable. */
const resendWindowMsMax = 5 * minuteMs;

/** How long after the first attempt a repeat is still sure to be deduplicated. Zero: never. */
export function resendWindowMs(declares: ConnectorCapabilities): number {
  const rememberedMs = (declares.deduplicatesForSeconds - declares.maxClockSkewSeconds) * secondMs;
  const windowMs = Math.min(resendWindowMsMax, rememberedMs - declares.timeoutMs);
  return windowMs > declares.timeoutMs ? windowMs : 0;
}

export function sendWindowMs({ action }: Order): number {
  const { declares } = action.connector;
  return resendWindowMs(declares) || declares.timeoutMs;
}

/**
 * "About to send". Once this is committed, nobody may assume that the carrier has nothing. After a
 * clock step the deadline goes by the later of the two times, since either may be the carrier's.
 */
export function markSending<Sent extends Order>(order: Sent, now: Instant, clockStepMs = 0): Sent {
  const { action } = order;
  const limit = plusMs(now, Math.max(0, -clockStepMs) + sendWindowMs(order));
  const sendDeadline = soonest([limit, action.kind === "book" ? action.quoteExpiresAt : null]);
  const sent = { attempts: 1, sentAt: now, lastAttemptAt: now, sendDeadline };
  const ahead = (clockStepMs > 0 || order.dispatch.clockAheadMs) && {
    clockAheadMs: Math.max(0, clockStepMs),
  };
  const released = order.dispatch.hold && { hold: null };
  return withDispatch(changeStatus(order, "sending", now), { ...sent, ...ahead, ...released });
}

/** A resend is counted first, and the order stays unknown. */
export function markResending<Sent extends Order>(order: Sent, now: Instant): Sent {
  return withDispatch(order, { attempts: order.dispatch.attempts + 1, lastAttemptAt: now });
}

export function markRefused<Stopped extends Order>(order: Stopped, why: Refusal, now: Instant) {
  return { ...changeStatus(order, "refused", now), refusal: why };
}

export function markUnknown<Lost extends Order>(
  order: Lost,
  doubt: UnknownCause,
  now: Instant,
): Lost {
  return { ...changeStatus(order, "unknown", now), doubt };
}

/**
 * An approved order may have gone out unknown to us, at any time up to now. So it is treated as if
 * it went out now: asked after, never sent, and absent only once that deadline has passed.
 */
export function markPresumedSent<Approved extends Order>(
  order: Approved,
  doubt: UnknownCause,
  now: Instant,
): Approved {
  const unknown = markUnknown(markSending(order, now), doubt, now);
  return withDispatch(unknown, { sentAt: null, lastAttemptAt: null, resendBarred: true });
}

export function markAcknowledged<Held extends Order>(order: Held, now: Instant): Held {
  // Only the first acknowledgement counts, so a request that stays pending still escalates.
  if (!isInFlight(order) || order.dispatch.acknowledgedAt) return order;
  return withDispatch(changeStatus(order, "acknowledged", now), { acknowledgedAt: now });
}

/** An order should have one or two handles. The number is limited, since each costs a request at every look-up. */
const handlesMax = 5;

export function withHandle<Held extends Order>(order: Held, handle: string | undefined): Held {
  if (handle === undefined) return order;
  const handles = [...new Set([...(order.dispatch.handles ?? []), handle])].slice(0, handlesMax);
  return withDispatch(order, { handles });
}

export function markDeclined<Turned extends Order>(order: Turned, now: Instant): Turned {
  if (!isInFlight(order)) return order;
  if (order.dispatch.attempts === 1) return changeStatus(order, "declined", now);
  // The refusal of one attempt says nothing about another, which may still be on its way.
  return withDispatch(markUnknown(order, "conflicting_answers", now), { resendBarred: true });
}

/** Any reply that does not report the effect. A late one finds the order settled, and leaves it. */
export function afterInconclusive<Asked extends Order>(
  order: Asked,
  reply: Exclude<Reply<unknown>, { kind: "done" }>,
  now: Instant,
): Asked {
  switch (reply.kind) {
    case "acknowledged":
      return markAcknowledged(withHandle(order, reply.handle), now);
    case "declined":
      return markDeclined(order, now);
    case "unknown":
      return order.status === "sending" ? markUnknown(order, reply.cause, now) : order;
    case "not_sent": {
      if (order.status !== "sending" || order.dispatch.attempts !== 1) return order;
      const connectionsMissed = order.dispatch.connectionsMissed + 1;
      return withDispatch(changeStatus(order, "authorized", now), {
        ...nothingSent,
        connectionsMissed,
      });
    }
  }
}

export function noteLookup<Asked extends Order>(
  order: Asked,
  { answer, startedAt, isEarly }: Lookup<unknown>,
): Asked {
  const listed = answer.kind === "answered" && answer.records.length > 0 ? "something" : "nothing";
  const found = answer.kind === "answered" ? listed : "no_answer";
  const lookups = order.dispatch.lookups + 1;
  const lastLookup = { startedAt, found, ...(isEarly && { isEarly }) } as const;
  const asked = withDispatch(order, { lookups, lastLookup });
  if (answer.kind !== "answered") return asked;

  const { remark } = answer;
  const { notifiedAt } = order.dispatch;
  const isNewsFetched = notifiedAt && startedAt >= notifiedAt;
  return withDispatch(asked, {
    ...(remark && { remark }),
    ...(isNewsFetched && { notifiedAt: null }),
  });
}

export function settlingMs(declares: ConnectorCapabilities): number {
  return ((declares.settlesWithinSeconds ?? 0) + declares.maxClockSkewSeconds) * secondMs;
}

/** Until this moment a request may still be on its way, or accepted and not yet listed. */
export function settlesAt({ dispatch }: Order, declares: ConnectorCapabilities): Instant | null {
  return dispatch.sendDeadline && plusMs(dispatch.sendDeadline, settlingMs(declares));
}

/** The same wait as a length of time, from the sending, for a clock that cannot be stepped. */
export function settlingSpanMs(order: Order, declares: ConnectorCapabilities): number {
  const { sentAt, sendDeadline, clockAheadMs = 0 } = order.dispatch;
  const openMs = sentAt && sendDeadline ? msBetween(sentAt, sendDeadline) : sendWindowMs(order);
  return openMs + clockAheadMs + settlingMs(declares);
}

/** A look-up that began after this, and found nothing, is proof. Null: none ever is. */
export function absenceProvableAfter(
  order: Order,
  declares: ConnectorCapabilities,
): Instant | null {
  const canProve = declares.lookup && declares.settlesWithinSeconds !== null;
  return canProve ? settlesAt(order, declares) : null;
}

export interface Lookup<Record> {
  answer: Answer<Record>;
  startedAt: Instant;
  /** What the connector declares now, which an admin may have corrected since the approval. */
  declares: ConnectorCapabilities;
  /** Whatever the wall clock says, the asker has not seen the order's settling time pass. */
  isEarly?: boolean;
  /** How far the wall clock had been stepped forward when it gave `startedAt`. */
  clockAheadMs?: number;
}

/** Whether this look-up began late enough for an empty answer to be proof. */
export function isConclusive(order: Order, lookup: Lookup<unknown>): boolean {
  const provableAfter = absenceProvableAfter(order, lookup.declares);
  return provableAfter !== null && lookup.startedAt > provableAfter && !lookup.isEarly;
}

/** The carrier lists nothing live. That settles an order only as a decline, or as proof. */
export function afterNothingLive<Asked extends Order>(
  order: Asked,
  lookup: Lookup<{ status: string }>,
  absent: Asked["status"],
  now: Instant,
): Asked {
  const { answer } = lookup;
  if (answer.kind !== "answered") return order;
  const isDeclined = answer.records.some(({ status }) => status === "declined");
  const heard = isDeclined ? markDeclined(order, now) : order;

  // A carrier that acknowledged a request and now lists nothing contradicts itself: no proof.
  const isConsistent = isDeclined || !order.dispatch.acknowledgedAt;
  const isProof = isConsistent && isConclusive(order, lookup);
  return heard.status === "unknown" && isProof ? changeStatus(heard, absent, now) : heard;
}
