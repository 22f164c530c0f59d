import { CompiledQuery, type PostgresPool, type PostgresPoolClient } from "kysely";
import type pg from "pg";
import type { Database } from "./database.ts";

/** Prepared statements' names by their SQL. The SQL holds no values, so this map stays small. */
const names = new Map<string, string>();

/**
 * For the statements that every request or booking makes, where building and planning would cost
 * more than running. The plan is kept, so use it only where that is an index look-up for any value.
 */
export function runPrepared<Row>(db: Database, text: string, ...values: unknown[]): Promise<Row[]> {
  // Without the mark, `runOnce` with the same SQL would use the prepared plan too.
  const marked = `${text} -- prepared`;
  if (!names.has(marked)) names.set(marked, `scx_${names.size}`);
  return runOnce(db, marked, ...values);
}

/** Planned for these values, and for the tables as large as they are now. */
export async function runOnce<Row>(db: Database, text: string, ...values: unknown[]) {
  return (await db.executeQuery<Row>(CompiledQuery.raw(text, values))).rows;
}

/** node-postgres prepares a statement that has a name, once on each connection. */
export function namingStatements(pool: PostgresPool): PostgresPool {
  async function connect() {
    const client = (await pool.connect()) as unknown as pg.PoolClient;
    const query = (text: string, values: unknown[]) =>
      client.query({ name: names.get(text), text, values });
    return {
      query: query as unknown as PostgresPoolClient["query"],
      release: () => client.release(),
    };
  }
  return { connect, end: () => pool.end() };
}

export type Query = (text: string, values?: unknown[]) => Promise<{ rows: unknown[] }>;

/** Puts `wrap` around the statements of each connection, anew each time that it is lent. */
export function aroundQueries(pool: PostgresPool, wrap: (query: Query) => Query): PostgresPool {
  async function connect() {
    const client = await pool.connect();
    const query = wrap((text, values = []) => client.query(text, values));
    return {
      query: query as unknown as PostgresPoolClient["query"],
      release: () => client.release(),
    };
  }
  return { connect, end: () => pool.end() };
}

/** A `select` that locks its rows `for update` changes none. */
export function changesRows(text: string): boolean {
  return /\b(insert\s+into|delete\s+from|merge\s+into|(?<!(for|key)\s+)update)\s/i.test(text);
}
