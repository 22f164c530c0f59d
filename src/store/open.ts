import { setTimeout as sleep } from "node:timers/promises";
import { type RawBuilder, sql } from "kysely";
import { conflict, Refused } from "../domain/refusal.ts";
import { secondMs } from "../domain/time.ts";
import type { Transaction } from "./database.ts";
import { openEmbedded } from "./embedded/open.ts";
import { inspectStore } from "./health/inspect.ts";
import { takeLock } from "./locks.ts";
import { explainingRights, migrateWithin, thisRelease } from "./migrate.ts";
import { pooledStatement, releaseLabel } from "./pooler.ts";
import { openPostgres } from "./postgres.ts";
import type { Store, StoreSettings } from "./store.ts";

export type { Store, StoreSettings };

/** Opens the store, creating it or bringing its schema up to date first. */
export async function openStore({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
  const store = databaseUrl ? await openPostgres(databaseUrl) : await openEmbedded(dataDir);
  try {
    await store.db.transaction().execute(async (tx) => {
      if (databaseUrl) await explainingRights(refuseUpgradeUnderOlderServer(tx));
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
/** Even an idle server asks for work every five seconds. */
const pooledWatchMs = 7 * secondMs;

/**
 * A running server does not notice a migration, and would go on writing in the old shape. Servers
 * of this release that start meanwhile soon wait for the schema's lock, so they are not counted.
 */
async function refuseUpgradeUnderOlderServer(tx: Transaction): Promise<void> {
  await takeLock(tx, "schema");
  const { isEmpty, migrationsMissing } = await inspectStore(tx);
  if (isEmpty || migrationsMissing === 0) return;

  const isRunning = (await isPoolerInUse(tx)) ? isOlderServerHeard : staysConnected;
  if (!(await isRunning(tx))) return;
  const message =
    "A server of an older release is still connected to this database, so nothing was upgraded. " +
    "Stop every server, and start this one again.";
  throw new Refused(conflict("older_server_running", message));
}

const ofThisProduct = sql`datname = current_database() and usename = current_user
  and application_name = current_setting('application_name')`;

async function hasBackend(tx: Transaction, condition: RawBuilder<unknown>): Promise<boolean> {
  await sql`select pg_stat_clear_snapshot()`.execute(tx);
  const backends = sql`select from pg_stat_activity where ${ofThisProduct} and ${condition}`;
  return (await backends.execute(tx)).rows.length > 0;
}

function isPoolerInUse(tx: Transaction): Promise<boolean> {
  return hasBackend(tx, sql`query like ${pooledStatement}`);
}

const isOther = sql`pid <> pg_backend_pid() and pg_backend_pid() <> all(pg_blocking_pids(pid))`;

async function staysConnected(tx: Transaction): Promise<boolean> {
  for (let waitedMs = 0; waitedMs < patienceMs; waitedMs += lookEveryMs) {
    if (!(await hasBackend(tx, isOther))) return false;
    await sleep(lookEveryMs);
  }
  return true;
}

/** A pooler keeps its backends after their server has stopped, so only a new statement counts. */
async function isOlderServerHeard(tx: Transaction): Promise<boolean> {
  const poolersOwn = "^(set |select 1;?$|$)";
  const isHeard = sql`${isOther} and (state <> 'idle' or state_change > now())
    and not starts_with(query, ${releaseLabel}) and query !~* ${poolersOwn}`;
  for (let waitedMs = 0; waitedMs < pooledWatchMs; waitedMs += lookEveryMs) {
    if (await hasBackend(tx, isHeard)) return true;
    await sleep(lookEveryMs);
  }
  return false;
}
