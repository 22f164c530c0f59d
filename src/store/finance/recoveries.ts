import type { Booking } from "../../domain/booking/booking.ts";
import { heldOf, invoiceDifferenceOf, spendOf } from "../../domain/booking/spend.ts";
import type { ExceptionKind, Shipment } from "../../domain/case/shipment.ts";
import { invoicingOf } from "../../domain/finance/account.ts";
import { customerSharesOf } from "../../domain/finance/attribution.ts";
import { promiseOutcomeOf } from "../../domain/finance/outcome.ts";
import type { Instant } from "../../domain/time.ts";
import { rowsInto, type Write } from "../write.ts";
import { newestFirst, wordsOf } from "./listing.ts";

export interface RecoveryToSave {
  booking: Booking;
  shipment: Shipment;
  /** These two count only the first time that a booking is saved. */
  cause: ExceptionKind;
  lossAvoidedMinor: number | null;
}

const frozenColumns = ["booking_id", "sort_key", "cause", "loss_avoided_minor"];

export function recoveryRows(recoveries: RecoveryToSave[], now: Instant): Write {
  const rows = recoveries.map((recovery) => rowOf(recovery, now));
  const replacements = Object.keys(rows[0] ?? {})
    .filter((column) => !frozenColumns.includes(column))
    .map((column) => `${column} = excluded.${column}`);
  const insertion = rowsInto("recoveries", rows).statementFor;
  return {
    rows,
    statementFor: (json) =>
      `${insertion(json)} on conflict (booking_id) do update set ${replacements}`,
  };
}

function rowOf({ booking, shipment, cause, lossAvoidedMinor }: RecoveryToSave, now: Instant) {
  const { id, caseId, action, receipt, wireReference } = booking;
  const customers = customerSharesOf(booking, shipment);
  const outcome = promiseOutcomeOf(booking, shipment, now);
  const references = [id, caseId, shipment.reference, wireReference, receipt?.bookingReference];
  return {
    booking_id: id,
    sort_key: newestFirst(booking.authorization.at, id),
    month: booking.pricing.month,
    cause,
    loss_avoided_minor: lossAvoidedMinor,
    provider: action.provider,
    customers,
    spent_minor: spendOf(booking) - heldOf(booking),
    held_minor: heldOf(booking),
    invoicing: invoicingOf(booking),
    difference_minor: invoiceDifferenceOf(booking),
    is_booked: booking.status === "booked",
    promise_kept: outcome === "kept" || outcome === "missed" ? outcome === "kept" : null,
    words: wordsOf([...references, action.provider, ...customers.map(({ customer }) => customer)]),
  };
}
