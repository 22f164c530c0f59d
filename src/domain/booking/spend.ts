import {
  type Balance,
  balanceOf,
  chargedMinor,
  type RecordedAmounts,
  reopened,
} from "../finance/billing.ts";
import { sum } from "../lists.ts";
import { baseMoney, formatMoney, inBaseMinor, type Money, storableMinor } from "../money.ts";
import { invalid, type Refusal } from "../refusal.ts";
import type { Booking, Cancellation, Variance } from "./booking.ts";
import type { Confirmation } from "./connector.ts";
import { bookingLifecycle } from "./lifecycle.ts";
import { activeBookings, foreignCharges } from "./records.ts";

/** What a booking counts for against limits and budget: money spent, or money that may be. */
export function spendOf(booking: Booking): number {
  const { costMinor, toComeMinor } = balanceOn(booking);
  // No invoice or credit note settles a booking, so none frees what an unsettled one holds.
  const leastMinor = isSettled(booking) ? 0 : booksOf(booking).expectedMinor;
  return storableMinor(Math.max(leastMinor, costMinor + toComeMinor));
}

/**
 * The part of a booking's spend that is not certain: all of it until it is settled, then a refund to
 * come, whatever its invoices have yet to ask for, and a credit note that nobody has explained.
 */
export function heldOf(booking: Booking): number {
  if (!isSettled(booking)) return spendOf(booking);
  const awaited = cancelledIn(booking).filter(
    ({ refund }) => !refund || refund.status === "pending",
  );
  const { toComeMinor, unclearMinor } = balanceOn(booking);
  return Math.min(spendOf(booking), costOf(awaited, booking) + toComeMinor + unclearMinor);
}

/** What is held until a manager says whether the credit notes are the refunds on record. */
export function unclearOf(booking: Booking): number {
  return storableMinor(balanceOn(booking).unclearMinor);
}

/** Refunds, and the credits that a manager recorded. */
export function givenBackOf(booking: Booking): number {
  return sum(booksOf(booking).givenBack);
}

export function refundedOf(booking: Booking): number {
  return sum(cancelledIn(booking).map((cancellation) => refundOn(cancellation, booking)));
}

/** Above zero where it is invoiced for more than we expect, and below where for less. */
export function invoiceDifferenceOf(booking: Booking): number {
  return storableMinor(balanceOn(booking).differenceMinor);
}

/** Those that a manager recorded and that stand. Each is numbered by its place, which never moves. */
export function recordedVariances({ variances }: Booking) {
  return variances
    .map((variance, place) => ({ ...variance, number: place + 1 }))
    .filter(({ withdrawn }) => !withdrawn);
}

/** Those that a manager recorded, and whatever the invoices charge beyond them. */
export function variancesOf(booking: Booking): (Variance & { number: number | null })[] {
  const recorded = recordedVariances(booking);
  const excessMinor = invoiceDifferenceOf(booking);
  const at = booking.bills?.at(-1)?.matchedAt;
  if (excessMinor <= 0 || !at) return recorded;
  const amount = baseMoney(excessMinor, booking.pricing);
  const reason = "Invoiced beyond what is on record.";
  return [...recorded, { kind: "charge", amount, reason, at, number: null }];
}

/** What an invoiced booking still holds for invoices to come. */
export function uninvoicedOf(booking: Booking): number {
  return storableMinor(balanceOn(booking).toComeMinor);
}

/** Its last invoice is final, so what was held for more is let go. */
export function withFinalInvoice(booking: Booking): Booking {
  const bills = reopened(booking.bills ?? []);
  const last = bills.findLast(({ amount }) => amount.minor > 0);
  const forgoneMinor = uninvoicedOf({ ...booking, bills });
  return {
    ...booking,
    bills: bills.map((bill) => (bill === last ? { ...bill, forgoneMinor } : bill)),
  };
}

