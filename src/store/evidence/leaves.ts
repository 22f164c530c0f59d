import assert from "node:assert/strict";
import { type RawBuilder, type Selectable, sql } from "kysely";
import type { SaltedEntry } from "../../domain/journal.ts";
import type { Database, Transaction } from "../database.ts";
import { saltedEntryOf } from "../journal.ts";
import type { JournalTables } from "../journal-tables.ts";
import { runPrepared } from "../prepared.ts";

type JournalRow = Selectable<JournalTables["journal"]>;

export interface Leaf {
  index: number;
  /** The journal row that it seals. */
  position: number;
  /** In hex, by level: the leaf's own hash, then those of the subtrees that it completes. */
  hashes: string[];
}

const batchRowsMax = 1000;
/** This limit counts compressed bytes. One entry can carry a shipment of thousands of lines. */
const batchBytesMax = 2_000_000;

/** As many of the rows as fit in a batch, and always the first. */
function batchOf<Row>(rows: RawBuilder<unknown>, order: "index" | "position") {
  const key = sql.id(order);
  return sql<Row>`
    select * from (
      select *, sum(pg_column_size(data))
        over (order by ${key} rows between unbounded preceding and 1 preceding) as bytes_before
      from (${rows}) candidates
    ) measured
    where coalesce(bytes_before, 0) < ${batchBytesMax}
    order by ${key}
  `;
}

/** The next entries to seal, oldest first. Only committed entries are listed. */
export async function unsealedBatch(tx: Transaction) {
  const waiting = sql`
    select journal.*, exists (select from leaves where position = next.position) as is_sealed
    from (select position from unsealed order by position limit ${batchRowsMax}) next
    join lateral (select * from journal where position = next.position limit 1) journal on true
  `;
  const batch = batchOf<JournalRow & { is_sealed: boolean }>(waiting, "position");
  const { rows } = await batch.execute(tx);
  return rows.map((row) => ({
    position: row.position,
    entry: saltedEntryOf(row),
    isSealed: row.is_sealed,
  }));
}

export async function newestUnsealed(db: Database): Promise<number | null> {
  const query = "select max(position) as position from unsealed";
  const [newest] = await runPrepared<{ position: number | null }>(db, query);
  return newest?.position ?? null;
}

export async function addLeaves(tx: Transaction, leaves: Leaf[]): Promise<void> {
  await sql`
    insert into leaves (index, position, hashes)
    select index, position, decode(hashes, 'hex')
    from unnest(
      ${leaves.map(({ index }) => index)}::bigint[],
      ${leaves.map(({ position }) => position)}::bigint[],
      ${leaves.map(({ hashes }) => hashes.join(""))}::text[]
    ) as leaf (index, position, hashes)
  `.execute(tx);
}

export async function endWaiting(tx: Transaction, positions: number[]): Promise<void> {
  await sql`delete from unsealed where position = any(${positions}::bigint[])`.execute(tx);
}

export async function logSize(db: Database): Promise<number> {
  const { size } = await db
    .selectFrom("leaves")
    .select(sql<number>`coalesce(max(index) + 1, 0)`.as("size"))
    .executeTakeFirstOrThrow();
  return size;
}

/** The stored hashes of these leaves, by index. A missing leaf is left out. */
export async function hashesAt(db: Database, indexes: number[]): Promise<Map<number, string[]>> {
  const query = "select index, hashes from leaves where index = any($1::bigint[])";
  const rows = await runPrepared<{ index: number; hashes: Buffer }>(db, query, indexes);
  return new Map(rows.map(({ index, hashes }) => [index, split(hashes)]));
}

function split(hashes: Buffer): string[] {
  return hashes.toString("hex").match(/.{1,64}/g) ?? [];
}

/** The log's size, and whether the journal still has the entry that this leaf sealed. */
export async function logAround(db: Database, index: number) {
  const [around] = await runPrepared<{ size: number; hasEntry: boolean }>(
    db,
    `select (select coalesce(max(index) + 1, 0) from leaves) as size,
       exists (select from leaves join journal using (position) where index = $1) as "hasEntry"`,
    index,
  );
  assert(around);
  return around;
}

export interface SealedRow extends Leaf {
  /** Null where the journal has lost the leaf's entry. */
  entry: SaltedEntry | null;
}

/** The next leaves in order, from `start` up to but not including `end`, with their entries. */
export async function sealedBatch(db: Database, start: number, end: number): Promise<SealedRow[]> {
  const sealed = sql`
    select next.*, stream, seq, v, at, actor_id, type, data, salt
    from (select * from leaves where index >= ${start} and index < ${end}
          order by index limit ${batchRowsMax}) next
    left join lateral (select * from journal where position = next.position limit 1) journal on true
  `;
  const batch = batchOf<JournalRow & { index: number; hashes: Buffer }>(sealed, "index");
  const { rows } = await batch.execute(db);
  return rows.map((row) => ({
    index: row.index,
    position: row.position,
    hashes: split(row.hashes),
    entry: row.stream === null ? null : saltedEntryOf(row),
  }));
}

/** The leaf index of each of these journal positions. An unsealed one is left out. */
export async function indexesOf(db: Database, positions: number[]): Promise<Map<number, number>> {
  const { rows } = await sql<{ position: number; index: number }>`
    select position, index from leaves where position = any(${positions}::bigint[])
  `.execute(db);
  return new Map(rows.map(({ position, index }) => [position, index]));
}

export async function countUnsealed(db: Database): Promise<number> {
  const { count } = await db
    .selectFrom("unsealed")
    .select(sql<number>`count(*)`.as("count"))
    .executeTakeFirstOrThrow();
  return count;
}
