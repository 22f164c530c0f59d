import { sql } from "kysely";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { type Jobs, openJobs } from "../../src/store/jobs.ts";
import type { Store } from "../../src/store/open.ts";
import { openTestStore } from "../support/store.ts";
import { gate } from "./support.ts";

let store: Store;
let jobs: Jobs;
let errors: unknown[];
let ran: string[];

beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());
beforeEach(async () => {
  [errors, ran] = [[], []];
  jobs = await openJobs(store, { onError: (error) => errors.push(error) });
});
afterEach(async () => {
  await jobs.stop();
  await sql`delete from pgboss.job`.execute(store.db);
  expect(errors).toEqual([]);
});

const record = async (key: string) => void ran.push(key);
const keysUpTo = (count: number) => Array.from({ length: count }, (_, index) => `key-${index}`);

async function send(...keys: string[]) {
  await jobs.enqueue(store.db, keys);
  jobs.wake();
}

async function storedJobs() {
  const { rows } =
    await sql`select id from pgboss.job union all select id from pgboss.archive`.execute(store.db);
  return rows.length;
}

test("a job runs if its transaction commits, and never if it rolls back", async () => {
  await jobs.work(record);
  const undone = store.db.transaction().execute(async (tx) => {
    await jobs.enqueue(tx, ["undone"]);
    jobs.wake();
    throw new Error("no");
  });
  await expect(undone).rejects.toThrow("no");
  await store.db.transaction().execute((tx) => jobs.enqueue(tx, ["kept"]));

  await expect.poll(() => ran).toContain("kept");
  await jobs.stop();
  expect(ran).toEqual(["kept"]);
  expect(await storedJobs()).toBe(0);
});

test("a waiting key is queued once, and can be queued again after it has run", async () => {
  await send("a", "a", 'it\'s "b"');
  await send("a");
  await send();
  expect(await storedJobs()).toBe(2);

  await jobs.work(record);
  await expect.poll(() => ran.toSorted()).toEqual(["a", 'it\'s "b"']);
  await send("a");
  await expect.poll(() => ran.length).toBe(3);
});

test("a slow key holds up no other, and runs just once more however often it is sent", async () => {
  const carrier = gate();
  await jobs.work(async (key) => {
    ran.push(key);
    if (key === "slow") await carrier.opened;
  });
  for (const key of keysUpTo(4)) {
    await send("slow", key);
    await expect.poll(() => ran).toContain(key);
  }
  const slowRuns = () => ran.filter((key) => key === "slow").length;
  expect(slowRuns()).toBe(1);

  carrier.open();
  await expect.poll(slowRuns).toBe(2);
  await jobs.stop();
  expect(slowRuns()).toBe(2);
});

test("64 run at once, and stopping waits for them and leaves the rest queued", async () => {
  const carrier = gate();
  let finished = 0;
  await send(...keysUpTo(100));
  await jobs.work(async (key) => {
    ran.push(key);
    await carrier.opened;
    finished++;
  });
  await expect.poll(() => ran.length).toBe(64);

  const finishedAtStop = jobs.stop().then(() => finished);
  expect(await storedJobs()).toBe(36);
  carrier.open();
  expect(await finishedAtStop).toBe(64);
  expect(ran).toHaveLength(64);
});

test("a wake-up drains a backlog with the polling timer stopped, and leaves no rows", async () => {
  const drained = gate();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  try {
    await jobs.work(async (key) => {
      await sql`select 1`.execute(store.db);
      if (ran.push(key) === 1000) drained.open();
    });
    await send(...keysUpTo(1000));
    await drained.opened;
    await jobs.stop();
  } finally {
    vi.useRealTimers();
  }
  expect(ran.toSorted()).toEqual(keysUpTo(1000).sort());
  expect(await storedJobs()).toBe(0);
});

test("a handler's error is reported, and its job is not retried", async () => {
  const failure = new Error("bug");
  await jobs.work(() => Promise.reject(failure));
  await send("a");
  await expect.poll(() => errors.length).toBe(1);
  expect(await storedJobs()).toBe(0);
  expect(errors.splice(0)).toEqual([failure]);
});
