import { secondMs } from "../domain/time.ts";
import type { Clock } from "../store/clock.ts";
import { dueBookingIds, makeUnsettledDue } from "../store/desk/bookings.ts";
import { advance } from "./bookings/advance.ts";
import type { Desk } from "./desk.ts";
import { sinceLossMs } from "./evidence/lost-history.ts";
import { momentOn } from "./open-file.ts";
import { reviewPassedPromises } from "./shipments/review-promises.ts";

const bookingsPerSweep = 500;
/** A smaller step back only delays a little, and may be no more than a slow reading. */
const replanAfterMs = 30 * secondMs;
const lastStepMs = new WeakMap<Clock, number>();

async function dueBookings(desk: Desk): Promise<string[]> {
  return dueBookingIds(desk.db, await desk.clock.now(desk.db), bookingsPerSweep);
}

/**
 * Finds the bookings that are due. A job that was lost, or never made, is made here. It takes no
 * shipment's lock, so a server that is frozen with one cannot hold it up.
 */
export async function sweep(desk: Desk): Promise<void> {
  await replanAfterClockStep(desk);
  const due = await dueBookings(desk);
  await desk.jobs.enqueue(desk.db, due);
  if (due.length > 0) desk.jobs.wake();
}

/** After a start or a resume, when connectors or the pause may have changed what is due. */
export async function replanUnsettled(desk: Desk): Promise<void> {
  const moment = await momentOn(desk, desk.db);
  sinceLossMs(desk, moment.historyLostAt);
  lastStepMs.set(desk.clock, desk.clock.stopwatch.stepMs(moment.now));
  await makeUnsettledDue(desk.db, moment.now);
}

/** Due times that were written before the clock went back would otherwise lie far ahead. */
async function replanAfterClockStep(desk: Desk): Promise<void> {
  const { clock, db } = desk;
  const stepMs = clock.stopwatch.stepMs(await clock.now(db));
  const wentBackMs = (lastStepMs.get(clock) ?? 0) - stepMs;
  lastStepMs.set(clock, stepMs);
  if (wentBackMs > replanAfterMs) await replanUnsettled(desk);
}

/** Does all that is due, here and now, for a caller that runs no workers. */
export async function workUntilIdle(desk: Desk): Promise<void> {
  while ((await reviewPassedPromises(desk)) > 0);
  for (let due = await dueBookings(desk); due.length > 0; due = await dueBookings(desk)) {
    for (const bookingId of due) await advance(desk, bookingId);
  }
}
