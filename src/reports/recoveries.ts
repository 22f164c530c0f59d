import { sql } from "kysely";
import { type Booking, carriageOf, promiseMissedBy } from "../domain/booking/booking.ts";
import { activeBookings } from "../domain/booking/records.ts";
import { statusInWords } from "../domain/booking/wording.ts";
import type { Shipment } from "../domain/case/shipment.ts";
import { accountOf, type Invoicing } from "../domain/finance/account.ts";
import { promiseOutcomeOf } from "../domain/finance/punctuality.ts";
import { baseMoney } from "../domain/money.ts";
import type { Instant } from "../domain/time.ts";
import type { Database } from "../store/database.ts";
import { hasWords } from "../store/finance/listing.ts";
import type { FinanceTables } from "../store/finance/tables.ts";
import { type PageRequest, readPage } from "../store/page.ts";
import { everyRow } from "./every-row.ts";
import { type Period, within } from "./period.ts";

export interface RecoveryFilter extends Period {
  invoicing?: Invoicing;
  /** Part of an id, a reference, a carrier or a customer. */
  search?: string;
}

export type Recovery = ReturnType<typeof recoveryOf>;

/** One row for each booking that was not withdrawn, the latest approval first. */
export async function pageOfRecoveries(
  db: Database,
  now: Instant,
  filter: RecoveryFilter & PageRequest,
) {
  const { invoicing, search } = filter;
  let query = db
    .selectFrom("recoveries")
    .select(["cause", "customers"])
    .select([
      sql<number | null>`loss_avoided_minor::float8`.as("loss_avoided_minor"),
      sql<Booking>`(select record from bookings where id = booking_id)`.as("booking"),
      sql<Shipment>`(select shipments.record from bookings
                     join shipments on reference = shipment_reference where id = booking_id)`.as(
        "shipment",
      ),
    ])
    .where(within(filter))
    .where("is_withdrawn", "=", false);
  if (invoicing) query = query.where("invoicing", "=", invoicing);
  if (search) query = query.where(hasWords(search));

  const page = await readPage(db, query, "sort_key", filter);
  return { ...page, items: page.items.map((row) => recoveryOf(row, now)) };
}

export function everyRecovery(db: Database, now: Instant, filter: RecoveryFilter) {
  return everyRow((request) => pageOfRecoveries(db, now, { ...filter, ...request }));
}

interface Row
  extends Pick<FinanceTables["recoveries"], "cause" | "loss_avoided_minor" | "customers"> {
  booking: Booking;
  shipment: Shipment;
}

function recoveryOf(
  { booking, shipment, cause, customers, loss_avoided_minor }: Row,
  now: Instant,
) {
  const { action, authorization, pricing, status } = booking;
  const promise = promiseOutcomeOf(booking, shipment, now);
  const avoidsLoss =
    status === "booked" && promise !== "missed" && !promiseMissedBy(booking, shipment);
  return {
    bookingId: booking.id,
    caseId: booking.caseId,
    shipmentReference: shipment.reference,
    bookingReference: (booking.receipt ?? activeBookings(booking)[0])?.bookingReference ?? null,
    status,
    label: statusInWords(booking).label,
    month: pricing.month,
    approvedAt: authorization.at,
    approver: authorization.proposalId === null ? null : authorization.approver.name,
    cause,
    provider: action.provider,
    mode: action.mode,
    customers: customers.flatMap(({ customer }) => customer ?? []),
    units: carriageOf(booking)?.units ?? 0,
    ...accountOf(booking),
    invoiceNumbers: [...new Set(booking.bills?.map(({ number }) => number))],
    estimatedLossAvoided:
      avoidsLoss && loss_avoided_minor !== null ? baseMoney(loss_avoided_minor, pricing) : null,
    promise,
  };
}
