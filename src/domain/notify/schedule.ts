import { dayMs, hourMs, minuteMs, secondMs } from "../time.ts";

export const deliveryStatuses = ["waiting", "delivered", "withdrawn"] as const;
export type DeliveryStatus = (typeof deliveryStatuses)[number];

const firstWaitMs = 5 * secondMs;
/** So that a receiver has everything within five minutes of coming back. */
const waitMsMax = 5 * minuteMs;

/** Must outlast the longest quote warning: a warning's row is what stops a second one. */
export const keptForMs = 30 * dayMs;
export const quoteWarningMinutesMax = 7 * 24 * 60;

export function waitMsAfter(attempts: number): number {
  return Math.min(firstWaitMs * 2 ** (attempts - 1), waitMsMax);
}

/** A receiver's request for quiet is honoured, short of silencing its channel. */
export function quietMsFor(askedMs: number): number {
  return Math.min(askedMs, hourMs);
}

/** Outlasts the attempt, so that no other server takes a message that is still being sent. */
export function leaseMsFor(timeoutMs: number): number {
  return timeoutMs + 20 * secondMs;
}
