import type { Selectable } from "kysely";
import {
  type JournalEntry,
  type JournalEvent,
  journalVersion,
  type SaltedEntry,
} from "../domain/journal.ts";
import type { Database, Transaction } from "./database.ts";
import type { JournalTables } from "./journal-tables.ts";
import { type Write, write } from "./write.ts";

/**
 * Numbers each event within its stream. The caller holds that stream's lock: the shipment's row
 * for a case or a shipment, and the named lock for the others.
 */
export function journalRows(events: JournalEvent[]): Write {
  const statementFor = (json: string) => `
    insert into journal (stream, seq, v, at, actor_id, type, data)
    select event.stream,
           coalesce((select max(seq) from journal where stream = event.stream), 0)
             + row_number() over (partition by event.stream order by event.ordinality),
           ${journalVersion}, event.at, event."actorId", event.type, event.data
    from rows from (
      jsonb_to_recordset(${json}) as (stream text, at timestamptz, "actorId" text, type text, data jsonb)
    ) with ordinality as event
    order by event.ordinality`;
  return { rows: events, statementFor };
}

export function appendToJournal(tx: Transaction, events: JournalEvent[]): Promise<void> {
  return write(tx, journalRows(events));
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

/** The entry with its salt, which is for hashing and must never be shown. */
export function saltedEntryOf(row: Selectable<JournalTables["journal"]>): SaltedEntry {
  return row.salt ? { ...entryOf(row), salt: row.salt } : entryOf(row);
}

function entryOf(row: Selectable<JournalTables["journal"]>): JournalEntry {
  const { v, stream, seq, type, data } = row;
  return { v, stream, seq, at: row.at.toISOString(), actorId: row.actor_id, type, data };
}
