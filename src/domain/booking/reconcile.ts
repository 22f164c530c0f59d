import { isSame } from "../canonical.ts";
import type { Instant } from "../time.ts";
import {
  type Booking,
  type MismatchCause,
  type Observation,
  receiptFor,
  type Variance,
} from "./booking.ts";
import type { CarrierBooking, Confirmation, Reply } from "./connector.ts";
import {
  afterInconclusive,
  afterNothingLive,
  type Lookup,
  markAcknowledged,
  noteLookup,
  withHandle,
} from "./dispatch.ts";
import { changeStatus, isInFlight } from "./order.ts";
import {
  disprovedCancellations,
  disprovesBooking,
  isDisprovedByDecline,
  mayLag,
  restsOnAttestation,
  undoCancellation,
} from "./overruling.ts";
import { foreignCharges, liveRecords, mergeRecords, reversedRecords } from "./records.ts";
import { isWhollyWithinTolerance } from "./spend.ts";

// Applies a carrier's replies and look-up answers to a booking. They may come in any status.

export function afterReply(booking: Booking, reply: Reply<Confirmation>, now: Instant): Booking {
  if (reply.kind === "done") {
    const observed: Observation = { basis: "reply", raw: reply.raw, observedAt: now };
    return reconcile(
      mergeCarrierRecords(booking, [{ status: "booked", ...reply.effect }]),
      observed,
    );
  }
  if (reply.kind === "acknowledged" && booking.status === "not_booked") {
    return markMismatch(withHandle(booking, reply.handle), "late_arrival", now);
  }
  if (reply.kind === "declined" && isDisprovedByDecline(booking)) {
    return markMismatch(booking, "not_held", now);
  }
  return afterInconclusive(booking, reply, now);
}

export function afterLookup(booking: Booking, lookup: Lookup<CarrierBooking>, now: Instant) {
  const { answer } = lookup;
  const asked = noteLookup(booking, lookup);
  if (answer.kind === "no_answer" || predatesDecline(booking, answer.records, lookup)) return asked;

  const corrected = disprovedCancellations(asked, lookup).reduce(
    (each, cancellation) => undoCancellation(each, cancellation, now),
    asked,
  );
  const observed: Observation = { basis: "lookup", raw: answer.raw, observedAt: now };
  const reconciled = reconcile(mergeCarrierRecords(corrected, answer.records), observed);
  if (liveRecords(reconciled).length > 0) return reconciled;
  if (disprovesBooking(reconciled, lookup)) return markMismatch(reconciled, "not_held", now);
  return afterNothingLive(reconciled, lookup, "not_booked", now);
}

/** The request that was declined, shown as it stood before. If it is ever booked, that is news. */
function predatesDecline(booking: Booking, listed: CarrierBooking[], lookup: Lookup<unknown>) {
  const isLonePending = listed.length === 1 && listed[0]?.status === "pending";
  const mayBeOld = mayLag(lookup, booking.statusSince);
  return booking.status === "declined" && isLonePending && mayBeOld;
}

function mergeCarrierRecords(booking: Booking, listed: CarrierBooking[]): Booking {
  return { ...booking, carrierRecords: mergeRecords(booking.carrierRecords, listed) };
}

function reconcile(booking: Booking, observed: Observation): Booking {
  const now = observed.observedAt;
  const cause = discrepancyIn(booking);
  if (cause) return markMismatch(booking, cause, now);

  const [record] = liveRecords(booking);
  if (!record || !isInFlight(booking)) return booking;
  if (record.status !== "booked") return markAcknowledged(booking, now);
  const reason = "The carrier charged it in another currency.";
  const extras = foreignCharges(record).map(
    (amount): Variance => ({ kind: "charge", amount, reason, at: now }),
  );
  return {
    ...changeStatus(booking, "booked", now),
    receipt: receiptFor(booking, record, observed),
    variances: [...booking.variances, ...extras],
  };
}

/** How the carrier's books contradict ours, if they do. */
export function discrepancyIn(booking: Booking): MismatchCause | null {
  const isNews = (record: CarrierBooking) => !booking.ruledOn.some((old) => isSame(old, record));
  const live = liveRecords(booking);
  const [news] = live.filter(isNews);

  if (booking.status === "mismatch") return null;
  if (!isInFlight(booking) && booking.status !== "booked") return news ? "late_arrival" : null;
  if (reversedRecords(booking).some(isNews)) return "reversal";
  if (news && live.length > 1) return "two_bookings";
  if (news?.status !== "booked") return null;

  const { receipt } = booking;
  const isAsOrdered = !news.isOtherQuote && !news.isOtherEquipment;
  const isAsApproved = isAsOrdered && isWhollyWithinTolerance(news, booking);
  if (!receipt) return isAsApproved ? null : "other_terms";
  if (news.bookingReference !== receipt.bookingReference) return "other_terms";
  // Once the carrier has confirmed a price, a later one is a variance for finance.
  return restsOnAttestation(booking) && !isSame(news.cost, receipt.cost) ? "other_terms" : null;
}

export function markMismatch(booking: Booking, cause: MismatchCause, now: Instant): Booking {
  return { ...changeStatus(booking, "mismatch", now), mismatch: cause };
}
