import pg from "pg";
import { secondMs } from "../domain/time.ts";

/** No transaction spans a network call, so a party that is this quiet is frozen or gone. */
export const silenceMsMax = 10 * secondMs;
const overdueMs = silenceMsMax / 2;

/**
 * A query has no time limit, since a migration or a report may rightly take long. But a connection
 * can go dead and stay open, and then neither side would ever give up. So when one has been in use
 * for some seconds, a new connection asks the database what it is doing. Returns a way to stop.
 */
export function watchConnections(pool: pg.Pool, config: pg.ClientConfig): () => void {
  const loans = new Map<pg.PoolClient, Loan>();
  pool.on("acquire", (client) => loans.set(client, { client, sinceMs: performance.now() }));
  pool.on("release", (_, client) => loans.delete(client));

  async function check(): Promise<void> {
    const overdue = [...loans.values()].filter(
      ({ sinceMs }) => performance.now() - sinceMs > overdueMs,
    );
    if (overdue.length === 0) return;

    const dead = await deadAmong(overdue.map(backendOf), config);
    for (const loan of overdue) {
      const isStillOut = loans.get(loan.client) === loan;
      if (isStillOut && dead.includes(backendOf(loan))) hangUp(loan.client);
    }
  }

  const timer = setInterval(check, overdueMs).unref();
  return () => clearInterval(timer);
}

interface Loan {
  client: pg.PoolClient;
  sinceMs: number;
}

/** node-postgres keeps the id of the database's process, and leaves it out of its types. */
function backendOf({ client }: Loan): number {
  return (client as unknown as { processID: number }).processID;
}

/** Its query fails, and the pool makes a new connection in its place. */
function hangUp(client: pg.Client): void {
  client.connection.stream.destroy(new Error("The database has stopped answering."));
}

const silentTooLong = `state_change < now() - interval '${silenceMsMax} milliseconds'`;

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

async function deadAmong(backends: number[], config: pg.ClientConfig): Promise<number[]> {
  const probe = new pg.Client({ ...config, query_timeout: silenceMsMax });
  probe.on("error", () => {});
  try {
    await probe.connect();
    await probe.query(evictFrozenBlockers, [backends]);
    const { rows } = await probe.query<{ ours: number }>(findDead, [backends]);
    return rows.map(({ ours }) => ours);
  } catch (error) {
    // A refusal, such as "too many clients", still shows that the database is there.
    return error instanceof pg.DatabaseError ? [] : backends;
  } finally {
    void probe.end();
  }
}
