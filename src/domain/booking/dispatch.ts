import type { Refusal } from "../refusal.ts";
import { type Instant, minuteMs, plusMs, secondMs, soonest } from "../time.ts";
import type { Answer, Reply } from "./connector.ts";
import type { Declaration } from "./declaration.ts";
import { type Doubt, isInFlight, move, nothingSent, type Order, withDispatch } from "./order.ts";

// How any request goes out and what silence means, the same for bookings and cancellations.

/** Long enough to ride out a restart, short enough that absence is soon provable. */
const resendWindowMsMax = 5 * minuteMs;

/** How long after the first attempt a repeat is still sure to be deduplicated. Zero: never. */
export function resendWindowMs(declares: Declaration): number {
  const rememberedMs = (declares.deduplicatesForSeconds - declares.maxClockSkewSeconds) * secondMs;
  const windowMs = Math.min(resendWindowMsMax, rememberedMs - declares.timeoutMs);
  return windowMs > declares.timeoutMs ? windowMs : 0;
}

/** "About to send". Once this is committed, nobody may assume that the carrier has nothing. */
export function markSending<Sent extends Order>(order: Sent, now: Instant): Sent {
  const { action } = order;
  const { declares } = action.connector;
  const limit = plusMs(now, resendWindowMs(declares) || declares.timeoutMs);
  const sendDeadline = soonest([limit, action.kind === "book" ? action.quoteExpiresAt : null]);
  const sent = { attempts: 1, sentAt: now, lastAttemptAt: now, sendDeadline };
  return withDispatch(move(order, "sending", now), sent);
}

/** A resend is counted first, and the order stays unknown. */
export function markResending<Sent extends Order>(order: Sent, now: Instant): Sent {
  return withDispatch(order, { attempts: order.dispatch.attempts + 1, lastAttemptAt: now });
}

export function markRefused<Stopped extends Order>(order: Stopped, why: Refusal, now: Instant) {
  return { ...move(order, "refused", now), refusal: why };
}

export function markUnknown<Lost extends Order>(order: Lost, doubt: Doubt, now: Instant): Lost {
  return { ...move(order, "unknown", now), doubt };
}

export function markAcknowledged<Held extends Order>(order: Held, now: Instant): Held {
  // Only the first acknowledgement counts, so a request that stays pending still escalates.
  if (!isInFlight(order) || order.dispatch.acknowledgedAt) return order;
  return withDispatch(move(order, "acknowledged", now), { acknowledgedAt: now });
}

/** One is the rule and two a mismatch. Each costs a request at every look-up. */
const handlesMax = 5;

export function withHandle<Held extends Order>(order: Held, handle: string | undefined): Held {
  if (handle === undefined) return order;
  const handles = [...new Set([...(order.dispatch.handles ?? []), handle])].slice(0, handlesMax);
  return withDispatch(order, { handles });
}

export function markDeclined<Turned extends Order>(order: Turned, now: Instant): Turned {
  if (!isInFlight(order)) return order;
  if (order.dispatch.attempts === 1) return move(order, "declined", now);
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
      return withDispatch(move(order, "authorized", now), { ...nothingSent, connectionsMissed });
    }
  }
}

export function noteLookup<Asked extends Order>(
  order: Asked,
  answer: Answer<unknown>,
  startedAt: Instant,
): Asked {
  const listed = answer.kind === "answered" && answer.records.length > 0 ? "something" : "nothing";
  const found = answer.kind === "answered" ? listed : "no_answer";
  const lookups = order.dispatch.lookups + 1;
  const asked = withDispatch(order, { lookups, lastLookup: { startedAt, found } });
  if (answer.kind !== "answered") return asked;

  const { remark } = answer;
  const { notifiedAt } = order.dispatch;
  const isNewsFetched = notifiedAt && startedAt >= notifiedAt;
  return withDispatch(asked, {
    ...(remark && { remark }),
    ...(isNewsFetched && { notifiedAt: null }),
  });
}

/** Until this moment a request may still be on its way, or accepted and not yet listed. */
export function settlesAt({ dispatch }: Order, declares: Declaration): Instant | null {
  const settlingSeconds = (declares.settlesWithinSeconds ?? 0) + declares.maxClockSkewSeconds;
  return dispatch.sendDeadline && plusMs(dispatch.sendDeadline, settlingSeconds * secondMs);
}

/** A look-up that began after this, and found nothing, is proof. Null: none ever is. */
export function absenceProvableAfter(order: Order, declares: Declaration): Instant | null {
  const canProve = declares.lookup && declares.settlesWithinSeconds !== null;
  return canProve ? settlesAt(order, declares) : null;
}

export interface Lookup<Record> {
  answer: Answer<Record>;
  startedAt: Instant;
  /** What the connector declares now, which an admin may have corrected since the approval. */
  declares: Declaration;
}

/** The carrier lists nothing live. That settles an order only as a decline, or as proof. */
export function afterNothingLive<Asked extends Order>(
  order: Asked,
  { answer, startedAt, declares }: Lookup<{ status: string }>,
  absent: Asked["status"],
  now: Instant,
): Asked {
  if (answer.kind !== "answered") return order;
  const isDeclined = answer.records.some(({ status }) => status === "declined");
  const heard = isDeclined ? markDeclined(order, now) : order;

  // A carrier that acknowledged a request and now lists nothing contradicts itself: no proof.
  const isConsistent = isDeclined || !order.dispatch.acknowledgedAt;
  const provableAfter = absenceProvableAfter(order, declares);
  const isProof = isConsistent && provableAfter !== null && startedAt > provableAfter;
  return heard.status === "unknown" && isProof ? move(heard, absent, now) : heard;
}
