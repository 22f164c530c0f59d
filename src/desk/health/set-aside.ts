import { machineFaultIn } from "../../domain/machine-fault.ts";
import { minuteMs, secondMs } from "../../domain/time.ts";
import { databaseClock } from "../../store/clock.ts";
import type { Database } from "../../store/database.ts";
import type { Desk } from "../desk.ts";

// A record that a background job fails on is set aside for a while, and the job goes on with the
// rest. Each server keeps its own list, so a restart with a mended release tries them all again.

/** Short, since the first failure is often a lock or a connection, and a booking may be waiting. */
const firstRestMs = secondMs / 2;
const restMsMax = 5 * minuteMs;
/** A record that its job has not come back for by then is no longer due. */
const forgottenAfterMs = 2 * minuteMs;

type Site = Pick<Desk, "db" | "log">;

export interface SetAside {
  job: string;
  record: string;
  failures: number;
}

const lists = new WeakMap<Database, Map<string, SetAside & { restsUntil: number }>>();

function listOf(db: Database) {
  const list = lists.get(db) ?? new Map<string, SetAside & { restsUntil: number }>();
  lists.set(db, list);
  for (const [key, { restsUntil }] of list) {
    if (performance.now() > restsUntil + forgottenAfterMs) list.delete(key);
  }
  return list;
}

export function recordsSetAside(db: Database): SetAside[] {
  return [...listOf(db).values()].map(({ job, record, failures }) => ({ job, record, failures }));
}

export function restMsAfter(failures: number): number {
  return Math.min(firstRestMs * 2 ** (failures - 1), restMsMax);
}

interface Search<Item> {
  limit: number;
  find(limit: number): Promise<Item[]>;
  recordOf(item: Item): string;
}

/** What is due, less what is resting. It asks for more, so that those cannot fill every batch. */
export async function findDue<Item>({ db }: Site, job: string, search: Search<Item>) {
  const resting = new Set(
    [...listOf(db).values()]
      .filter((each) => each.job === job && each.restsUntil > performance.now())
      .map(({ record }) => record),
  );
  const found = await search.find(search.limit + resting.size);
  return found.filter((item) => !resting.has(search.recordOf(item))).slice(0, search.limit);
}

/** Works on one record, and says whether that went well. A fault of the store is thrown. */
export async function tryRecord(
  site: Site,
  job: string,
  record: string,
  work: () => Promise<unknown>,
) {
  const key = `${job}: ${record}`;
  try {
    await work();
    lists.get(site.db)?.delete(key);
    return true;
  } catch (err) {
    await throwIfNotTheRecords(site, err);
    const list = listOf(site.db);
    const failures = (list.get(key)?.failures ?? 0) + 1;
    list.set(key, { job, record, failures, restsUntil: performance.now() + restMsAfter(failures) });
    site.log.error({ err, record, failures }, `The ${job} has set a record aside, and goes on.`);
    return false;
  }
}

interface BatchJob<Item> extends Search<Item> {
  /** All or nothing, and safe to repeat. */
  work(batch: Item[]): Promise<unknown>;
}

/** Does one batch, halving it until whatever fails stands alone. Returns the batch's size. */
export async function workBatch<Item>(site: Site, job: string, batchJob: BatchJob<Item>) {
  const { work, recordOf } = batchJob;

  async function workOn(items: Item[]): Promise<void> {
    const [first] = items;
    if (first === undefined) return;
    if (items.length === 1)
      return void (await tryRecord(site, job, recordOf(first), () => work(items)));
    try {
      await work(items);
      for (const item of items) lists.get(site.db)?.delete(`${job}: ${recordOf(item)}`);
    } catch (error) {
      await throwIfNotTheRecords(site, error);
      const half = Math.ceil(items.length / 2);
      await workOn(items.slice(0, half));
      await workOn(items.slice(half));
    }
  }

  const batch = await findDue(site, job, batchJob);
  await workOn(batch);
  return batch.length;
}

async function throwIfNotTheRecords({ db }: Site, error: unknown): Promise<void> {
  const isStoreUp = !machineFaultIn(error) && (await databaseClock.now(db).catch(() => null));
  if (!isStoreUp) throw error;
}
