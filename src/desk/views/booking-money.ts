import type { Booking } from "../../domain/booking/booking.ts";
import { correctableRefusal } from "../../domain/booking/correction.ts";
import {
  givenBackOf,
  recordedVariances,
  unclearOf,
  uninvoicedOf,
} from "../../domain/booking/spend.ts";
import { isWithdrawn, withdrawalRefusal } from "../../domain/booking/withdrawal.ts";
import { creditNotesIn, invoicedMinor, isFinal } from "../../domain/finance/billing.ts";
import { finalityRefusal } from "../../domain/finance/invoice.ts";
import { baseMoney } from "../../domain/money.ts";
import { type Actor, may } from "../../domain/roles.ts";

export const correctionActions = [
  "correct",
  "withdraw",
  "correct_variance",
  "correct_refund",
  "finalize_invoices",
  "reopen_invoices",
  "explain_credit_notes",
] as const;

export function correctionsAllowed(actor: Actor, booking: Booking) {
  const manages = may(actor.role, "manage");
  const isInvoiced = manages && !finalityRefusal(booking);
  return {
    correct: may(actor.role, "decide") && !correctableRefusal(booking),
    withdraw: !withdrawalRefusal(actor, booking),
    correct_variance: manages && recordedVariances(booking).length > 0,
    correct_refund:
      manages && booking.cancellations.some(({ refund }) => refund?.status === "refunded"),
    finalize_invoices: isInvoiced && uninvoicedOf(booking) > 0,
    reopen_invoices: isInvoiced && isFinal(booking.bills),
    explain_credit_notes:
      manages && creditNotesIn(booking.bills).length > 0 && givenBackOf(booking) > 0,
  };
}

export function moneyView(booking: Booking) {
  const { bills = [], pricing } = booking;
  const invoices = {
    total: baseMoney(invoicedMinor(bills, pricing), pricing),
    toCome: baseMoney(uninvoicedOf(booking), pricing),
    isFinal: isFinal(bills),
    creditNotes: creditNotesIn(bills),
    givenBack: baseMoney(givenBackOf(booking), pricing),
    unclear: baseMoney(unclearOf(booking), pricing),
  };
  return { isWithdrawn: isWithdrawn(booking), invoices: bills.length > 0 ? invoices : null };
}
