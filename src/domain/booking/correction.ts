import { isSame } from "../canonical.ts";
import type { Decision } from "../decision/proposal.ts";
import { referenceKey } from "../finance/references.ts";
import { formatMoney } from "../money.ts";
import { isSameCarrier } from "../names.ts";
import { conflict, invalid, type Refusal } from "../refusal.ts";
import { untrusted } from "../text.ts";
import { type Booking, receiptFor, unsettledCancellation } from "./booking.ts";
import { reachesPerson } from "./capabilities.ts";
import type { CarrierBooking, Confirmation } from "./connector.ts";
import { changeStatus } from "./order.ts";
import { activeBookings, recordMatchingReceipt } from "./records.ts";
import { isWithinTolerance } from "./spend.ts";

// A reference or a price that a person typed can be typed again. A carrier's own words cannot.

export type Terms = Pick<Confirmation, "bookingReference" | "cost">;

/** No carrier's system has answered for this booking, so a person typed all of its records. */
function isByHand({ action, authorization, dispatch, foundAt }: Booking): boolean {
  if (foundAt) return false;
  if (dispatch.attempts === 0) return authorization.proposalId === null;
  return reachesPerson(action.connector);
}

/** What a person said that the carrier holds, while that can be corrected. */
export function typedTermsOf(booking: Booking): Terms | null {
  const { status, receipt } = booking;
  if (status === "booked") return receipt?.basis === "attestation" ? receipt : null;
  const [only, ...others] = activeBookings(booking);
  return status === "mismatch" && isByHand(booking) && only && others.length === 0 ? only : null;
}

export function correctableRefusal(booking: Booking): Refusal | null {
  const refused = (message: string) => conflict("not_correctable", message);
  if (unsettledCancellation(booking)) return refused("A cancellation of it is not settled yet.");
  if (typedTermsOf(booking)) return null;
  if (booking.status === "booked") {
    return refused("The carrier itself gave these terms. Record a later charge or credit instead.");
  }
  return refused(`It is ${booking.status.replace("_", " ")}, with no typed terms to correct.`);
}

function isListedByCarrier(booking: Booking): boolean {
  return !isByHand(booking) && booking.carrierRecords.length > 0;
}

export function correctionRefusal(booking: Booking, was: Terms, said: Terms): Refusal | null {
  if (said.bookingReference === was.bookingReference) {
    const message = "That is the reference and the price that it has. Change one of them.";
    return isSame(said.cost, was.cost) ? invalid("nothing_to_correct", message) : null;
  }
  if (!isListedByCarrier(booking) || !recordMatchingReceipt(booking)) return null;
  const message = `The carrier itself lists it as ${was.bookingReference}.`;
  return conflict("not_correctable", message, "bookingReference");
}

/** Whether keeping the booking at this price is a decision that its approval did not make. */
export function needsRuling(booking: Booking, was: Terms, said: Terms): boolean {
  if (booking.status !== "booked" || isSame(said.cost, was.cost)) return false;
  return booking.ruledOn.length > 0 || !isWithinTolerance(said.cost, booking);
}

/** Other terms in a ruling replace those that were typed, or they would stand as a second booking. */
export function asRuled(booking: Booking, kept: Terms | null): Booking {
  return kept && typedTermsOf(booking) ? withRecordsAs(booking, kept) : booking;
}

function withRecordsAs(booking: Booking, { bookingReference, cost }: Terms): Booking {
  const only = booking.carrierRecords.filter(({ status }) => status === "booked").length === 1;
  const restate = (record: CarrierBooking): CarrierBooking =>
    record.status === "booked" && only ? { ...record, bookingReference, cost } : record;
  const { carrierRecords, ruledOn } = booking;
  return { ...booking, carrierRecords: carrierRecords.map(restate), ruledOn: ruledOn.map(restate) };
}

/** A mismatch that was only a typing mistake becomes booked. Any other still waits for a manager. */
export function corrected(booking: Booking, was: Terms, said: Terms, decided: Decision): Booking {
  const restated = isListedByCarrier(booking) ? booking : withRecordsAs(booking, said);
  const isAsApproved =
    booking.mismatch === "other_terms" &&
    booking.authorization.proposalId !== null &&
    isWithinTolerance(said.cost, booking);
  if (booking.status === "mismatch" && !isAsApproved) return restated;

  const { bookingReference, cost } = was;
  const corrections = [
    ...(booking.receipt?.corrections ?? []),
    { ...decided, bookingReference, cost },
  ];
  const raw = untrusted(decided.reason ?? "");
  const receipt = receiptFor(restated, said, { basis: "attestation", raw, observedAt: decided.at });
  const eta = booking.receipt?.eta;
  return {
    ...changeStatus(restated, "booked", decided.at),
    mismatch: null,
    receipt: { ...receipt, ...(eta && { eta }), corrections },
  };
}

/** "the reference from AB-1 to AB-7, and the price from USD 420.00 to USD 4,200.00". */
export function describeCorrection(was: Terms, said: Terms): string {
  const changes = [
    was.bookingReference !== said.bookingReference &&
      `the reference from ${was.bookingReference} to ${said.bookingReference}`,
    !isSame(was.cost, said.cost) &&
      `the price from ${formatMoney(was.cost)} to ${formatMoney(said.cost)}`,
  ];
  return changes.filter(Boolean).join(", and ");
}

/** Whether the booking stands under this reference, however it is spaced or spelled. */
export function standsAs(booking: Booking, reference: string): boolean {
  if (booking.status !== "booked" && booking.status !== "mismatch") return false;
  return activeBookings(booking).some((each) => isSameReference(each.bookingReference, reference));
}

export function isSameReference(one: string, other: string): boolean {
  return (referenceKey(one) || one) === (referenceKey(other) || other);
}

/** One reference on two bookings would pay one invoice twice. Two carriers may share a number. */
export function takenReferenceRefusal(
  reference: string,
  booking: Booking,
  others: Booking[],
): Refusal | null {
  const holder = others.find(
    (other) =>
      standsAs(other, reference) && isSameCarrier(other.action.provider, booking.action.provider),
  );
  if (!holder) return null;
  const message =
    `${reference} is already the reference of ${holder.id}, on shipment ` +
    `${holder.action.shipmentReference}. Check it, or correct that booking first.`;
  return conflict("reference_taken", message, "bookingReference");
}
