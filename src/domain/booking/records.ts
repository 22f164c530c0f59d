import type { Money } from "../money.ts";
import { type Booking, unsettledCancellation } from "./booking.ts";
import type { CarrierBooking, Confirmation } from "./connector.ts";
import { isInFlight } from "./order.ts";

// What the carrier is known to hold. Answers lag and overtake each other, so knowledge only grows:
// a booking once seen is never forgotten, and a cancelled one never comes back.

export function mergeRecords(known: CarrierBooking[], listed: CarrierBooking[]): CarrierBooking[] {
  const effects = new Map(known.filter(isEffect).map((each) => [each.bookingReference, each]));
  const listedReferences = new Set(listed.map(({ bookingReference }) => bookingReference));
  const unlisted = [...effects.keys()].filter((reference) => !listedReferences.has(reference));

  for (const record of listed) {
    const before = effects.get(record.bookingReference);
    if (before?.status === "cancelled") continue;
    if (isEffect(record)) effects.set(record.bookingReference, record);
    // A decline after a confirmation takes the booking back.
    else if (before && record.status === "declined") {
      effects.set(record.bookingReference, { ...before, status: "cancelled" });
    }
  }

  // A lagging answer shows as pending what we already know to be booked.
  const pending = listed
    .filter(({ status }) => status === "pending")
    .filter(({ bookingReference }) => !bookingReference || !effects.has(bookingReference))
    .slice(unlisted.length);
  return [...effects.values(), ...pending];
}

function isEffect({ status }: CarrierBooking): boolean {
  return status === "booked" || status === "cancelled";
}

/** Records that are, or may yet become, a booking that we pay for. */
export function liveRecords({ carrierRecords }: Booking): CarrierBooking[] {
  return carrierRecords.filter(({ status }) => status === "booked" || status === "pending");
}

/** What can be cancelled: every booking that the carrier or a manager says exists. */
export function activeBookings(booking: Booking): Confirmation[] {
  const { carrierRecords, receipt } = booking;
  const listed = carrierRecords.filter((record) => record.status === "booked");
  return receipt && !recordMatchingReceipt(booking) ? [...listed, receipt] : listed;
}

/** The carrier's record under the receipt's reference, or null if it has listed none. */
export function recordMatchingReceipt({ receipt, carrierRecords }: Booking): Booking["receipt"] {
  const isListed = carrierRecords.some(
    ({ bookingReference }) => bookingReference === receipt?.bookingReference,
  );
  return isListed ? receipt : null;
}

/** A label is offered only while its booking stands, and nobody is cancelling it. */
export function labelledIn(booking: Booking): Confirmation | undefined {
  const isHeld = booking.status === "booked" || booking.status === "mismatch";
  if (!isHeld || unsettledCancellation(booking)) return undefined;
  return activeBookings(booking).find(({ hasLabel }) => hasLabel);
}

/** Bookings that the carrier cancelled without our asking. */
export function reversedRecords(booking: Booking): CarrierBooking[] {
  const askedFor = booking.cancellations
    .filter((cancellation) => isInFlight(cancellation) || cancellation.status === "confirmed")
    .map(({ action }): string | null => action.bookingReference);
  return booking.carrierRecords.filter(
    ({ status, bookingReference }) =>
      status === "cancelled" && !askedFor.includes(bookingReference),
  );
}

/** What a carrier charges beyond its `cost`, which holds only the charges in one currency. */
export function foreignCharges({ cost, charges = [] }: Confirmation): Money[] {
  const amounts = charges.map(({ amount }) => amount);
  return amounts.filter(({ currency, minor }) => currency !== cost.currency && minor > 0);
}
