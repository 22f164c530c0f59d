import { CompiledQuery, sql } from "kysely";
import PgBoss from "pg-boss";
import type { Database } from "./database.ts";
import { takeLock } from "./locks.ts";
import type { Store } from "./store.ts";
import { type Handler, Worker } from "./worker.ts";

/** A job is only a wake-up. The tables hold what is due, so one that is lost is enqueued again. */
export interface Jobs {
  /** Runs on the caller's transaction, if given one. A key already waiting is not queued twice. */
  enqueue(db: Database, keys: string[]): Promise<void>;
  /** Call it after the commit, and this process looks for jobs at once. */
  wake(): void;
  /** Skips the queue, if this process takes jobs and has room. Otherwise the next sweep finds it. */
  runNow(key: string): Promise<void>;
  /** Starts taking jobs, and returns. */
  work(handler: Handler): Promise<void>;
  /** Stops taking jobs, and waits for the handlers that are running. */
  stop(): Promise<void>;
}

const queue = "due";

export async function openJobs(
  { db }: Store,
  { onError }: { onError(error: unknown): void },
): Promise<Jobs> {
  await install(db);
  const boss = bossOn(db);
  let worker: Worker | undefined;

  return {
    async enqueue(on, keys) {
      if (keys.length === 0) return;
      // In one order everywhere, so that two servers with the same keys cannot deadlock.
      const jobs = keys
        .toSorted()
        .map((key) => ({ name: queue, singletonKey: key, data: { key } }));
      await boss.insert(jobs, { db: executorOn(on) });
    },
    wake: () => worker?.wake(),
    runNow: async (key) => worker?.runNow(key),
    async work(handler) {
      if (worker) throw new Error("This queue already has its handler.");
      worker = new Worker((count) => take(db, count), handler, onError);
    },
    stop: async () => worker?.stop(),
  };
}

/**
 * Deleting a job as it is taken leaves nothing to retry, expire or archive. pg-boss would need two
 * statements, and a server that froze between them would hold up every other server's sweep.
 */
async function take(db: Database, count: number): Promise<string[]> {
  const { rows } = await sql<{ key: string }>`
    delete from pgboss.job
    where name = ${queue} and id = any(array(
      select id from pgboss.job where name = ${queue}
      order by created_on, id limit ${count} for update skip locked
    ))
    returning singleton_key as key
  `.execute(db);
  return rows.map(({ key }) => key);
}

/** Servers that start together take turns. Twice, because pg-boss commits after the first step. */
async function install(db: Database): Promise<void> {
  const inTurn = (step: (boss: PgBoss) => Promise<unknown>) =>
    db.transaction().execute(async (tx) => {
      await takeLock(tx, "schema");
      await step(bossOn(tx));
    });
  await inTurn((boss) => boss.start());
  await inTurn((boss) => boss.createQueue(queue, { name: queue, policy: "short", retryLimit: 0 }));
}

/** With these off, pg-boss has no timers or connections of its own, and needs no stopping. */
function bossOn(db: Database): PgBoss {
  return new PgBoss({ db: executorOn(db), supervise: false, schedule: false });
}

function executorOn(db: Database): PgBoss.Db {
  return { executeSql: (text, values) => db.executeQuery(CompiledQuery.raw(text, values)) };
}
