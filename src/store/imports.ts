import { sql } from "kysely";
import { streams } from "../domain/journal.ts";
import { type Database, jsonb, type Transaction } from "./database.ts";
import type { Feed, Import, Kept, Undone } from "./import-tables.ts";

export async function insertImport(tx: Transaction, summary: Import, findings: object) {
  const { id, status } = summary;
  await tx
    .insertInto("imports")
    .values({ id, status, summary: jsonb(summary), findings: jsonb(findings) })
    .execute();
}

/** Returns false if another server has marked the import as interrupted. */
export async function updateRunningImport(db: Database, summary: Import): Promise<boolean> {
  const updated = await db
    .updateTable("imports")
    .set({ status: summary.status, summary: jsonb(summary), heard_from_at: sql`clock_timestamp()` })
    .where("id", "=", summary.id)
    .where("status", "=", "running")
    .returning("id")
    .execute();
  return updated.length > 0;
}

export async function findImport<Findings extends object>(db: Database, id: string) {
  const row = await db
    .selectFrom("imports")
    .select(["summary", "findings"])
    .where("id", "=", id)
    .executeTakeFirst();
  return row && { ...(row.findings as Findings), ...row.summary };
}

export async function findImportSummary(db: Database, id: string): Promise<Import | undefined> {
  const query = db.selectFrom("imports").select("summary").where("id", "=", id);
  return (await query.executeTakeFirst())?.summary;
}

/** Stores the shipments that an undo has kept, so that a resumed undo still names them all. */
export async function noteKept(tx: Transaction, id: string, kept: Kept[]): Promise<void> {
  if (kept.length === 0) return;
  await sql`
    update imports
    set findings = jsonb_set(findings, '{kept}', coalesce(findings -> 'kept', '[]') || ${jsonb(kept)})
    where id = ${id}
  `.execute(tx);
}

export async function keptSoFar(db: Database, id: string): Promise<Kept[]> {
  const kept = (await findImport<{ kept?: Kept[] }>(db, id))?.kept ?? [];
  return [...new Map(kept.map((each) => [each.reference, each])).values()];
}

/** False if it has been undone already. */
export async function markUndone(tx: Transaction, id: string, undone: Undone): Promise<boolean> {
  const updated = await tx
    .updateTable("imports")
    .set({ summary: sql`summary || ${jsonb({ undone })}` })
    .where("id", "=", id)
    .where(isNotUndone)
    .returning("id")
    .execute();
  return updated.length > 0;
}

const isNotUndone = sql<boolean>`not summary ? 'undone'`;
const isOfFeed = (feedId: string) => sql<boolean>`summary #>> '{feed,id}' = ${feedId}`;

/** Each feed, under each layout and file name that it has used. The latest comes first. */
export async function knownFeeds(db: Database): Promise<Feed[]> {
  const { rows } = await sql<{ feed: Feed }>`
    select summary -> 'feed' as feed from imports
    where summary ? 'feed' and ${isNotUndone} group by 1 order by max(position) desc
  `.execute(db);
  return rows.map(({ feed }) => feed);
}

export async function lastImportOf(db: Database, feedId: string, status: Import["status"]) {
  const row = await db
    .selectFrom("imports")
    .select("summary")
    .where(isOfFeed(feedId))
    .where(isNotUndone)
    .where("status", "=", status)
    .orderBy("position", "desc")
    .limit(1)
    .executeTakeFirst();
  return row?.summary;
}

export async function wasImported(db: Database, feedId: string, fingerprint: string) {
  const row = await db
    .selectFrom("imports")
    .select("id")
    .where(isOfFeed(feedId))
    .where(isNotUndone)
    .where("status", "=", "done")
    .where(sql<boolean>`summary ->> 'fingerprint' = ${fingerprint}`)
    .limit(1)
    .executeTakeFirst();
  return row !== undefined;
}

/** Whether somebody has ended or corrected a shipment since an import began. */
export async function hasEditsSince(db: Database, id: string): Promise<boolean> {
  const { rows } = await sql`
    select from journal
    where type in ('shipment.ended', 'shipment.corrected') and position > (
      select position from journal
      where stream = ${streams.workspace} and type = 'import.started' and data #>> '{import,id}' = ${id}
      order by seq desc limit 1)
    limit 1
  `.execute(db);
  return rows.length > 0;
}

export async function latestImports(db: Database, count: number): Promise<Import[]> {
  const rows = await db
    .selectFrom("imports")
    .select("summary")
    .orderBy("position", "desc")
    .limit(count)
    .execute();
  return rows.map(({ summary }) => summary);
}

export async function silentImports(db: Database, silenceMs: number): Promise<Import[]> {
  const rows = await db
    .selectFrom("imports")
    .select("summary")
    .where("status", "=", "running")
    .where("heard_from_at", "<", sql<Date>`clock_timestamp() - ${silenceMs} * interval '1 ms'`)
    .execute();
  return rows.map(({ summary }) => summary);
}

export async function recallLayout(db: Database, layout: string): Promise<object | null> {
  const row = await db
    .selectFrom("import_layouts")
    .select("remembered")
    .where("layout", "=", layout)
    .executeTakeFirst();
  return row?.remembered ?? null;
}

/** What is remembered of every layout, the one that was used last first. */
export function rememberedLayouts(db: Database) {
  return db
    .selectFrom("import_layouts")
    .selectAll()
    .orderBy(sql`remembered -> 'usedAt' desc nulls last`)
    .execute();
}

/** Puts back what was remembered before an import, unless a later one has used those columns. */
export async function restoreLayout(tx: Transaction, importId: string): Promise<void> {
  await sql`
    update import_layouts set remembered = coalesce(findings -> 'rememberedBefore', '{}')
    from imports as undone
    where undone.id = ${importId} and layout = undone.summary #>> '{feed,layout}' and not exists (
      select from imports
      where position > undone.position and summary #>> '{feed,layout}' = layout and ${isNotUndone})
  `.execute(tx);
}

const usedAt = sql`jsonb_build_object('usedAt', extract(epoch from clock_timestamp()))`;

/** Adds to what is remembered, so an answer outlives the files that do not need it. */
export async function rememberLayout(tx: Transaction, layout: string, remembered: object) {
  await tx
    .insertInto("import_layouts")
    .values({ layout, remembered: sql`${jsonb(remembered)}::jsonb || ${usedAt}` })
    .onConflict((conflict) =>
      conflict
        .column("layout")
        .doUpdateSet({ remembered: sql`import_layouts.remembered || excluded.remembered` }),
    )
    .execute();
}
