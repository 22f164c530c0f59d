import { sql } from "kysely";
import manifest from "../../package.json" with { type: "json" };
import { conflict, Refused } from "../domain/refusal.ts";
import type { Database, Transaction } from "./database.ts";
import { takeLock } from "./locks.ts";
import { migrations } from "./migrations/index.ts";

export interface Release {
  version: string;
  migrations: Record<string, string>;
}

export const thisRelease: Release = { version: manifest.version, migrations };

interface Applied {
  name: string;
  release: string;
}

/** Applies every missing migration, or none. Servers that start together take turns. */
export function migrate(db: Database, release = thisRelease): Promise<void> {
  return db.transaction().execute((tx) => migrateWithin(tx, release));
}

export async function migrateWithin(tx: Transaction, release: Release): Promise<void> {
  await takeLock(tx, "schema");
  await ensureMigrationsTable(tx);
  const applied = await readApplied(tx);
  refuseNewerStore(applied, release);

  const missing = Object.entries(release.migrations)
    .filter(([name]) => !applied.some((migration) => migration.name === name))
    .sort(([a], [b]) => a.localeCompare(b));
  for (const [name, statements] of missing) {
    await sql.raw(statements).execute(tx);
    await sql`
      insert into migrations (name, release) values (${name}, ${release.version})
    `.execute(tx);
  }
}

async function ensureMigrationsTable(tx: Transaction): Promise<void> {
  await sql`
    create table if not exists migrations (
      name text primary key,
      release text not null,
      applied_at timestamptz not null default now()
    )
  `.execute(tx);
}

export async function readApplied(db: Database): Promise<Applied[]> {
  const { rows } = await sql<Applied>`select name, release from migrations order by 1`.execute(db);
  return rows;
}

export function refuseNewerStore(applied: Applied[], release: Release): void {
  const unknown = applied.findLast(({ name }) => !Object.hasOwn(release.migrations, name));
  if (!unknown) return;
  const message =
    `This store was written by release ${unknown.release}, whose migration ${unknown.name} ` +
    `is unknown to this release, ${release.version}. Run ${unknown.release} or later.`;
  throw new Refused(conflict("store_too_new", message));
}
