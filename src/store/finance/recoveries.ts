import { sql } from "kysely";
import { type Booking, promiseMissedBy } from "../../domain/booking/booking.ts";
import { heldOf, invoiceDifferenceOf, spendOf } from "../../domain/booking/spend.ts";
import { isWithdrawn } from "../../domain/booking/withdrawal.ts";
import type { ExceptionKind, Shipment } from "../../domain/case/shipment.ts";
import { invoicingOf } from "../../domain/finance/account.ts";
import { type CustomerShare, customerSharesOf } from "../../domain/finance/attribution.ts";
import { promiseOutcomeOf } from "../../domain/finance/punctuality.ts";
import { groupBy, sum } from "../../domain/lists.ts";
import { storableMinor } from "../../domain/money.ts";
import { nameKey } from "../../domain/names.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database, Transaction } from "../database.ts";
import { rowsInto, type Write } from "../write.ts";
import { newestFirst, wordsOf } from "./listing.ts";

export interface RecoveryToSave {
  booking: Booking;
  shipment: Shipment;
  /** The cause and the loss avoided are written only when a booking is first saved. */
  cause: ExceptionKind;
  lossAvoidedMinor: number | null;
}

const frozenColumns = ["booking_id", "sort_key", "cause", "loss_avoided_minor", "is_stale"];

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
  const customers = byCustomer(customerSharesOf(booking, shipment));
  const outcome = promiseOutcomeOf(booking, shipment, now);
  const references = [id, caseId, shipment.reference, wireReference, receipt?.bookingReference];
  return {
    booking_id: id,
    sort_key: newestFirst(booking.authorization.at, id),
    month: booking.pricing.month,
    cause,
    loss_avoided_minor: lossAvoidedMinor && storableMinor(lossAvoidedMinor),
    provider: action.provider,
    customers,
    spent_minor: spendOf(booking) - heldOf(booking),
    held_minor: heldOf(booking),
    invoicing: invoicingOf(booking),
    difference_minor: invoiceDifferenceOf(booking),
    is_withdrawn: isWithdrawn(booking),
    is_stale: false,
    is_booked: booking.status === "booked",
    is_expected_late: promiseMissedBy(booking, shipment) !== null,
    promise_kept: outcome === "kept" || outcome === "missed" ? outcome === "kept" : null,
    words: wordsOf([...references, action.provider, ...customers.map(({ customer }) => customer)]),
  };
}

/** Lines may spell one customer in several ways. */
function byCustomer(shares: CustomerShare[]): CustomerShare[] {
  return [...groupBy(shares, ({ customer }) => nameKey(customer ?? "")).values()].map((theirs) => ({
    customer: theirs[0]?.customer ?? null,
    spentMinor: sum(theirs.map(({ spentMinor }) => spentMinor)),
    heldMinor: sum(theirs.map(({ heldMinor }) => heldMinor)),
  }));
}

/** Shipments with a booking whose sums were worked out by the rules of an earlier release. */
export async function shipmentsWithStaleSums(db: Database, limit: number): Promise<string[]> {
  const rows = await db
    .selectFrom("recoveries")
    .innerJoin("bookings", "bookings.id", "booking_id")
    .select("shipment_reference")
    .where("is_stale", "=", true)
    .limit(limit)
    .execute();
  return rows.map(({ shipment_reference }) => shipment_reference);
}

/** Copies each booking's spend from its report row to the column that the budget adds up. */
export async function copySpendToBookings(tx: Transaction, ids: string[]): Promise<void> {
  await sql`
    with fresh as (update recoveries set is_stale = false where booking_id = any(${ids}) returning *)
    update bookings set spend_minor = spent_minor + held_minor from fresh where booking_id = id
  `.execute(tx);
}
