import type { Booking } from "../booking/booking.ts";
import { bookingLifecycle } from "../booking/lifecycle.ts";
import {
  heldOf,
  invoiceDifferenceOf,
  refundedOf,
  spendOf,
  unclearOf,
  variancesOf,
} from "../booking/spend.ts";
import { sum } from "../lists.ts";
import { baseMoney, inBaseMinor, type Money } from "../money.ts";
import { chargedMinor, invoicedMinor, isFinal } from "./billing.ts";

/** `early`: it is invoiced, and whether it is booked is not settled. An invoice does not settle that. */
export const invoicingStates = ["not_due", "not_invoiced", "early", "agrees", "differs"] as const;
export type Invoicing = (typeof invoicingStates)[number];

export function invoicingOf(booking: Booking): Invoicing {
  const isInvoiced = (booking.bills ?? []).length > 0;
  if (!bookingLifecycle[booking.status].settled) return isInvoiced ? "early" : "not_due";
  if (!isInvoiced) return spendOf(booking) > 0 ? "not_invoiced" : "not_due";
  if (invoiceDifferenceOf(booking) !== 0 || unclearOf(booking) > 0) return "differs";
  const hasOnlyCreditNotes = chargedMinor(booking.bills ?? [], booking.pricing) === 0;
  return hasOnlyCreditNotes && spendOf(booking) > 0 ? "not_invoiced" : "agrees";
}

/** A booking's money from quote to invoice. All but the quote is at the rates frozen on approval. */
export function accountOf(booking: Booking) {
  const { action, authorization, pricing, receipt, bills = [] } = booking;
  const money = (minor: number) => baseMoney(minor, pricing);
  const priced = (amount: Money) => inBaseMinor(amount, pricing) ?? 0;
  const variances = variancesOf(booking).map(
    ({ kind, amount }) => (kind === "charge" ? 1 : -1) * priced(amount),
  );
  const isInvoiced = bills.length > 0;

  return {
    quoted: action.cost,
    exchangeRate: pricing.exchangeRates[action.cost.currency] ?? null,
    approved: authorization.proposalId === null ? null : money(priced(action.cost)),
    booked: receipt && money(priced(receipt.cost)),
    variances: money(sum(variances)),
    invoiced: isInvoiced ? money(invoicedMinor(bills, pricing)) : null,
    difference: isInvoiced ? money(invoiceDifferenceOf(booking)) : null,
    isFinal: isFinal(bills),
    refunded: money(refundedOf(booking)),
    spent: money(spendOf(booking) - heldOf(booking)),
    held: money(heldOf(booking)),
    invoicing: invoicingOf(booking),
  };
}
