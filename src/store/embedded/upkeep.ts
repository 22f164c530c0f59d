import { sql } from "kysely";
import type { Database } from "../database.ts";

/** This limit bounds the disk that the write-ahead log takes, and the time to recover. */
const walBytesMax = 64 * 1024 * 1024;

/**
 * Does the work of PostgreSQL's background workers, which PGlite lacks. Nothing else runs
 * meanwhile, so it takes one table at a time, and only once a good share of it has changed.
 */
export async function maintain(db: Database): Promise<void> {
  await sql`select pg_stat_force_next_flush()`.execute(db);
  const { rows: tables } = await sql<{ name: string; isBloated: boolean; isStale: boolean }>`
    select relid::regclass::text as name,
      n_dead_tup > 50 + 0.2 * greatest(reltuples, 0) as "isBloated",
      n_mod_since_analyze > 50 + 0.5 * greatest(reltuples, 0) as "isStale"
    from pg_stat_all_tables as stats join pg_class on pg_class.oid = relid
    where relkind = 'r'
  `.execute(db);

  for (const { name, isBloated, isStale } of tables) {
    if (isBloated) await sql`vacuum ${sql.raw(name)}`.execute(db);
    if (isStale) await sql`analyze ${sql.raw(name)}`.execute(db);
  }

  const { rows: overdue } = await sql`
    select from pg_control_checkpoint() where pg_current_wal_lsn() - redo_lsn > ${walBytesMax}
  `.execute(db);
  if (overdue.length > 0) await sql`checkpoint`.execute(db);
}
