import { sql } from "kysely";
import { afterAll, expect, test, vi } from "vitest";
import { leaseDue } from "../../src/desk/bookings/worker.ts";
import { sealJournal } from "../../src/desk/evidence/seal.ts";
import { matchWaitingInvoices } from "../../src/desk/finance/match-waiting.ts";
import { refreshQueue } from "../../src/desk/queue/relist.ts";
import { trackNewLegs } from "../../src/desk/tracking/track-legs.ts";
import { dayMs } from "../../src/domain/time.ts";
import { dueTimes, readWaits } from "../../src/store/due-times.ts";
import { scheduler } from "../../src/store/migrations/020-scheduler.ts";
import { openWorld } from "../support/world.ts";

const world = await openWorld();
const { services, clock } = world;
const { db } = services;
afterAll(world.close);

async function isDue(due): Promise<boolean> {
  const { waitsMs } = await readWaits(db, clock, [due]);
  return waitsMs[0] <= 0;
}

test("each kind of work is due from its cause until it is done", async () => {
  async function expectDueUntil(due, work) {
    expect(await isDue(due)).toBe(true);
    await work(services);
    expect(await isDue(due)).toBe(false);
  }
  await world.approved((await world.addCarrier()).name);
  await expectDueUntil(dueTimes.bookingStep, () => world.work());
  await expectDueUntil(dueTimes.untrackedLeg, trackNewLegs);
  await expectDueUntil(dueTimes.newReference, matchWaitingInvoices);

  await world.lateShipment();
  await world.changePolicy({ costTolerancePercent: 1 });
  await expectDueUntil(dueTimes.staleListing, refreshQueue);
  clock.advance(12 * dayMs);
  await expectDueUntil(dueTimes.passedPromise, () => world.work());

  expect(await isDue(dueTimes.unsignedEntry(0))).toBe(true);
  const { size } = (await sealJournal(services)).checkpoint;
  expect(await isDue(dueTimes.unsignedEntry(size))).toBe(false);
  expect(await isDue(dueTimes.unsignedEntry(size + 1)), "a log that has shrunk").toBe(true);
});

test("servers that lease together share the due bookings, which fall due again if they die", async () => {
  const carrier = await world.addCarrier();
  const ids = [];
  for (const _ of [1, 2, 3, 4]) ids.push((await world.approved(carrier.name)).bookingId);

  const leased = await Promise.all([1, 2, 3].map(() => leaseDue(services, 2)));
  expect(leased.flat().sort()).toEqual(ids.toSorted());
  expect(await leaseDue(services, 10)).toEqual([]);
  await world.work(2);
  expect(carrier.ledger.bookings).toHaveLength(4);
});

test("a write wakes the watcher once it is committed, and a read does not", async () => {
  const listener = vi.fn();
  const stop = world.workspace.store.watchCommits(listener);
  // On PostgreSQL it is also woken once it has begun to listen.
  if (world.workspace.store.kind === "postgres")
    await expect.poll(() => listener).toHaveBeenCalled();
  listener.mockClear();

  await db.transaction().execute(async (tx) => {
    await sql`update workspace set sending_paused = false`.execute(tx);
    expect(listener).not.toHaveBeenCalled();
  });
  await sql`select from workspace for update`.execute(db);
  expect(listener).toHaveBeenCalledTimes(1);
  await stop();
});

test.each([
  [["due"], false],
  [["due", "another program's"], true],
])("of an old job queue with %j, the schema is kept: %s", async (queues, isKept) => {
  await sql`create schema pgboss`.execute(db);
  await sql`create table pgboss.queue (name text)`.execute(db);
  await sql`insert into pgboss.queue select unnest(${queues}::text[])`.execute(db);
  await sql.raw(scheduler).execute(db);
  const { rows } = await sql`select from pg_namespace where nspname = 'pgboss'`.execute(db);
  expect(rows.length > 0).toBe(isKept);
  await sql`drop schema if exists pgboss cascade`.execute(db);
});
