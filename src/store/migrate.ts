import { sql } from "kysely";
import pg from "pg";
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

export function migrateWithin(tx: Transaction, release: Release): Promise<void> {
  return explainingRights(applyMissing(tx, release));
}

const grantRights =
  "Make the user in DATABASE_URL the owner of the database and of any tables in it, or have " +
  "its owner run: GRANT USAGE, CREATE ON SCHEMA public TO that user.";

/** The keys are PostgreSQL's codes for no privilege, no schema to create in, and read-only. */
const remedies: Record<string, string> = {
  "42501": grantRights,
  "3F000": `The user's search_path names no schema that it may use. ${grantRights}`,
  "25006": "Point DATABASE_URL at the primary, not a replica.",
};

export async function explainingRights(work: Promise<void>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && error.code && error.code in remedies)) throw error;
    const message = `PostgreSQL did not let the tables be set up: ${error.message}. ${remedies[error.code]}`;
    throw new Refused(conflict("database_not_permitted", message));
  }
}

async function applyMissing(tx: Transaction, release: Release): Promise<void> {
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
  // `if not exists` would need the right to create tables even where there is nothing to create.
  const { rows } = await sql`
    select from pg_tables where schemaname = current_schema() and tablename = 'migrations'
  `.execute(tx);
  if (rows.length > 0) return;
  await sql`
    create table migrations (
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
