import type { CancelAction } from "../decision/action.ts";
import type { Policy } from "../decision/policy.ts";
import { actionChange } from "../decision/validator.ts";
import { upsert } from "../lists.ts";
import { cancellationMessage } from "../mail/wording.ts";
import { conflict, type Refusal } from "../refusal.ts";
import type { Instant } from "../time.ts";
import { type Booking, type Cancellation, unsettledCancellation } from "./booking.ts";
import type { ConnectorProfile } from "./capabilities.ts";
import type { CarrierCancellation, Confirmation, Refund, Reply } from "./connector.ts";
import { isSameReference } from "./correction.ts";
import {
  afterInconclusive,
  afterNothingLive,
  type Lookup,
  markAcknowledged,
  noteLookup,
} from "./dispatch.ts";
import { changeStatus } from "./order.ts";
import { discrepancyIn, markMismatch } from "./reconcile.ts";
import { activeBookings, liveRecords, mergeRecords } from "./records.ts";

export interface CancelContext {
  booking: Booking;
  policy: Policy;
  connector: ConnectorProfile;
}

export function cancelAction(target: Confirmation, context: CancelContext): CancelAction {
  const { booking, policy, connector } = context;
  const action: CancelAction = {
    kind: "cancel",
    caseId: booking.caseId,
    bookingId: booking.id,
    ordinal: booking.cancellations.length + 1,
    provider: booking.action.provider,
    connector,
    bookingReference: target.bookingReference,
    cost: target.cost,
    policyVersion: policy.version,
  };
  const { message: order } = booking.action;
  return order ? { ...action, message: cancellationMessage(action, order) } : action;
}

export function cancellableRefusal(booking: Booking): Refusal | null {
  if (booking.status !== "booked" && booking.status !== "mismatch") {
    const message = `Only a booking that is known to exist can be cancelled. This one is ${booking.status}.`;
    return conflict("booking_not_cancellable", message);
  }
  return unsettledCancellationRefusal(booking);
}

export function unsettledCancellationRefusal(booking: Booking): Refusal | null {
  if (!unsettledCancellation(booking)) return null;
  return conflict("earlier_booking_unresolved", "A cancellation of this booking is not settled.");
}

/** Keeping what was cancelled at our own request would resolve the case with nothing on its way. */
export function cancelledRefusal({ cancellations }: Booking, reference: string): Refusal | null {
  const isCancelled = cancellations.some(
    ({ status, action }) =>
      status === "confirmed" && isSameReference(action.bookingReference, reference),
  );
  if (!isCancelled) return null;
  const message = `The carrier has confirmed that ${reference} is cancelled, so it cannot be kept.`;
  return conflict("booking_cancelled", message, "bookingReference");
}

/** The validator for cancellations. It rests on no term of the policy, so a new one changes nothing. */
export function validateCancel(action: CancelAction, context: CancelContext): Refusal | null {
  const target = activeBookings(context.booking).find(
    ({ bookingReference }) => bookingReference === action.bookingReference,
  );
  return (
    cancellableRefusal(context.booking) ??
    (target
      ? actionChange(action, cancelAction(target, context))
      : conflict("nothing_to_cancel", `The carrier no longer holds ${action.bookingReference}.`))
  );
}

export function afterCancelReply(cancellation: Cancellation, reply: Reply<Refund>, now: Instant) {
  return reply.kind === "done"
    ? confirm(cancellation, reply.effect, now)
    : afterInconclusive(cancellation, reply, now);
}

export function afterCancelLookup(
  cancellation: Cancellation,
  lookup: Lookup<CarrierCancellation>,
  now: Instant,
): Cancellation {
  const asked = noteLookup(cancellation, lookup);
  const records = lookup.answer.kind === "answered" ? lookup.answer.records : [];

  const done = records.find((record) => record.status === "cancelled");
  if (done) return confirm(asked, done.refund, now);
  if (records.some(({ status }) => status === "pending")) return markAcknowledged(asked, now);
  return afterNothingLive(asked, lookup, "not_cancelled", now);
}

/** On a person's word. The refund is another fact, and is still awaited. */
export function attestCancelled(cancellation: Cancellation, now: Instant): Cancellation {
  return { ...confirm(cancellation, { status: "pending", amount: null }, now), isAttested: true };
}

function confirm(cancellation: Cancellation, refund: Refund, now: Instant): Cancellation {
  // A lagging answer never takes back a refund that has been settled.
  const isSettled = cancellation.refund !== null && cancellation.refund.status !== "pending";
  const confirmed = { ...changeStatus(cancellation, "confirmed", now), isAttested: false };
  return isSettled ? confirmed : { ...confirmed, refund };
}

/** The booking with its cancellation brought up to date, and with what follows from that. */
export function withCancellation(booking: Booking, changed: Cancellation, now: Instant): Booking {
  const wasConfirmed = booking.cancellations.some(
    ({ id, status }) => id === changed.id && status === "confirmed",
  );
  const updated = { ...booking, cancellations: upsert(booking.cancellations, changed) };
  if (wasConfirmed) return updated;
  if (changed.status !== "confirmed") {
    // While this was in flight it accounted for a cancelled booking. Now that may be a reversal.
    const cause = discrepancyIn(updated);
    return cause ? markMismatch(updated, cause, now) : updated;
  }

  const { bookingReference, cost } = changed.action;
  const gone = { status: "cancelled" as const, bookingReference, cost };
  const after = { ...updated, carrierRecords: mergeRecords(booking.carrierRecords, [gone]) };
  if (after.status !== "booked") return after;

  // Where another booking stands under the same reference, a manager restates what is kept.
  const isAllGone = liveRecords(after).length === 0 && activeBookings(after).length === 0;
  return isAllGone
    ? changeStatus(after, "cancelled", now)
    : markMismatch(after, "two_bookings", now);
}
