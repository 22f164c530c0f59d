import type { Socket } from "node:net";
import pg from "pg";
import { secondMs } from "../domain/time.ts";

/** No transaction spans a network call, so a party that is this quiet is frozen or gone. */
export const silenceMsMax = 10 * secondMs;

/**
 * A query has no time limit, since a migration or a report may rightly take long. But a connection
 * can go dead and stay open, and then neither side would ever give up. So when one that is in use
 * falls quiet, a new connection asks the database what it is doing. Returns a way to stop.
 */
export function watchConnections(
  pool: pg.Pool,
  config: pg.ClientConfig,
  silenceMs: number,
): () => void {
  /** Each connection in use, and the bytes that it had carried by the last check. */
  const inUse = new Map<pg.Client, number | null>();
  pool.on("acquire", (client) => inUse.set(client, null));
  pool.on("release", (_, client) => inUse.delete(client));

  async function check(): Promise<void> {
    const quiet = [...inUse].filter(([client, bytes]) => bytes === bytesCarriedBy(client));
    for (const client of inUse.keys()) inUse.set(client, bytesCarriedBy(client));
    if (quiet.length === 0) return;

    const backends = quiet.map(([client]) => backendOf(client));
    const dead = await deadAmong(backends, config, silenceMs);
    for (const [client, bytes] of quiet) {
      if (dead.includes(backendOf(client)) && bytes === bytesCarriedBy(client)) hangUp(client);
    }
  }

  const timer = setInterval(check, silenceMs / 2).unref();
  return () => clearInterval(timer);
}

function bytesCarriedBy(client: pg.Client): number {
  const { bytesRead, bytesWritten } = client.connection.stream as Socket;
  return bytesRead + bytesWritten;
}

/** node-postgres keeps the id of the database's process, and leaves it out of its types. */
function backendOf(client: pg.Client): number {
  return (client as unknown as { processID: number }).processID;
}

/** Its query fails, and the pool makes a new connection in its place. */
function hangUp(client: pg.Client): void {
  client.connection.stream.destroy(new Error("The database has stopped answering."));
}

const silentTooLong = "state_change < now() - $2::int * interval '1 ms'";

/** PostgreSQL's own limit misses a server that stopped halfway through a large statement or result. */
const evictFrozenBlockers = `
  select pg_terminate_backend(pid) from pg_stat_activity
  where pid in (select unnest(pg_blocking_pids(ours)) from unnest($1::int[]) as ours)
    and usename = current_user and application_name = current_setting('application_name')
    and wait_event_type = 'Client' and ${silentTooLong}
`;

const findDead = `
  select ours from unnest($1::int[]) as ours left join pg_stat_activity on pid = ours
  where pid is null or (wait_event_type = 'Client' and ${silentTooLong})
`;

async function deadAmong(
  backends: number[],
  config: pg.ClientConfig,
  silenceMs: number,
): Promise<number[]> {
  const probe = new pg.Client({ ...config, query_timeout: silenceMs });
  probe.on("error", () => {});
  try {
    await probe.connect();
    await probe.query(evictFrozenBlockers, [backends, silenceMs]);
    const { rows } = await probe.query<{ ours: number }>(findDead, [backends, silenceMs]);
    return rows.map(({ ours }) => ours);
  } catch (error) {
    // A refusal, such as "too many clients", still shows that the database is there.
    return error instanceof pg.DatabaseError ? [] : backends;
  } finally {
    void probe.end();
  }
}
