import { setImmediate as nextTurn } from "node:timers/promises";
import type { PostgresPool, PostgresPoolClient } from "kysely";
import { keepEngine } from "./engine.ts";

/** The pool lends PGlite's one connection in turn, each time for a whole transaction. */
export async function poolOfOne(folder: string): Promise<PostgresPool> {
  const engines = await keepEngine(folder);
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
    async connect() {
      const release = await waitInLine();
      const { query } = await engines.current();
      return { query: query as unknown as PostgresPoolClient["query"], release };
    },
    async end() {
      const release = await waitInLine();
      await engines.close().finally(release);
    },
  };
}
