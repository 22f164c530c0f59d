import { sum } from "../lists.ts";
import { inBaseMinor, type Money } from "../money.ts";
import type { Booking, Cancellation } from "./booking.ts";
import { standingBookings } from "./records.ts";

/** What a booking counts for against limits and budget: money spent, or money that may be. */
export function spendOf(booking: Booking): number {
  const cancelled = booking.cancellations.filter(({ status }) => status === "confirmed");
  const notRefunded = cancelled.map((cancellation) => notRefundedOf(cancellation, booking));
  const variances = booking.variances.map(
    ({ kind, amount }) => (kind === "charge" ? 1 : -1) * priced(amount, booking),
  );
  return Math.max(0, principalOf(booking, cancelled) + sum(notRefunded) + sum(variances));
}

function principalOf(booking: Booking, cancelled: Cancellation[]): number {
  const approved = priced(booking.action.cost, booking);
  switch (booking.status) {
    case "authorized":
    case "sending":
    case "acknowledged":
    case "unknown":
      return approved;
    case "booked":
      return booking.receipt ? priced(booking.receipt.cost, booking) : approved;
    case "mismatch": {
      // Until a manager rules, hold the larger of our figure and the carrier's.
      const theirs = sum(standingBookings(booking).map(({ cost }) => priced(cost, booking)));
      const heldApart = sum(cancelled.map(({ action }) => priced(action.cost, booking)));
      return Math.max(theirs, approved - heldApart);
    }
    case "refused":
    case "declined":
    case "not_booked":
    case "cancelled":
      return 0;
  }
}

function notRefundedOf({ action, refund }: Cancellation, booking: Booking): number {
  const cost = priced(action.cost, booking);
  if (refund?.status !== "refunded") return cost;
  // A refund that cannot be converted releases nothing, until a manager records its worth.
  const refunded = refund.amount ? (inBaseMinor(refund.amount, booking.pricing) ?? 0) : cost;
  return Math.max(0, cost - refunded);
}

/** A charge in a currency with no rate counts as the approved amount until a manager rules. */
function priced(amount: Money, { action, pricing }: Booking): number {
  return inBaseMinor(amount, pricing) ?? inBaseMinor(action.cost, pricing) ?? 0;
}

export function isWithinTolerance(cost: Money, { action, pricing }: Booking): boolean {
  if (cost.currency !== action.cost.currency) return false;
  const difference = Math.abs(cost.minor - action.cost.minor);
  return difference * 100 <= action.cost.minor * pricing.costTolerancePercent;
}
