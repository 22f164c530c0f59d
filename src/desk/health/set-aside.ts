import { machineFaultIn } from "../../domain/machine-fault.ts";
import { minuteMs, secondMs } from "../../domain/time.ts";
import { databaseClock } from "../../store/clock.ts";
import type { Database } from "../../store/database.ts";
import type { Services } from "../services.ts";

// A record that a background job fails on is set aside for a while, and the job goes on with the
// rest. Each server keeps its own list, so a restart with a mended release tries them all again.

/** The first rest is short, since the cause is often a lock and a booking may be waiting. */
const firstRestMs = secondMs / 2;
const restMsMax = 5 * minuteMs;
/** A record that its job has not come back for by then is no longer due. */
const forgottenAfterMs = 2 * minuteMs;

type JobServices = Pick<Services, "db" | "log">;
type Failures = Map<string, { failures: number; restsUntil: number }>;

const failuresByJob = new WeakMap<Database, Map<string, Failures>>();

function failuresOf(db: Database, job: string): Failures {
  const jobs = failuresByJob.get(db) ?? new Map<string, Failures>();
  const records: Failures = jobs.get(job) ?? new Map();
  failuresByJob.set(db, jobs.set(job, records));
  return records;
}

export function recordsSetAside(db: Database) {
  const jobs = [...(failuresByJob.get(db) ?? [])];
  return jobs.flatMap(([job, records]) =>
    [...records]
      .filter(([, { restsUntil }]) => performance.now() < restsUntil + forgottenAfterMs)
      .map(([record, { failures }]) => ({ job, record, failures })),
  );
}

/**
 * Works on one record, unless it is resting, and says whether it is done. A fault of the machine or
 * of the store is thrown, since the next record would fare no better.
 */
export async function runUnlessBackingOff(
  { db, log }: JobServices,
  { job, record }: { job: string; record: string },
  work: () => Promise<unknown>,
): Promise<boolean> {
  const records = failuresOf(db, job);
  if (isResting(records, record)) return false;
  try {
    await work();
    records.delete(record);
    return true;
  } catch (err) {
    if (!(await mayBeTheRecord(db, err))) throw err;
    const failures = (records.get(record)?.failures ?? 0) + 1;
    const restMs = Math.min(firstRestMs * 2 ** (failures - 1), restMsMax);
    records.set(record, { failures, restsUntil: performance.now() + restMs });
    log.error({ err, record, failures }, `The ${job} has set a record aside, and goes on.`);
    return false;
  }
}

interface BatchJob<Item> {
  job: string;
  limit: number;
  find(limit: number): Promise<Item[]>;
  recordOf(item: Item): string;
  /** This must handle the whole batch, or none of it. */
  work(batch: Item[]): Promise<unknown>;
}

/** Does one batch, halving it until whatever fails stands alone. Returns the batch's size. */
export async function workBatch<Item>(services: JobServices, batchJob: BatchJob<Item>) {
  const { job, limit, find, recordOf, work } = batchJob;
  const records = failuresOf(services.db, job);

  async function workOn(items: Item[]): Promise<unknown> {
    const [record, ...others] = new Set(items.map(recordOf));
    if (record === undefined) return;
    if (others.length === 0)
      return runUnlessBackingOff(services, { job, record }, () => work(items));
    try {
      await work(items);
      for (const done of [record, ...others]) records.delete(done);
    } catch (error) {
      if (!(await mayBeTheRecord(services.db, error))) throw error;
      const half = Math.ceil(items.length / 2);
      await workOn(items.slice(0, half));
      await workOn(items.slice(half));
    }
  }

  // More is asked for, so that the records set aside cannot fill every batch.
  const found = await find(limit + records.size);
  const batch = found.filter((item) => !isResting(records, recordOf(item))).slice(0, limit);
  await workOn(batch);
  return batch.length;
}

function isResting(records: Failures, record: string): boolean {
  return performance.now() < (records.get(record)?.restsUntil ?? 0);
}

async function mayBeTheRecord(db: Database, error: unknown): Promise<boolean> {
  return !machineFaultIn(error) && (await databaseClock.now(db).catch(() => null)) !== null;
}
