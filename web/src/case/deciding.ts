import type { Schemas } from "../api/client.ts";

export function hasOrderOut({ bookings, earlierBookings }: Schemas["Case"]): boolean {
  return [...bookings, ...earlierBookings].some(({ settled }) => !settled);
}

/** Advice to buy, beside an order that is out, would read as if that order had failed. */
export function isDecidingOn(shown: Schemas["Case"]): boolean {
  return shown.status === "detected" && !hasOrderOut(shown);
}

export function isHeld({ risk }: Schemas["Case"]): boolean {
  return risk.exceptions.some((kind) => kind === "hold" || kind === "customs_hold");
}
