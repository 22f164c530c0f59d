import type { PostgresPool, PostgresPoolClient } from "kysely";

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
