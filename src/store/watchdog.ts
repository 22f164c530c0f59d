import type { Socket } from "node:net";
import pg from "pg";
import { secondMs } from "../domain/time.ts";
import { labelOf, pooledStatement, releaseLabel } from "./pooler.ts";

/** No transaction spans a network call, so a party that is this quiet is frozen or gone. */
export const silenceMsMax = 10 * secondMs;

interface Watch {
  config: pg.ClientConfig;
  silenceMs: number;
  isPooled: boolean;
}

/**
 * A query has no time limit, since a migration or a report may rightly take long. But a connection
 * can go dead and stay open, and then neither side would ever give up. So when one that is in use
 * falls quiet, a new connection asks the database what it is doing. Returns a way to stop.
 */
export function watchConnections(pool: pg.Pool, watch: Watch): () => void {
  /** Each connection in use, and the bytes that it had carried by the last check. */
  const inUse = new Map<pg.Client, number | null>();
  /** The bytes that a connection had carried when it was last found to have no backend. */
  const unseenAt = new WeakMap<pg.Client, number | null>();
  pool.on("acquire", (client) => inUse.set(client, null));
  pool.on("release", (_, client) => inUse.delete(client));

  async function check(): Promise<void> {
    const quiet = [...inUse].filter(([client, bytes]) => bytes === bytesCarriedBy(client));
    for (const client of inUse.keys()) inUse.set(client, bytesCarriedBy(client));
    if (quiet.length === 0) return;

    const clients = quiet.map(([client]) => client);
    const { dead, unseen } = await examine(clients, watch);
    for (const [client, bytes] of quiet) {
      if (bytes !== bytesCarriedBy(client)) continue;
      const isUnseen = unseen.includes(client);
      if (dead.includes(client) || (isUnseen && unseenAt.get(client) === bytes)) hangUp(client);
      else if (isUnseen) unseenAt.set(client, bytes);
    }
  }

  const timer = setInterval(check, watch.silenceMs / 2).unref();
  return () => clearInterval(timer);
}

function bytesCarriedBy(client: pg.Client): number {
  const { bytesRead, bytesWritten } = client.connection.stream as Socket;
  return bytesRead + bytesWritten;
}

/** node-postgres keeps the id of the database's process, and leaves it out of its types. */
export function backendOf(client: pg.Client): number {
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
    and query like $3 and wait_event_type = 'Client' and ${silentTooLong}
`;

const findDead = `
  select ours from unnest($1::int[]) as ours left join pg_stat_activity on pid = ours
  where pid is null or (wait_event_type = 'Client' and ${silentTooLong})
`;

const findLabelled = `
  select place::int, pid from unnest($1::text[]) with ordinality as ours (label, place)
  join pg_stat_activity on state <> 'idle' and starts_with(query, label)
`;

interface Verdict {
  dead: pg.Client[];
  /** The pooler has no backend for these: they are dead, or their answer is on its way. */
  unseen: pg.Client[];
}

async function examine(clients: pg.Client[], watch: Watch): Promise<Verdict> {
  const { config, silenceMs, isPooled } = watch;
  const probe = new pg.Client({ ...config, query_timeout: silenceMs });
  probe.on("error", () => {});
  const ask: Ask = async (text, ...values) =>
    (await probe.query(`${releaseLabel} ${text}`, values)).rows;
  let hasConnected = false;

  try {
    await probe.connect();
    hasConnected = true;
    const backends = isPooled ? await backendsLentTo(clients, ask) : clients.map(backendOf);
    const known = backends.filter((pid) => pid !== undefined);
    // Some poolers give all their clients one name, so there only a label marks a backend as ours.
    await ask(evictFrozenBlockers, known, silenceMs, isPooled ? pooledStatement : "%");
    const dead = await ask<{ ours: number }>(findDead, known, silenceMs);
    return {
      dead: clients.filter((_, at) => dead.some(({ ours }) => ours === backends[at])),
      unseen: clients.filter((_, at) => backends[at] === undefined),
    };
  } catch (error) {
    // A refusal, such as "too many clients", still shows that the database is there. So does a
    // pooler that lets the probe in and keeps it waiting, as it does while every backend is busy.
    const isThere = error instanceof pg.DatabaseError || (isPooled && hasConnected);
    return { dead: isThere ? [] : clients, unseen: [] };
  } finally {
    void probe.end();
  }
}

type Ask = <Row>(text: string, ...values: unknown[]) => Promise<Row[]>;

/** A pooler serves its queue in order, so by now each client that waited there has its backend. */
async function backendsLentTo(clients: pg.Client[], ask: Ask): Promise<(number | undefined)[]> {
  const rows = await ask<{ place: number; pid: number }>(findLabelled, clients.map(labelOf));
  return clients.map((_, at) => rows.find(({ place }) => place === at + 1)?.pid);
}
