import pg from "pg";
import { conflict, invalid, Refused } from "../domain/refusal.ts";
import { secondMs } from "../domain/time.ts";
import { acrossServers, watchingCommits } from "./commits.ts";
import { columnTypes, databaseOver } from "./connect.ts";
import { releaseLabel, type TimeLimits, throughPooler } from "./pooler.ts";
import type { Store } from "./store.ts";
import { routesTo } from "./tls.ts";
import { backendOf, silenceMsMax, watchConnections } from "./watchdog.ts";

const oldestVersion = 15;
const connectionsMax = 10;
const connectTimeoutMs = 10 * secondMs;

const usualConfig: pg.ClientConfig = {
  types: columnTypes,
  connectionTimeoutMillis: connectTimeoutMs,
  keepAlive: true,
  fallback_application_name: "scx",
};

export async function openPostgres(databaseUrl: string, silenceMs = silenceMsMax): Promise<Store> {
  const server = await reach(databaseUrl);
  refuseOldServer(server.version);

  const { isPooled } = server;
  const limits = limitsFor(silenceMs);
  const config = isPooled ? server.config : { ...server.config, ...limits };
  const pool = poolOf(config);
  const commits = watchingCommits(isPooled ? throughPooler(pool, limits) : pool);
  const db = await databaseOver(commits.pool);
  const stopWatching = watchConnections(pool, { config, silenceMs, isPooled });
  const close = () => db.destroy().finally(stopWatching);
  // Behind a pooler, it is the scheduler's poll that finds what other servers have committed.
  const watchCommits = isPooled ? commits.watch : acrossServers(commits.watch, config);
  // The server vacuums, analyses and checkpoints by itself.
  return { db, kind: "postgres", watchCommits, maintain: async () => {}, close };
}

function limitsFor(silenceMs: number): TimeLimits {
  return {
    idle_in_transaction_session_timeout: silenceMs,
    // A wait for a lock outlasts one frozen holder. Without a limit, each request that a frozen
    // server has queued would get the lock in turn, and keep it for as long again.
    lock_timeout: 1.5 * silenceMs,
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

/** node-postgres gives this error no code. */
const hasNoTls = (error: Error) => error.message.includes("does not support SSL");
/** PostgreSQL and PgBouncer answer with these when they want TLS, or want none. */
const wrongRouteCodes = ["28000", "08P01"];

/** Finds a route that the server takes, which every later connection then uses. */
async function reach(databaseUrl: string) {
  const address = addressOf(databaseUrl);
  const errors: Error[] = [];
  for (const route of routesTo(databaseUrl)) {
    try {
      return await greet({ ...route, ...usualConfig });
    } catch (thrown) {
      // A host name with several addresses fails with one error for each, and no message of its own.
      const error = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
      errors.push(error);
      if (!hasNoTls(error) && !wrongRouteCodes.includes(error.code)) break;
    }
  }

  const cause = (errors.findLast((error) => !hasNoTls(error)) ?? errors[0])?.message ?? "";
  const remedy = /certificate/i.test(cause)
    ? "Check the host's name in DATABASE_URL, and give it sslrootcert=FILE with your provider's CA certificate."
    : "Check DATABASE_URL, and that the server is running.";
  const message = `Could not connect to PostgreSQL at ${address}: ${cause}. ${remedy}`;
  throw new Refused(conflict("database_unreachable", message));
}

async function greet(config: pg.ClientConfig) {
  const client = new pg.Client({ ...config, query_timeout: connectTimeoutMs });
  client.on("error", () => {});
  try {
    await client.connect();
    const { rows } = await client.query(
      `${releaseLabel} select current_setting('server_version') as version, pg_backend_pid() as pid`,
    );
    const [{ version, pid }] = rows as [{ version: string; pid: number }];
    // A pooler makes up the id that it gives a client, since no one backend is that client's.
    return { config, version, isPooled: pid !== backendOf(client) };
  } finally {
    await client.end();
  }
}

export function refuseOldServer(version: string): void {
  if (Number.parseInt(version, 10) >= oldestVersion) return;
  const message = `This database is PostgreSQL ${version}. Use ${oldestVersion} or later.`;
  throw new Refused(conflict("database_too_old", message));
}