/**
 * Whether one more refund or credit is more than was paid. `booking` is without it, and `of` is
 * the cancellation that a refund is for.
 */
export function givingBackRefusal(
  amount: Money,
  booking: Booking,
  of?: Cancellation,
): Refusal | null {
  const givenBackMinor = givenBackOf(booking);
  const paidMinor = Math.min(
    paidOn(booking) - givenBackMinor,
    of ? priced(of.action.cost, booking) + extrasOn(booking) : Infinity,
  );
  if (priced(amount, booking) <= paidMinor) return null;

  const paid = formatMoney(baseMoney(Math.max(0, paidMinor), booking.pricing));
  const rest = givenBackMinor > 0 ? " and has not been given back yet" : "";
  const what = of ? "refund" : "credit";
  const message = `A ${what} of ${formatMoney(amount)} is more than the ${paid} that was paid${rest}.`;
  return invalid(`${what}_above_paid`, message, "amount");
}

function isSettled({ status }: Booking): boolean {
  return bookingLifecycle[status].settled;
}

function balanceOn(booking: Booking): Balance {
  return balanceOf(booking.bills ?? [], booksOf(booking), booking.pricing);
}

function booksOf(booking: Booking): RecordedAmounts {
  const refunds = cancelledIn(booking).map((cancellation) => refundOn(cancellation, booking));
  const givenBack = [...refunds, ...recordedOf("credit", booking)];
  const grossMinor = priceOf(booking) + sum(recordedOf("charge", booking));
  return { givenBack, expectedMinor: Math.max(0, grossMinor - sum(givenBack)) };
}

/** What was booked, whether or not it was cancelled since. */
function priceOf(booking: Booking): number {
  const cancelledMinor = costOf(cancelledIn(booking), booking);
  return principalOf(booking, cancelledMinor) + cancelledMinor;
}

/** The price and its later charges, or the invoices where they ask for more. */
function paidOn(booking: Booking): number {
  const { bills = [], pricing } = booking;
  const forgoneMinor = sum(bills.map((bill) => bill.forgoneMinor ?? 0));
  const recordedMinor = priceOf(booking) + sum(recordedOf("charge", booking)) - forgoneMinor;
  return Math.max(recordedMinor, chargedMinor(bills, pricing));
}

function extrasOn(booking: Booking): number {
  return Math.max(0, paidOn(booking) - priceOf(booking));
}

function cancelledIn({ cancellations }: Booking): Cancellation[] {
  return cancellations.filter(({ status }) => status === "confirmed");
}

function costOf(cancellations: Cancellation[], booking: Booking): number {
  return sum(cancellations.map(({ action }) => priced(action.cost, booking)));
}

function recordedOf(kind: Variance["kind"], booking: Booking): number[] {
  const recorded = recordedVariances(booking).filter((variance) => variance.kind === kind);
  return recorded.map(({ amount }) => priced(amount, booking));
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
      const standing = activeBookings(booking);
      const theirs = sum([
        ...standing.map(({ cost }) => priced(cost, booking)),
        ...standing
          .flatMap(foreignCharges)
          .map((charge) => inBaseMinor(charge, booking.pricing) ?? 0),
      ]);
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
  return Math.min(cost + extrasOn(booking), refunded);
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

/** The same test with the carrier's charges in other currencies, which fails if one has no rate. */
export function isWhollyWithinTolerance(confirmed: Confirmation, booking: Booking): boolean {
  const { action, pricing } = booking;
  if (!isWithinTolerance(confirmed.cost, booking)) return false;
  const extras = foreignCharges(confirmed).map((each) => inBaseMinor(each, pricing) ?? Infinity);
  if (extras.length === 0) return true;
  const approvedMinor = priced(action.cost, booking);
  const excessMinor = priced(confirmed.cost, booking) + sum(extras) - approvedMinor;
  return excessMinor * 100 <= approvedMinor * pricing.costTolerancePercent;
}
