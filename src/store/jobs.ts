import { CompiledQuery } from "kysely";
import PgBoss from "pg-boss";
import type { Database, Transaction } from "./database.ts";
import { takeLock } from "./locks.ts";
import type { Store } from "./store.ts";
import { type Handler, Worker } from "./worker.ts";

/** A job is only a wake-up. The tables hold what is due, so one that is lost is enqueued again. */
export interface Jobs {
  /** Runs on the caller's transaction, if given one. A key already waiting is not queued twice. */
  enqueue(db: Database, keys: string[]): Promise<void>;
  /** Call it after the commit, and this process looks for jobs at once. */
  wake(): void;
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

  /** Deleting a job as it is taken leaves nothing to retry, expire or archive. */
  async function take(tx: Transaction, batchSize: number): Promise<string[]> {
    const options = { db: executorOn(tx), batchSize, priority: false, ignoreStartAfter: true };
    const jobs = await boss.fetch<{ key: string }>(queue, options);
    const ids = jobs.map((job) => job.id);
    if (ids.length > 0) await boss.deleteJob(queue, ids, options);
    return jobs.map((job) => job.data.key);
  }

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
    async work(handler) {
      if (worker) throw new Error("This queue already has its handler.");
      const takeUpTo = (count: number) => db.transaction().execute((tx) => take(tx, count));
      worker = new Worker(takeUpTo, handler, onError);
    },
    stop: async () => worker?.stop(),
  };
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
