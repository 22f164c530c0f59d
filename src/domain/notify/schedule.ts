import { dayMs, hourMs, minuteMs, secondMs } from "../time.ts";

export const deliveryStatuses = ["waiting", "delivered", "withdrawn"] as const;
export type DeliveryStatus = (typeof deliveryStatuses)[number];

const firstWaitMs = 5 * secondMs;
/** The wait is capped so that a receiver has everything within five minutes of coming back. */
const waitMsMax = 5 * minuteMs;

/** Rows are kept for longer than any quote warning, since a row stops a second warning. */
export const keptForMs = 30 * dayMs;
export const quoteWarningMinutesMax = 7 * 24 * 60;

export function waitMsAfter(attempts: number): number {
  return Math.min(firstWaitMs * 2 ** (attempts - 1), waitMsMax);
}

/** A receiver's Retry-After is honoured for up to an hour, so it cannot silence a channel. */
export function quietMsFor(askedMs: number): number {
  return Math.min(askedMs, hourMs);
}

/** The lease outlasts the attempt, so no other server takes a message that is being sent. */
export function leaseMsFor(timeoutMs: number): number {
  return timeoutMs + 20 * secondMs;
}
