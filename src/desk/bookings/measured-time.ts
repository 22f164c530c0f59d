import type { Booking } from "../../domain/booking/booking.ts";
import type { ConnectorCapabilities } from "../../domain/booking/capabilities.ts";
import { sendWindowMs, settlingSpanMs } from "../../domain/booking/dispatch.ts";
import type { Order } from "../../domain/booking/order.ts";
import { type Instant, plusMs } from "../../domain/time.ts";
import type { Clock } from "../../store/clock.ts";

// The wall clock can be stepped, so these functions check it against the monotonic clock.

/** How much longer this process must watch a sent order before its absence means anything. */
export function remainingWaitMs(
  clock: Clock,
  order: Order,
  declares: ConnectorCapabilities,
): number {
  if (!order.dispatch.sendDeadline) return 0;
  return Math.max(0, Math.ceil(settlingSpanMs(order, declares) - watchedMs(clock, order)));
}

function watchedMs({ stopwatch }: Clock, { wireReference, dispatch }: Order): number {
  return stopwatch.sinceFirstSeenMs(`${wireReference} ${dispatch.sentAt} ${dispatch.sendDeadline}`);
}

/** The time by the wall clock and by measurement. They are the same unless it has been stepped. */
export function clockBounds({ stopwatch }: Clock, now: Instant) {
  const stepMs = stopwatch.stepMs(now);
  const aheadMs = Math.max(0, stepMs);
  const latest = plusMs(now, Math.max(0, -stepMs));
  return { stepMs, aheadMs, earliest: plusMs(now, -aheadMs), latest };
}

/** The measured times that `nextStep` needs. Calling it starts the timer for each new order. */
export function monotonicTimingsFor(
  clock: Clock,
  booking: Booking,
  declares: ConnectorCapabilities,
  now: Instant,
) {
  const unwatched = (order: Order) => remainingWaitMs(clock, order, declares);
  [booking, ...booking.cancellations].forEach(unwatched);
  return { unwatchedMs: unwatched, clockAheadMs: clockBounds(clock, now).aheadMs };
}

export function isBeforeDeadline(clock: Clock, order: Order, now: Instant): boolean {
  const { sendDeadline, clockAheadMs = 0 } = order.dispatch;
  // A deadline that was set by a clock that ran ahead is that much too late by measurement.
  const measured = plusMs(now, clockAheadMs - clock.stopwatch.stepMs(now));
  // Elapsed time is checked too, so that setting the clock back cannot reopen the send window.
  const isInWindow = watchedMs(clock, order) < sendWindowMs(order);
  return sendDeadline !== null && now < sendDeadline && measured < sendDeadline && isInWindow;
}
