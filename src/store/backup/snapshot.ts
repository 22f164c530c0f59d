import { sql } from "kysely";
import type { Database, Transaction } from "../database.ts";
import {
  type Row,
  type Rows,
  readSequences,
  readTables,
  type Sequence,
  type Table,
} from "./catalog.ts";

/** A restore needs the layout before it can load any row. */
export interface Layout {
  migrations: string[];
  tables: { name: string; columns: string[] }[];
  sequences: Sequence[];
}

export interface Snapshot {
  layout: Layout;
  batches: AsyncIterable<Rows>;
}

const tablesLeftEmpty = [
  // A restore applies the migrations again.
  "migrations",
  // A session that has since been ended must not come back.
  "sessions",
  // Each count holds a fast hash of what was typed, which may have been a password.
  "password_attempts",
];

/** A row may hold a whole uploaded file, so those over this size are fetched singly. */
const smallRowBytesMax = 8192;
const smallRowsPerFetch = 250;

interface Cursor {
  name: string;
  table: Table;
  isForLargeRows: boolean;
}

/**
 * Reads every table as of one instant, in batches, while work goes on. `use` must not wait
 * on a network, and a store gives one snapshot at a time.
 */
export async function withSnapshot(db: Database, use: (snapshot: Snapshot) => Promise<void>) {
  const isEmbedded = await isEmbeddedStore(db);
  const tables = await readTables(db);
  const oneMoment = db.transaction().setIsolationLevel("repeatable read");

  if (!isEmbedded) {
    return oneMoment.execute(async (tx) => {
      const { layout, cursors } = await openCursors(tx, tables, "without hold");
      await use({ layout, batches: fetchAll(tx, cursors) });
    });
  }

  // Here a transaction would keep the only connection from everybody, a carrier's reply included.
  // A held cursor is copied to a temporary file at the commit, and then read between other work.
  const { layout, cursors } = await oneMoment.execute((tx) => openCursors(tx, tables, "with hold"));
  try {
    await use({ layout, batches: fetchAll(db, cursors) });
  } finally {
    await sql.raw(cursors.map(({ name }) => `close ${name};`).join("")).execute(db);
  }
}

async function isEmbeddedStore(db: Database): Promise<boolean> {
  const { rows } = await sql<{ version: string }>`select version()`.execute(db);
  return rows.some(({ version }) => version.includes("PGlite"));
}

async function openCursors(tx: Transaction, before: Table[], hold: "with hold" | "without hold") {
  // The lock comes before the snapshot, in which a table that a migration rewrote would look empty.
  const names = sql.join(before.map(({ name }) => sql.id(name)));
  await sql`lock table ${names} in access share mode`.execute(tx);
  await sql`
    set local datestyle = iso; set local intervalstyle = postgres; set local timezone = 'UTC';
    set local bytea_output = hex; set local extra_float_digits = 3; set local row_security = off
  `.execute(tx);

  const tables = (await readTables(tx)).filter(({ name }) => !tablesLeftEmpty.includes(name));
  const cursors = tables.flatMap((table, place) => [
    { name: `backup_${place}_small`, table, isForLargeRows: false },
    { name: `backup_${place}_large`, table, isForLargeRows: true },
  ]);
  for (const cursor of cursors) {
    const declaration = sql.raw(`declare ${cursor.name} no scroll cursor ${hold}`);
    await sql`${declaration} for ${queryOf(cursor)}`.execute(tx);
  }
  return { layout: await layoutOf(tx, tables), cursors };
}

function queryOf({ table, isForLargeRows }: Cursor) {
  const texts = table.columns.map(({ name }) => sql`${sql.id(name)}::text`);
  const sizes = table.columns.map(({ name, type }) => {
    // Neither function reads the value, and `pg_column_size` gives only its compressed size.
    const sizeOf = sql.raw(["text", "bytea"].includes(type) ? "octet_length" : "pg_column_size");
    return sql`coalesce(${sizeOf}(${sql.id(name)}), 0)`;
  });
  const isLarge = sql`${sql.join(sizes, sql` + `)} > ${sql.lit(smallRowBytesMax)}`;
  return sql`
    select ${sql.join(texts)} from ${sql.id(table.name)}
    where (${isLarge}) = ${sql.lit(isForLargeRows)}
  `;
}

async function layoutOf(tx: Transaction, tables: Table[]): Promise<Layout> {
  const applied = await sql<{ name: string }>`select name from migrations order by 1`.execute(tx);
  return {
    migrations: applied.rows.map(({ name }) => name),
    tables: tables.map(({ name, columns }) => ({ name, columns: columns.map(({ name }) => name) })),
    // Sequences ignore snapshots, so one that is read afterwards is never behind the rows.
    sequences: await readSequences(tx),
  };
}

async function* fetchAll(db: Database, cursors: Cursor[]): AsyncGenerator<Rows> {
  for (const { name, table, isForLargeRows } of cursors) {
    const count = isForLargeRows ? 1 : smallRowsPerFetch;
    const fetch = sql.raw<Record<string, Row[number]>>(`fetch ${count} from ${name}`);
    for (;;) {
      const { rows } = await fetch.execute(db);
      const inOrder = rows.map((row) => table.columns.map((column) => row[column.name] ?? null));
      if (rows.length > 0) yield { table: table.name, rows: inOrder };
      if (rows.length < count) break;
    }
  }
}
