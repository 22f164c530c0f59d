// Tells a server that something was committed, so that it need not keep asking for work.
import { randomUUID } from "node:crypto";
import type { PostgresPool, PostgresPoolClient } from "kysely";
import pg from "pg";
import { secondMs } from "../domain/time.ts";
import { changesRows } from "./prepared.ts";

/** Calls `listener` after commits, until the function that it returns is called. */
export type WatchCommits = (listener: () => void) => () => Promise<void>;

/** Wraps a pool, and watches the commits that this process makes through it. */
export function watchingCommits(pool: PostgresPool): { pool: PostgresPool; watch: WatchCommits } {
  const listeners = new Set<() => void>();

  async function connect() {
    const client = (await pool.connect()) as unknown as pg.PoolClient;
    let hasWritten = false;
    function query(statement: pg.QueryConfig) {
      hasWritten ||= changesRows(statement.text);
      return client.query(statement);
    }
    // A connection goes back only once its transaction has ended.
    function release(): void {
      client.release();
      if (hasWritten) for (const listener of listeners) listener();
    }
    return { query: query as unknown as PostgresPoolClient["query"], release };
  }

  return {
    pool: { connect, end: () => pool.end() },
    watch(listener) {
      listeners.add(listener);
      return async () => void listeners.delete(listener);
    },
  };
}

const channel = "scx_commits";
const notifyEveryMs = 200;
const reconnectAfterMs = 2 * secondMs;
const replyMsMax = 10 * secondMs;

/**
 * Adds the commits of every other server on the database, by LISTEN and NOTIFY. The NOTIFY follows
 * the commit on a connection of its own: inside a transaction it would take a lock that makes all
 * commits wait for each other.
 */
export function acrossServers(watchOwn: WatchCommits, config: pg.ClientConfig): WatchCommits {
  return (listener) => {
    const ownName = randomUUID();
    let client = listen();
    let isStopped = false;
    let reconnecting: NodeJS.Timeout | undefined;
    let notifying: NodeJS.Timeout | undefined;

    function listen(): pg.Client {
      const fresh = new pg.Client({ ...config, query_timeout: replyMsMax });
      const hangUp = () => fresh.connection.stream.destroy();
      fresh.on("error", hangUp);
      fresh.on("notification", ({ payload }) => payload !== ownName && listener());
      fresh.once("end", () => {
        if (!isStopped) reconnecting = setTimeout(reconnect, reconnectAfterMs);
      });
      // Commits may have been missed while nobody listened.
      fresh
        .connect()
        .then(() => fresh.query(`listen ${channel}`))
        .then(listener, hangUp);
      return fresh;
    }

    function reconnect(): void {
      client = listen();
    }

    function notify(): void {
      notifying = undefined;
      const { connection } = client;
      client.query(`notify ${channel}, '${ownName}'`).catch(() => connection.stream.destroy());
    }

    const stopWatchingOwn = watchOwn(() => {
      listener();
      notifying ??= setTimeout(notify, notifyEveryMs);
    });

    return async () => {
      isStopped = true;
      await stopWatchingOwn();
      clearTimeout(reconnecting);
      clearTimeout(notifying);
      client.connection.stream.destroy();
    };
  };
}
