import { type Books, differenceMinor } from "../finance/billing.ts";
import { sum } from "../lists.ts";
import { baseMoney, inBaseMinor, type Money } from "../money.ts";
import type { Booking, Cancellation, Variance } from "./booking.ts";
import { bookingLifecycle } from "./lifecycle.ts";
import { standingBookings } from "./records.ts";

/** What a booking counts for against limits and budget: money spent, or money that may be. */
export function spendOf(booking: Booking): number {
  return booksOf(booking).expectedMinor + Math.max(0, invoiceDifferenceOf(booking));
}

/** The part of its spend that is not certain: all of it until it is settled, then a refund to come. */
export function heldOf(booking: Booking): number {
  if (!bookingLifecycle[booking.status].settled) return spendOf(booking);
  const awaited = cancelledIn(booking).filter(
    ({ refund }) => !refund || refund.status === "pending",
  );
  return Math.min(spendOf(booking), costOf(awaited, booking));
}

export function refundedOf(booking: Booking): number {
  return sum(cancelledIn(booking).map((cancellation) => refundOn(cancellation, booking)));
}

/** Above zero where it is invoiced for more than we expect. Less frees nothing: more may come. */
export function invoiceDifferenceOf(booking: Booking): number {
  const { bills = [], pricing } = booking;
  return bills.length > 0 ? differenceMinor(bills, booksOf(booking), pricing) : 0;
}

/** Those that a manager recorded, and whatever the invoices charge beyond them. */
export function variancesOf(booking: Booking): Variance[] {
  const excessMinor = invoiceDifferenceOf(booking);
  const at = booking.bills?.at(-1)?.matchedAt;
  if (excessMinor <= 0 || !at) return booking.variances;
  const amount = baseMoney(excessMinor, booking.pricing);
  const reason = "Invoiced beyond what is on record.";
  return [...booking.variances, { kind: "charge", amount, reason, at }];
}

function booksOf(booking: Booking): Books {
  const cancelledMinor = costOf(cancelledIn(booking), booking);
  const priceMinor = principalOf(booking, cancelledMinor) + cancelledMinor;
  const givenBackMinor = refundedOf(booking) + recordedOf("credit", booking);
  const expectedMinor = Math.max(0, priceMinor + recordedOf("charge", booking) - givenBackMinor);
  return { priceMinor, givenBackMinor, expectedMinor };
}

function cancelledIn({ cancellations }: Booking): Cancellation[] {
  return cancellations.filter(({ status }) => status === "confirmed");
}

function costOf(cancellations: Cancellation[], booking: Booking): number {
  return sum(cancellations.map(({ action }) => priced(action.cost, booking)));
}

function recordedOf(kind: Variance["kind"], booking: Booking): number {
  const recorded = booking.variances.filter((variance) => variance.kind === kind);
  return sum(recorded.map(({ amount }) => priced(amount, booking)));
}

function principalOf(booking: Booking, cancelledMinor: number): number {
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
      return Math.max(theirs, approved - cancelledMinor);
    }
    case "refused":
    case "declined":
    case "not_booked":
    case "cancelled":
      return 0;
  }
}

function refundOn({ action, refund }: Cancellation, booking: Booking): number {
  const cost = priced(action.cost, booking);
  if (refund?.status !== "refunded") return 0;
  // A refund that cannot be converted releases nothing, until a manager records its worth.
  const refunded = refund.amount ? (inBaseMinor(refund.amount, booking.pricing) ?? 0) : cost;
  return Math.min(cost, refunded);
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
