import { dueBookingIds, makeUnsettledDue } from "../store/desk/bookings.ts";
import { advance } from "./bookings/advance.ts";
import type { Desk } from "./desk.ts";
import { reviewPassedPromises } from "./shipments/review-promises.ts";

const bookingsPerSweep = 500;

async function dueBookings(desk: Desk): Promise<string[]> {
  return dueBookingIds(desk.db, await desk.clock.now(desk.db), bookingsPerSweep);
}

/**
 * Finds the bookings that are due. A job that was lost, or never made, is made here. It takes no
 * shipment's lock, so a server that is frozen with one cannot hold it up.
 */
export async function sweep(desk: Desk): Promise<void> {
  const due = await dueBookings(desk);
  await desk.jobs.enqueue(desk.db, due);
  if (due.length > 0) desk.jobs.wake();
}

/** After a start or a resume, when connectors or the pause may have changed what is due. */
export async function replanUnsettled(desk: Desk): Promise<void> {
  await makeUnsettledDue(desk.db, await desk.clock.now(desk.db));
}

/** Does all that is due, here and now, for a caller that runs no workers. */
export async function workUntilIdle(desk: Desk): Promise<void> {
  while ((await reviewPassedPromises(desk)) > 0);
  for (let due = await dueBookings(desk); due.length > 0; due = await dueBookings(desk)) {
    for (const bookingId of due) await advance(desk, bookingId);
  }
}
