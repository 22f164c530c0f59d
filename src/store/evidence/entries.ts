import { type Selectable, sql } from "kysely";
import { type SaltedEntry, streams } from "../../domain/journal.ts";
import type { Database } from "../database.ts";
import { saltedEntryOf } from "../journal.ts";
import type { JournalTables } from "../journal-tables.ts";

export interface PositionedEntry {
  position: number;
  entry: SaltedEntry;
}

function placed(row: Selectable<JournalTables["journal"]>): PositionedEntry {
  return { position: row.position, entry: saltedEntryOf(row) };
}

export async function entriesIn(db: Database, names: string[]): Promise<PositionedEntry[]> {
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

/** Every gap, and every entry that states the policy, or the role of one of these users. */
export async function contextEntries(db: Database, userIds: string[]): Promise<PositionedEntry[]> {
  const rows = await db
    .selectFrom("journal")
    .selectAll()
    .where("stream", "in", [streams.policy, streams.gaps, streams.access, streams.restated])
    .where(
      sql<boolean>`(stream = ${streams.gaps} or data ? 'policy'
                    or data #>> '{user,id}' = any(${userIds}::text[]))`,
    )
    .execute();
  return rows.map(placed);
}

/** The last entry on the policy, and on each user, where that entry has no salt. */
export async function unsaltedStandings(db: Database): Promise<PositionedEntry[]> {
  const { rows } = await sql<Selectable<JournalTables["journal"]>>`
    select * from (
      select distinct on (data #>> '{user,id}') * from journal
      where stream in (${streams.policy}, ${streams.access}, ${streams.restated})
        and (data ? 'policy' or data ? 'user')
      order by data #>> '{user,id}', position desc
    ) latest
    where salt is null order by position
  `.execute(db);
  return rows.map(placed);
}

/** The leaves among these whose entries have no salt. */
export async function unsaltedAmong(db: Database, indexes: number[]): Promise<Set<number>> {
  const { rows } = await sql<{ index: number }>`
    select index from leaves join journal using (position)
    where index = any(${indexes}::bigint[]) and salt is null
  `.execute(db);
  return new Set(rows.map(({ index }) => index));
}

/** The e-mail address of everybody who has or had an account, in lower case. */
export async function staffAddresses(db: Database): Promise<string[]> {
  const rows = await db.selectFrom("users").select("email").execute();
  return rows.map(({ email }) => email.toLowerCase());
}

export async function entryAt(db: Database, position: number): Promise<PositionedEntry | null> {
  const query = db.selectFrom("journal").selectAll().where("position", "=", position);
  const row = await query.executeTakeFirst();
  return row ? placed(row) : null;
}
