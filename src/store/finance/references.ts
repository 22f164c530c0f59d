import { sql } from "kysely";
import type { Booking } from "../../domain/booking/booking.ts";
import { referenceKeysOf } from "../../domain/finance/references.ts";
import type { Database, Transaction } from "../database.ts";
import { rowsInto, type Write } from "../write.ts";

interface Reference {
  key: string;
  booking_id: string;
}

/** A booking's old references are kept, since an invoice may still cite them. */
export function referenceRows(bookings: Booking[]): Write {
  const rows = bookings.flatMap((booking) =>
    referenceKeysOf(booking).map((key) => ({ key, booking_id: booking.id })),
  );
  const insertion = rowsInto("booking_references", rows).statementFor;
  return { rows, statementFor: (json) => `${insertion(json)} on conflict do nothing` };
}

export function bookingsCalled(db: Database, keys: string[]) {
  return db
    .selectFrom("booking_references")
    .innerJoin("bookings", "bookings.id", "booking_id")
    .select(["key", "booking_id as bookingId", "shipment_reference as shipmentReference"])
    .where(sql<boolean>`key = any(${keys})`)
    .orderBy("booking_id")
    .execute();
}

export function newReferences(db: Database, limit: number): Promise<Reference[]> {
  return db
    .selectFrom("booking_references")
    .select(["key", "booking_id"])
    .where("is_new", "=", true)
    .limit(limit)
    .execute();
}

export async function markReferencesTried(tx: Transaction, tried: Reference[]): Promise<void> {
  await sql`
    update booking_references set is_new = false
    where (key, booking_id) in (
      select * from unnest(
        ${tried.map(({ key }) => key)}::text[], ${tried.map(({ booking_id }) => booking_id)}::text[]))
  `.execute(tx);
}

export async function shipmentsBookedIn(db: Database, bookingIds: string[]): Promise<string[]> {
  const rows = await db
    .selectFrom("bookings")
    .select("shipment_reference")
    .where(sql<boolean>`id = any(${bookingIds})`)
    .execute();
  return rows.map(({ shipment_reference }) => shipment_reference);
}

/**
 * Locks a reference until the transaction ends, and returns the other bookings that have had it.
 */
export async function lockReference(
  tx: Transaction,
  key: string,
  ownId: string,
): Promise<Booking[]> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${`reference ${key}`}, 0))`.execute(tx);
  const rows = await tx
    .selectFrom("booking_references")
    .innerJoin("bookings", "bookings.id", "booking_id")
    .select("record")
    .where("key", "=", key)
    .where("booking_id", "<>", ownId)
    .execute();
  return rows.map(({ record }) => record);
}

export async function forgetReferences(tx: Transaction, bookingId: string, keys: string[]) {
  await sql`
    delete from booking_references where booking_id = ${bookingId} and key = any(${keys})
  `.execute(tx);
}
