import { sql } from "kysely";
import type { BookingStatus } from "../../domain/booking/lifecycle.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database } from "../database.ts";

// Each query reads only what is waiting, through an index, so the workspace's size does not count.

interface Waiting {
  count: number;
  /** This is when the oldest of them began to wait. */
  since: Instant | null;
}

export async function unsettledBookings(db: Database) {
  const { rows } = await sql<Waiting & { status: BookingStatus }>`
    select status, count(*) as count, min(record ->> 'statusSince') as since
    from bookings where is_unsettled group by status
  `.execute(db);
  return rows;
}

export async function unknownCancellations(db: Database): Promise<Waiting> {
  const { rows } = await sql<Waiting>`
    select count(*) as count, min(cancellation ->> 'statusSince') as since
    from bookings, jsonb_array_elements(record -> 'cancellations') as cancellation
    where is_unsettled and cancellation ->> 'status' = 'unknown'
  `.execute(db);
  return rows[0] ?? { count: 0, since: null };
}

export async function unsealedEntries(db: Database): Promise<Waiting> {
  const { rows } = await sql<{ count: number; since: Date | null }>`
    select count, (select at from journal where position = first) as since
    from (select count(*) as count, min(position) as first from unsealed) as waiting
  `.execute(db);
  return { count: rows[0]?.count ?? 0, since: rows[0]?.since?.toISOString() ?? null };
}

export async function waitingMessages(db: Database) {
  const { rows } = await sql<Waiting & { channel: string; isFailing: boolean }>`
    select channel, count, since, coalesce(is_failing, false) as "isFailing"
    from (
      select channel, count(*) as count, min(notice ->> 'at') as since
      from outbox where status = 'waiting' group by channel
    ) as waiting left join channel_health using (channel)
    order by channel
  `.execute(db);
  return rows;
}

export async function lastEntryAt(db: Database): Promise<Instant | null> {
  const { rows } = await sql<{ at: Date | null }>`select max(at) as at from journal`.execute(db);
  return rows[0]?.at?.toISOString() ?? null;
}
