import { setImmediate as nextTurn } from "node:timers/promises";
import type { PGlite } from "@electric-sql/pglite";
import { createPgConfig } from "@electric-sql/pglite/node-postgres";
import type { PostgresPool } from "kysely";
import pg from "pg";
import { columnTypes } from "../connect.ts";

/** PGlite's one connection, lent in turn, each time for a whole transaction. */
export async function poolOfOne(pglite: PGlite): Promise<PostgresPool> {
  const config: object = createPgConfig(pglite);
  const client = new pg.Client({ ...config, ssl: false, types: columnTypes });
  await client.connect();

  let lastInLine = Promise.resolve();

  async function waitInLine(): Promise<() => void> {
    const ahead = lastInLine;
    let release = () => {};
    lastInLine = new Promise((resolve) => {
      release = resolve;
    });
    await ahead;
    // Queries run on this thread. Without a pause, a long import would shut requests out.
    await nextTurn();
    return release;
  }

  return {
    connect: async () => ({ query: client.query.bind(client), release: await waitInLine() }),
    async end() {
      const release = await waitInLine();
      await client.end().finally(release);
    },
  };
}
