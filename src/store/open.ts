import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { conflict, Refused } from "../domain/refusal.ts";
import { secondMs } from "../domain/time.ts";
import type { Transaction } from "./database.ts";
import { openEmbedded } from "./embedded/open.ts";
import { inspectStore } from "./health/inspect.ts";
import { takeLock } from "./locks.ts";
import { migrateWithin, thisRelease } from "./migrate.ts";
import { openPostgres } from "./postgres.ts";
import type { Store, StoreSettings } from "./store.ts";

export type { Store, StoreSettings };

/** Opens the store, creating it or bringing its schema up to date first. */
export async function openStore({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
  const store = databaseUrl ? await openPostgres(databaseUrl) : await openEmbedded(dataDir);
  try {
    await store.db.transaction().execute(async (tx) => {
      if (databaseUrl) await refuseUpgradeUnderOlderServer(tx);
      await migrateWithin(tx, thisRelease);
    });
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

const patienceMs = 3 * secondMs;
const lookEveryMs = 100;

/**
 * A running server does not notice a migration, and would go on writing in the old shape. Servers
 * of this release that start meanwhile soon wait for the schema's lock, so they are not counted.
 */
async function refuseUpgradeUnderOlderServer(tx: Transaction): Promise<void> {
  await takeLock(tx, "schema");
  const { isEmpty, migrationsMissing } = await inspectStore(tx);
  if (isEmpty || migrationsMissing === 0) return;

  for (let waitedMs = 0; waitedMs < patienceMs; waitedMs += lookEveryMs) {
    if (!(await isAnotherServerConnected(tx))) return;
    await sleep(lookEveryMs);
  }
  const message =
    "A server of an older release is still connected to this database, so nothing was upgraded. " +
    "Stop every server, and start this one again.";
  throw new Refused(conflict("older_server_running", message));
}

async function isAnotherServerConnected(tx: Transaction): Promise<boolean> {
  await sql`select pg_stat_clear_snapshot()`.execute(tx);
  const { rows } = await sql`
    select from pg_stat_activity
    where datname = current_database() and usename = current_user
      and application_name = current_setting('application_name')
      and pid <> pg_backend_pid() and pg_backend_pid() <> all(pg_blocking_pids(pid))
  `.execute(tx);
  return rows.length > 0;
}
