import { type Selectable, sql } from "kysely";
import { type JournalEntry, streams } from "../../domain/journal.ts";
import type { Database } from "../database.ts";
import { entryOf } from "../journal.ts";
import type { JournalTables } from "../journal-tables.ts";

export interface Placed {
  position: number;
  entry: JournalEntry;
}

function placed(row: Selectable<JournalTables["journal"]>): Placed {
  return { position: row.position, entry: entryOf(row) };
}

export async function entriesIn(db: Database, names: string[]): Promise<Placed[]> {
  const query = db.selectFrom("journal").selectAll().where("stream", "in", names);
  return (await query.orderBy("stream").orderBy("seq").execute()).map(placed);
}

/** The entries that hold a shipment's facts, up to this revision. */
export async function factEntries(db: Database, reference: string, revision: number) {
  const rows = await db
    .selectFrom("journal")
    .selectAll()
    .where("stream", "=", streams.shipment(reference))
    .where(sql<boolean>`(data #>> '{facts,revision}')::integer <= ${revision}`)
    .orderBy("seq")
    .execute();
  return rows.map(placed);
}

/** Every entry that states the role of one of these users. */
export async function entriesOnUsers(db: Database, userIds: string[]): Promise<Placed[]> {
  const rows = await db
    .selectFrom("journal")
    .selectAll()
    .where("stream", "=", streams.access)
    .where(sql<boolean>`data #>> '{user,id}' = any(${userIds}::text[])`)
    .orderBy("seq")
    .execute();
  return rows.map(placed);
}

export async function entryAt(db: Database, position: number): Promise<Placed | null> {
  const query = db.selectFrom("journal").selectAll().where("position", "=", position);
  const row = await query.executeTakeFirst();
  return row ? placed(row) : null;
}
