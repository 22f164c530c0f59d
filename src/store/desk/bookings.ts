import { sql } from "kysely";
import { type Booking, isUnsettled } from "../../domain/booking/booking.ts";
import { spendOf } from "../../domain/booking/spend.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database, Transaction } from "../database.ts";
import { rowsInto, type Write } from "../write.ts";

export function bookingRows(
  bookings: Booking[],
  dueAt: (booking: Booking) => Instant | null,
): Write {
  const rows = bookings.map((record) => ({
    record,
    spend_minor: spendOf(record),
    is_unsettled: isUnsettled(record),
    due_at: dueAt(record),
  }));
  return rowsInto("bookings", rows, "id");
}

export async function spendInMonth(db: Database, month: string): Promise<number> {
  const { total } = await db
    .selectFrom("bookings")
    .select(sql<number>`coalesce(sum(spend_minor), 0)::float8`.as("total"))
    .where("spend_month", "=", month)
    .executeTakeFirstOrThrow();
  return total;
}

export async function hasAnyBooking(db: Database): Promise<boolean> {
  return (await db.selectFrom("bookings").select("id").limit(1).executeTakeFirst()) !== undefined;
}

// `due_at` only says when to look at a booking again. What to do then follows from its record.

/** Unsettled ones first, so that routine watching never holds up an approval. */
export async function dueBookingIds(db: Database, now: Instant, limit: number): Promise<string[]> {
  const rows = await db
    .selectFrom("bookings")
    .select("id")
    .where("due_at", "<=", new Date(now))
    .orderBy("is_unsettled", "desc")
    .orderBy("due_at")
    .orderBy("id")
    .limit(limit)
    .execute();
  return rows.map(({ id }) => id);
}

export async function setDue(tx: Transaction, id: string, at: Instant | null): Promise<void> {
  const due_at = at === null ? null : new Date(at);
  await tx.updateTable("bookings").set({ due_at }).where("id", "=", id).execute();
}

/** Keeps other servers away until then. False if one of them got there first. */
export async function leaseIfDue(tx: Transaction, id: string, now: Instant, until: Instant) {
  const leased = await tx
    .updateTable("bookings")
    .set({ due_at: new Date(until) })
    .where("id", "=", id)
    .where((where) => where("due_at", "is", null).or("due_at", "<=", new Date(now)))
    .returning("id")
    .executeTakeFirst();
  return leased !== undefined;
}

/** A row that is locked is being worked on, and whoever holds it will say when it is next due. */
export async function makeUnsettledDue(db: Database, now: Instant): Promise<void> {
  const idle = db.selectFrom("bookings").select("id").where("is_unsettled", "=", true);
  await db
    .updateTable("bookings")
    .set({ due_at: new Date(now) })
    .where("id", "in", idle.forUpdate().skipLocked())
    .execute();
}
