import { type Selectable, sql } from "kysely";
import { type JournalEntry, type JournalEvent, journalVersion } from "../domain/journal.ts";
import type { Database, Transaction } from "./database.ts";
import type { JournalTables } from "./journal-tables.ts";

/**
 * Numbers each event within its stream. The caller holds that stream's lock: the shipment's row
 * for a case or a shipment, and the named lock for the others.
 */
export async function appendToJournal(tx: Transaction, events: JournalEvent[]): Promise<void> {
  if (events.length === 0) return;
  await sql`
    insert into journal (stream, seq, v, at, actor_id, type, data)
    select event.stream,
           coalesce((select max(seq) from journal where stream = event.stream), 0)
             + row_number() over (partition by event.stream order by event.ordinality),
           ${journalVersion}, event.at, event."actorId", event.type, event.data
    from rows from (
      jsonb_to_recordset(${JSON.stringify(events)}::text::jsonb)
        as (stream text, at timestamptz, "actorId" text, type text, data jsonb)
    ) with ordinality as event
    order by event.ordinality
  `.execute(tx);
}

/** The caller states what the stream's entries hold. */
export async function readStream<Data extends object = object>(
  db: Database,
  stream: string,
): Promise<JournalEntry<Data>[]> {
  const rows = await db
    .selectFrom("journal")
    .selectAll()
    .where("stream", "=", stream)
    .orderBy("seq")
    .execute();
  return rows.map(entryOf) as JournalEntry<Data>[];
}

export function entryOf(row: Selectable<JournalTables["journal"]>): JournalEntry {
  const { v, stream, seq, type, data } = row;
  return { v, stream, seq, at: row.at.toISOString(), actorId: row.actor_id, type, data };
}
