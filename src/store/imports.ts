import { sql } from "kysely";
import type { Database, Transaction } from "./database.ts";
import type { Import } from "./import-tables.ts";
import { jsonb } from "./json.ts";

export async function insertImport(tx: Transaction, summary: Import, findings: object) {
  const { id, status } = summary;
  await tx
    .insertInto("imports")
    .values({ id, status, summary: jsonb(summary), findings: jsonb(findings) })
    .execute();
}

/** False if it is no longer running, because somebody has given it up for dead. */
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

/** Adds to what is remembered, so an answer outlives the files that do not need it. */
export async function rememberLayout(tx: Transaction, layout: string, remembered: object) {
  await tx
    .insertInto("import_layouts")
    .values({ layout, remembered: jsonb(remembered) })
    .onConflict((conflict) =>
      conflict
        .column("layout")
        .doUpdateSet({ remembered: sql`import_layouts.remembered || excluded.remembered` }),
    )
    .execute();
}
