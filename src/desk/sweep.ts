import { secondMs } from "../domain/time.ts";
import type { Clock } from "../store/clock.ts";
import { dueBookingIds, makeUnsettledDue } from "../store/desk/bookings.ts";
import { advance } from "./bookings/advance.ts";
import { readContext } from "./context.ts";
import { sinceLossMs } from "./evidence/lost-history.ts";
import type { Services } from "./services.ts";
import { reviewPassedPromises } from "./shipments/review-promises.ts";

const bookingsPerSweep = 500;
/** A smaller step back only delays a little, and may be no more than a slow reading. */
const replanAfterMs = 30 * secondMs;
const lastStepMs = new WeakMap<Clock, number>();

async function dueBookings(services: Services): Promise<string[]> {
  return dueBookingIds(services.db, await services.clock.now(services.db), bookingsPerSweep);
}

/**
 * Finds the bookings that are due. A job that was lost, or never made, is made here. It takes no
 * shipment's lock, so a server that is frozen with one cannot hold it up.
 */
export async function sweep(services: Services): Promise<void> {
  await replanAfterClockStep(services);
  const due = await dueBookings(services);
  await services.jobs.enqueue(services.db, due);
  if (due.length > 0) services.jobs.wake();
}

/** After a start or a resume, when connectors or the pause may have changed what is due. */
export async function replanUnsettled(services: Services): Promise<void> {
  const context = await readContext(services, services.db);
  sinceLossMs(services, context.historyLostAt);
  lastStepMs.set(services.clock, services.clock.stopwatch.stepMs(context.now));
  await makeUnsettledDue(services.db, context.now);
}

/** Due times that were written before the clock went back would otherwise lie far ahead. */
async function replanAfterClockStep(services: Services): Promise<void> {
  const { clock, db } = services;
  const stepMs = clock.stopwatch.stepMs(await clock.now(db));
  const wentBackMs = (lastStepMs.get(clock) ?? 0) - stepMs;
  lastStepMs.set(clock, stepMs);
  if (wentBackMs > replanAfterMs) await replanUnsettled(services);
}

/** Does all that is due, here and now, for a caller that runs no workers. */
export async function workUntilIdle(services: Services): Promise<void> {
  while ((await reviewPassedPromises(services)) > 0);
  for (let due = await dueBookings(services); due.length > 0; due = await dueBookings(services)) {
    for (const bookingId of due) await advance(services, bookingId);
  }
}
