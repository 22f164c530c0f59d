import { sql } from "kysely";
import type { Instant } from "../../domain/time.ts";
import type { Database } from "../database.ts";
import { runPrepared } from "../prepared.ts";

// What a history that the database has lost could have carried further.

export async function referencesWithUnsettled(db: Database): Promise<string[]> {
  const unsettled = db.selectFrom("bookings").where("is_unsettled", "=", true);
  const rows = await unsettled.select("shipment_reference").distinct().execute();
  return rows.map((row) => row.shipment_reference);
}

/** Cards that still wait for a decision, on cases that have not moved on since. */
export async function undecidedProposals(db: Database) {
  const rows = await db
    .selectFrom("proposals")
    .innerJoin("cases", "cases.id", "proposals.case_id")
    .select("proposals.record")
    .where("proposals.status", "=", "pending")
    .where(
      sql<boolean>`(proposals.record #>> '{action,kind}' = 'cancel'
        or proposals.record #> '{action,caseVersion}' = cases.record -> 'version')`,
    )
    .orderBy("proposals.position")
    .execute();
  return rows.map(({ record }) => record);
}

export async function openCaseIds(db: Database): Promise<string[]> {
  const open = db.selectFrom("cases").where("status", "<>", "closed");
  return (await open.select("id").orderBy("id").execute()).map(({ id }) => id);
}

/** Of the shipment's cards that date from when a wire reference was made from the digest. */
export async function digestsOnceSentBy(db: Database, shipment: string): Promise<string[]> {
  const query = "select digest from cards_sent_by_digest where shipment_reference = $1";
  const rows = await runPrepared<{ digest: string }>(db, query, shipment);
  return rows.map(({ digest }) => digest);
}

export async function setHistoryLost(db: Database, at: Instant): Promise<void> {
  await sql`update workspace set history_lost_at = ${at}`.execute(db);
}

export async function journalExtent(db: Database) {
  const { rows } = await sql<{ entries: number; lastAt: Date | null; hasCases: boolean }>`
    select count(*) as entries, max(at) as "lastAt", exists (select from cases) as "hasCases"
    from journal
  `.execute(db);
  const { entries = 0, lastAt, hasCases = false } = rows[0] ?? {};
  return { entries, lastAt: lastAt?.toISOString(), hasCases };
}

export async function readFolderStamp(db: Database): Promise<string | null> {
  const query = sql<{ stamp: string | null }>`select folder_stamp as stamp from workspace`;
  return (await query.execute(db)).rows[0]?.stamp ?? null;
}

export async function setFolderStamp(db: Database, stamp: string | null): Promise<void> {
  await sql`update workspace set folder_stamp = ${stamp}`.execute(db);
}

export async function skipCaseNumbers(db: Database, count: number): Promise<void> {
  await sql`select setval('case_numbers', nextval('case_numbers') + ${count}::bigint)`.execute(db);
}
