import { type Instant, plusMs } from "../time.ts";
import type { Booking, Cancellation } from "./booking.ts";
import type { CarrierBooking } from "./connector.ts";
import { isConclusive, type Lookup, settlingMs } from "./dispatch.ts";
import { changeStatus } from "./order.ts";

// An attestation holds until a look-up contradicts it, once the carrier has had time to catch up.

/** Whether this answer may show the books as they were at `since`. */
export function mayLag(lookup: Lookup<unknown>, since: Instant): boolean {
  const { startedAt, declares, clockAheadMs = 0 } = lookup;
  return startedAt <= plusMs(since, settlingMs(declares) + clockAheadMs);
}

/** It is booked on a person's word, and no manager has yet weighed that against the carrier's. */
export function restsOnAttestation({ status, receipt, ruledOn }: Booking): boolean {
  return status === "booked" && receipt?.basis === "attestation" && ruledOn.length === 0;
}

function isOnlyAttested(booking: Booking): boolean {
  return restsOnAttestation(booking) && booking.carrierRecords.length === 0;
}

/** A decline disproves a booking only if there was one attempt. */
export function isDisprovedByDecline(booking: Booking): boolean {
  return isOnlyAttested(booking) && booking.dispatch.attempts === 1;
}

/** The carrier has declined an attested booking, or has been shown not to have it. */
export function disprovesBooking(booking: Booking, lookup: Lookup<CarrierBooking>): boolean {
  const { answer } = lookup;
  if (answer.kind !== "answered" || !isOnlyAttested(booking)) return false;
  const isDeclined = answer.records.some(({ status }) => status === "declined");
  return (isDeclined && isDisprovedByDecline(booking)) || isConclusive(booking, lookup);
}

/** Attested cancellations of what the carrier, given time to catch up, still lists as booked. */
export function disprovedCancellations(booking: Booking, lookup: Lookup<CarrierBooking>) {
  const { answer, declares } = lookup;
  if (answer.kind !== "answered" || declares.settlesWithinSeconds === null) return [];

  const standing = answer.records.filter(({ status }) => status === "booked");
  return booking.cancellations.filter(
    ({ status, isAttested, statusSince, action }) =>
      status === "confirmed" &&
      isAttested &&
      !mayLag(lookup, statusSince) &&
      standing.some(({ bookingReference }) => bookingReference === action.bookingReference),
  );
}

/** Forgets that the booking was gone, so that the carrier's record of it is news again. */
export function undoCancellation(booking: Booking, undone: Cancellation, now: Instant): Booking {
  const isOfAnother = ({ bookingReference }: CarrierBooking) =>
    bookingReference !== undone.action.bookingReference;
  const reopened = {
    ...changeStatus(undone, "not_cancelled", now),
    refund: null,
    isAttested: false,
  };
  return {
    ...booking,
    carrierRecords: booking.carrierRecords.filter(isOfAnother),
    ruledOn: booking.ruledOn.filter(isOfAnother),
    cancellations: booking.cancellations.map((each) => (each.id === undone.id ? reopened : each)),
  };
}
