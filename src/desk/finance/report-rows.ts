import type { Booking } from "../../domain/booking/booking.ts";
import { isInFlight } from "../../domain/booking/order.ts";
import type { Change, ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { causeOf } from "../../domain/finance/attribution.ts";
import type { Instant } from "../../domain/time.ts";
import { promiseRows } from "../../store/finance/promises.ts";
import { type RecoveryToSave, recoveryRows } from "../../store/finance/recoveries.ts";
import { referenceRows } from "../../store/finance/references.ts";
import type { Write } from "../../store/write.ts";

/** The writes that keep the reports' tables in step with these changes and their records. */
export function reportRows(records: ShipmentRecord[], changes: Change[], now: Instant): Write[] {
  const references = new Set(changes.map(({ shipment }) => shipment?.reference));
  const bookingIds = new Set(changes.map(({ booking }) => booking?.id));
  const latest = [
    ...new Map(records.map((record) => [record.shipment.reference, record])).values(),
  ];

  const withNewPromises = latest.filter(
    ({ shipment, bookings }) =>
      references.has(shipment.reference) ||
      bookings.some((booking) => bookingIds.has(booking.id) && mayChangeCarrier(booking)),
  );
  const recoveries = latest.flatMap((record) =>
    record.bookings
      .filter(({ id }) => bookingIds.has(id) || references.has(record.shipment.reference))
      .map((booking) => recoveryIn(record, booking, changes)),
  );
  const changed = recoveries.map(({ booking }) => booking).filter(({ id }) => bookingIds.has(id));

  return [...promiseRows(withNewPromises), recoveryRows(recoveries, now), referenceRows(changed)];
}

/** A line counts for the carrier of a booking that is booked, or stops counting once it is not. */
function mayChangeCarrier(booking: Booking): boolean {
  return booking.status !== "authorized" && !isInFlight(booking);
}

/** A booking is first written with its approval, whose card says why it was bought. */
function recoveryIn(
  { shipment, cases }: ShipmentRecord,
  booking: Booking,
  changes: Change[],
): RecoveryToSave {
  const { authorization, action, caseId } = booking;
  const approval = changes.find(({ proposal }) => proposal?.id === authorization.proposalId);
  const grounds = approval?.proposal?.grounds;
  const risk = grounds?.risk ?? cases.find(({ id }) => id === caseId)?.risk;
  const option = grounds?.assessment.options.find(({ id }) => id === action.optionId);
  const lossAvoidedMinor = option?.lossAvoided?.minor ?? null;
  return { booking, shipment, cause: risk ? causeOf(risk) : "delay", lossAvoidedMinor };
}
