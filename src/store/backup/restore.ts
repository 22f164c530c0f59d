import { sql } from "kysely";
import { conflict, type Refusal, Refused, refuseIf } from "../../domain/refusal.ts";
import type { Transaction } from "../database.ts";
import { lockDataDir } from "../embedded/lock.ts";
import { hasEmbeddedStore, openEmbedded, unmarkMoved } from "../embedded/open.ts";
import { takeLock } from "../locks.ts";
import { migrateWithin, type Release } from "../migrate.ts";
import type { Store, StoreSettings } from "../open.ts";
import { openPostgres } from "../postgres.ts";
import { type Row, readForeignKeys, readTables, type Table } from "./catalog.ts";
import type { Layout, Snapshot } from "./snapshot.ts";

/** Opens the store and leaves it unmigrated: the backup says which schema its rows fit. */
export async function openRestoreTarget({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
  if (!databaseUrl) {
    if (!hasEmbeddedStore(dataDir)) unmarkMoved(dataDir);
    return openEmbedded(dataDir);
  }

  // When a workspace moves to PostgreSQL in place, the server that it leaves must have stopped.
  if (hasEmbeddedStore(dataDir)) lockDataDir(dataDir)();
  return openPostgres(databaseUrl);
}

/**
 * Builds the schema as the snapshot knew it, loads the rows, and migrates on from there. Returns
 * the tables that were passed over, because no migration makes them.
 */
export async function loadSnapshot(tx: Transaction, snapshot: Snapshot, release: Release) {
  const { layout, batches } = snapshot;
  await takeLock(tx, "schema");
  refuseIf(notEmptyRefusal(await readTables(tx)));

  const itsOwn = Object.entries(release.migrations).filter(([name]) =>
    layout.migrations.includes(name),
  );
  await migrateWithin(tx, { ...release, migrations: Object.fromEntries(itsOwn) });
  const targets = targetsOf(layout, await readTables(tx));

  await withoutGuards(tx, [...targets.keys()], async () => {
    for await (const { table, rows } of batches) {
      const target = targets.get(table);
      if (target) await insertRows(tx, target, rows);
    }
  });
  for (const { name, lastValue, isCalled } of layout.sequences) {
    await sql`select setval(to_regclass(quote_ident(${name})), ${lastValue}, ${isCalled})`.execute(
      tx,
    );
  }

  await migrateWithin(tx, release);
  return layout.tables.map(({ name }) => name).filter((name) => !targets.has(name));
}

function notEmptyRefusal(tables: Table[]): Refusal | null {
  if (tables.length === 0) return null;
  const message =
    "This store is not empty, and a restore never writes over anything. " +
    "Set SCX_DATA_DIR to a new folder, or DATABASE_URL to a new database.";
  return conflict("store_not_empty", message);
}

/** Maps each name to the store's table, with its columns in the snapshot's order. */
function targetsOf(layout: Layout, tables: Table[]): Map<string, Table> {
  const targets = new Map<string, Table>();
  for (const { name, columns } of layout.tables) {
    const table = tables.find((each) => each.name === name);
    if (table) targets.set(name, { name, columns: columns.map((each) => columnOf(table, each)) });
  }
  return targets;
}

function columnOf(table: Table, name: string): Table["columns"][number] {
  const column = table.columns.find((each) => each.name === name);
  if (column) return column;
  const message =
    `The backup has a column ${table.name}.${name}, which no migration makes. ` +
    "Drop it where the backup was taken, and take another.";
  throw new Refused(conflict("schema_differs", message));
}

/**
 * Lets rows arrive in any order, with no trigger adding to them. The foreign keys are checked when
 * they are put back. All this needs only the tables' owner, as a hosted database's user is.
 */
async function withoutGuards(tx: Transaction, names: string[], load: () => Promise<void>) {
  const alter = (table: string) => sql`alter table ${sql.id(table)}`;
  const foreignKeys = await readForeignKeys(tx);
  for (const { table, name } of foreignKeys) {
    await sql`${alter(table)} drop constraint ${sql.id(name)}`.execute(tx);
  }
  for (const table of names) {
    // A migration may have put a first row in.
    await sql`${alter(table)} disable trigger user; truncate ${sql.id(table)}`.execute(tx);
  }

  await load();

  for (const table of names) {
    await sql`${alter(table)} enable trigger user; analyze ${sql.id(table)}`.execute(tx);
  }
  for (const { table, name, definition } of foreignKeys) {
    await sql`${alter(table)} add constraint ${sql.id(name)} ${sql.raw(definition)}`.execute(tx);
  }
}

async function insertRows(tx: Transaction, { name, columns }: Table, rows: Row[]): Promise<void> {
  const names = columns.map((column) => sql.id(column.name));
  const values = columns.map(({ type }, place) => sql.raw(`(texts ->> ${place})::${type}`));
  await sql`
    insert into ${sql.id(name)} (${sql.join(names)}) overriding system value
    select ${sql.join(values)} from jsonb_array_elements(${JSON.stringify(rows)}::jsonb) as texts
  `.execute(tx);
}

/** The agent's sessions have moved on since the backup, and driving them again would be billed. */
export async function endLiveRuns(tx: Transaction, because: string): Promise<number> {
  const ended = await tx
    .updateTable("agent_runs")
    .set({ ended_because: because, is_awake: false, trouble: null })
    .where("ended_because", "is", null)
    .executeTakeFirstOrThrow();
  return Number(ended.numUpdatedRows);
}
