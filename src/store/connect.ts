import { AsyncLocalStorage } from "node:async_hooks";
import {
  type ConnectionProvider,
  DefaultConnectionProvider,
  DefaultQueryExecutor,
  Kysely,
  PostgresDialect,
  type PostgresPool,
} from "kysely";
import pg from "pg";
import type { Database, Tables } from "./database.ts";
import { WriteWatch, writeWatches } from "./health/writes.ts";
import { claimingKeys } from "./idempotency.ts";
import { aroundQueries, namingStatements } from "./prepared.ts";

/** Both engines are reached through node-postgres, so values travel the same way on each. */
export const columnTypes = new pg.TypeOverrides();
columnTypes.setTypeParser(pg.types.builtins.INT8, exactNumber);

function exactNumber(digits: string): number {
  const value = Number(digits);
  if (Number.isSafeInteger(value)) return value;
  throw new RangeError(`${digits} is too large to read exactly. Select it as text.`);
}

export async function databaseOver(pool: PostgresPool): Promise<Database> {
  const writes = new WriteWatch();
  const dialect = new PostgresDialect({
    pool: aroundQueries(namingStatements(pool), (query) => claimingKeys(writes.watch(query))),
  });
  const driver = dialect.createDriver();
  await driver.init();
  const executor = new DefaultQueryExecutor(
    dialect.createQueryCompiler(),
    dialect.createAdapter(),
    oneAtATime(new DefaultConnectionProvider(driver)),
  );
  const db = new Kysely<Tables>({ config: { dialect }, dialect, driver, executor });
  writeWatches.set(db, writes);
  return db;
}

/**
 * Code that holds a connection and waits for a second would deadlock the embedded store at once,
 * and PostgreSQL's pool under load. Work that outlives the transaction it began in is free to go.
 */
function oneAtATime(connections: ConnectionProvider): ConnectionProvider {
  return {
    async provideConnection(use) {
      if (holds.getStore()?.on === connections) {
        throw new Error("A query inside a transaction went to the database. Run it on `tx`.");
      }
      return connections.provideConnection(async (connection) => {
        const hold: Hold = { on: connections };
        try {
          return await holds.run(hold, use, connection);
        } finally {
          hold.on = null;
        }
      });
    },
  };
}

interface Hold {
  on: ConnectionProvider | null;
}

const holds = new AsyncLocalStorage<Hold>();
