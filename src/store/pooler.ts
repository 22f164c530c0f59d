// A pooler such as PgBouncer lends each transaction whichever backend is free, so nothing may be
// left in a session: no setting, no prepared statement and no LISTEN.
import { randomUUID } from "node:crypto";
import type { PostgresPool, PostgresPoolClient } from "kysely";
import type pg from "pg";
import { migrations } from "./migrations/index.ts";

/** Behind a pooler, a comment before each statement is all that shows whose backend is whose. */
const productLabel = "/* scx ";
export const releaseLabel = `${productLabel}schema ${Object.keys(migrations).length} */`;

/** A LIKE pattern for a statement that any release sent through a pooler. */
export const pooledStatement = `${productLabel}% */ /* via pooler %`;

const labels = new WeakMap<pg.ClientBase, string>();

export function labelOf(client: pg.ClientBase): string {
  const label = labels.get(client) ?? `${releaseLabel} /* via pooler ${randomUUID()} */`;
  labels.set(client, label);
  return label;
}

export interface TimeLimits {
  lock_timeout: number;
  idle_in_transaction_session_timeout: number;
}

/** Runs every statement unnamed, labelled, and in a transaction that has the time limits. */
export function throughPooler(pool: pg.Pool, limits: TimeLimits): PostgresPool {
  const settings = Object.entries(limits).map(([name, ms]) => `set local ${name} = ${ms}`);

  async function connect() {
    const client = await pool.connect();
    const run = (text: string, values?: unknown[]) =>
      client.query(`${labelOf(client)} ${text}`, values);
    const begin = (text: string) => run([text, ...settings].join("; "));
    let isInTransaction = false;

    async function runAlone(text: string, values?: unknown[]) {
      await begin("begin");
      try {
        const result = await run(text, values);
        await run("commit");
        return result;
      } catch (error) {
        // A rollback fails only with its connection, and the first error says why.
        await run("rollback").catch(() => {});
        throw error;
      }
    }

    async function query({ text, values }: pg.QueryConfig) {
      if (/^(begin|start transaction)\b/.test(text)) {
        isInTransaction = true;
        await begin(text);
        return { rows: [] };
      }
      if (text === "commit" || text === "rollback") {
        isInTransaction = false;
        return run(text);
      }
      return isInTransaction ? run(text, values) : runAlone(text, values);
    }

    return {
      query: query as unknown as PostgresPoolClient["query"],
      release: () => client.release(),
    };
  }
  return { connect, end: () => pool.end() };
}
