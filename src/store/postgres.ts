import { sql } from "kysely";
import pg from "pg";
import { conflict, invalid, Refused } from "../domain/refusal.ts";
import { secondMs } from "../domain/time.ts";
import { acrossServers, watchingCommits } from "./commits.ts";
import { columnTypes, databaseOver } from "./connect.ts";
import type { Database } from "./database.ts";
import type { Store } from "./store.ts";
import { silenceMsMax, watchConnections } from "./watchdog.ts";

const oldestVersion = 15;
const connectionsMax = 10;
const connectTimeoutMs = 10 * secondMs;

export async function openPostgres(databaseUrl: string, silenceMs = silenceMsMax): Promise<Store> {
  const address = addressOf(databaseUrl);
  const config = configFor(databaseUrl, silenceMs);
  const pool = poolOf(config);
  const commits = watchingCommits(pool);
  const db = await databaseOver(commits.pool);
  const stopWatching = watchConnections(pool, config, silenceMs);
  const close = () => db.destroy().finally(stopWatching);
  try {
    refuseOldServer(await versionOf(db, address));
  } catch (error) {
    await close();
    throw error;
  }
  const watchCommits = acrossServers(commits.watch, config);
  // The server vacuums, analyses and checkpoints by itself.
  return { db, kind: "postgres", watchCommits, maintain: async () => {}, close };
}

function configFor(databaseUrl: string, silenceMs: number): pg.ClientConfig {
  return {
    connectionString: databaseUrl,
    types: columnTypes,
    connectionTimeoutMillis: connectTimeoutMs,
    idle_in_transaction_session_timeout: silenceMs,
    // A wait for a lock outlasts one frozen holder. Without a limit, each request that a frozen
    // server has queued would get the lock in turn, and keep it for as long again.
    lock_timeout: 1.5 * silenceMs,
    keepAlive: true,
    fallback_application_name: "scx",
  };
}

function poolOf(config: pg.ClientConfig): pg.Pool {
  const pool = new pg.Pool({ ...config, max: connectionsMax });
  // A lost connection fails its own query and leaves the pool. Unheard, it would end the process.
  const ignore = () => {};
  pool.on("error", ignore);
  pool.on("connect", (client) => client.on("error", ignore));
  return pool;
}

/** Where the database is, without the credentials, so that it is safe to print. */
function addressOf(databaseUrl: string): string {
  const url = URL.canParse(databaseUrl) ? new URL(databaseUrl) : null;
  // A stray "/", "?" or "#" in a password moves the rest of it, and the "@", out of its place.
  if (url && /^postgres(ql)?:$/.test(url.protocol) && !`${url.pathname}${url.hash}`.includes("@")) {
    if (url.username || !url.search.includes("@")) return `${url.host}${url.pathname}`;
  }
  const message =
    "DATABASE_URL must look like postgres://user:password@host:5432/database. " +
    "Percent-encode any /, ?, # or @ in the password.";
  throw new Refused(invalid("bad_database_url", message));
}

async function versionOf(db: Database, address: string): Promise<string> {
  try {
    const setting = sql<string>`current_setting('server_version')`;
    const { version } = await db.selectNoFrom(setting.as("version")).executeTakeFirstOrThrow();
    return version;
  } catch (error) {
    // A host name with several addresses fails with one error for each, and no message of its own.
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    const message =
      `Could not connect to PostgreSQL at ${address}: ${cause.message}. ` +
      "Check DATABASE_URL, and that the server is running.";
    throw new Refused(conflict("database_unreachable", message));
  }
}

export function refuseOldServer(version: string): void {
  if (Number.parseInt(version, 10) >= oldestVersion) return;
  const message = `This database is PostgreSQL ${version}. Use ${oldestVersion} or later.`;
  throw new Refused(conflict("database_too_old", message));
}
