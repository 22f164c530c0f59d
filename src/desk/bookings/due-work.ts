import { type Instant, plusMs, secondMs } from "../../domain/time.ts";
import type { Clock } from "../../store/clock.ts";
import { leaseDueBookings, makeUnsettledDue } from "../../store/desk/bookings.ts";
import { readContext } from "../context.ts";
import { sinceLossMs } from "../evidence/lost-history.ts";
import type { Services } from "../services.ts";
import { reviewPassedPromises } from "../shipments/review-promises.ts";
import { advance } from "./advance.ts";

/** Long enough to begin a step, which then says itself when the booking is next due. */
const leaseMs = 2 * secondMs;
/** A smaller step back only delays a little, and may be no more than a slow reading. */
const replanAfterMs = 30 * secondMs;
const lastStepMs = new WeakMap<Clock, number>();

/** It takes no shipment's lock, so a server that is frozen with one cannot hold it up. */
export async function leaseDue({ db, clock }: Pick<Services, "db" | "clock">, count: number) {
  const now = await clock.now(db);
  return leaseDueBookings(db, { now, until: plusMs(now, leaseMs), count });
}

/** After a start or a resume, when connectors or the pause may have changed what is due. */
export async function replanUnsettled(services: Services): Promise<void> {
  const context = await readContext(services, services.db);
  sinceLossMs(services, context.historyLostAt);
  sinceLossMs(services, context.downtime?.from ?? null);
  lastStepMs.set(services.clock, services.clock.stopwatch.stepMs(context.now));
  await makeUnsettledDue(services.db, context.now);
}

/** Due times that were written before the clock went back would otherwise lie far ahead. */
export async function replanIfClockWentBack(services: Services, now: Instant): Promise<void> {
  const { clock } = services;
  const stepMs = clock.stopwatch.stepMs(now);
  const wentBackMs = (lastStepMs.get(clock) ?? 0) - stepMs;
  lastStepMs.set(clock, stepMs);
  if (wentBackMs > replanAfterMs) await replanUnsettled(services);
}

/** Does all that is due, here and now, for a caller that runs no scheduler. */
export async function workUntilIdle(services: Services): Promise<void> {
  while ((await reviewPassedPromises(services)) > 0);
  for (;;) {
    const [bookingId] = await leaseDue(services, 1);
    if (!bookingId) return;
    await advance(services, bookingId);
  }
}
