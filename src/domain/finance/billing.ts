import { groupBy, sum } from "../lists.ts";
import { type Exchange, inBaseMinor, type Money } from "../money.ts";
import type { Instant } from "../time.ts";

/** An invoice or a credit note, as its booking keeps it. */
export interface Bill {
  id: string;
  number: string;
  /** Who issued it, where the invoice says. */
  provider?: string;
  /** Below zero on a credit note. */
  amount: Money;
  /** In the policy's currency, by a manager's word, where the booking has no rate for the amount. */
  worth?: Money;
  matchedAt: Instant;
  /** Set on a final invoice: how much of what we expected will now never be invoiced. */
  forgoneMinor?: number;
}

/** What our own records say of a booking's money, in minor units of the policy's currency. */
export interface Books {
  /** Refunds and credits that are on record. */
  givenBackMinor: number;
  /** What it should come to in the end. */
  expectedMinor: number;
}

/** A booking's money once its invoices have had their say. */
export interface Balance {
  /** What it has cost so far. */
  costMinor: number;
  /** What our records expect beyond that, and may yet be invoiced. */
  toComeMinor: number;
  /** By how much the invoices exceed our records, or fall short of them. */
  differenceMinor: number;
}

/** Invoices less credit notes, at the booking's rates. */
export function invoicedMinor(bills: Bill[], exchange: Exchange): number {
  const { chargesMinor, creditsMinor } = totalsOf(bills, exchange);
  return chargesMinor - creditsMinor;
}

/**
 * Totals are compared, never single entries. That keeps a charge or a refund that is both on record
 * and invoiced from counting twice, whichever came first.
 */
export function balanceOf(bills: Bill[], books: Books, exchange: Exchange): Balance {
  const { chargesMinor, creditsMinor } = totalsOf(bills, exchange);
  const { givenBackMinor, expectedMinor } = books;
  const onlyCreditedMinor = Math.max(0, creditsMinor - givenBackMinor);
  const dueMinor = expectedMinor - onlyCreditedMinor;
  if (chargesMinor === 0) {
    return {
      costMinor: Math.max(0, dueMinor),
      toComeMinor: 0,
      differenceMinor: Math.min(0, dueMinor),
    };
  }

  const forgoneMinor = sum(bills.map((bill) => bill.forgoneMinor ?? 0));
  // Money given back with no credit note was either left off the invoices or paid back after them.
  // The reading that comes nearer to our records is taken.
  const leftOff = chargesMinor - creditsMinor;
  const paidBack = chargesMinor - Math.max(creditsMinor, givenBackMinor);
  const distanceOf = (minor: number) => Math.abs(minor - (dueMinor - forgoneMinor));
  const netMinor = distanceOf(paidBack) < distanceOf(leftOff) ? paidBack : leftOff;

  const isConverted = bills.some(({ amount }) => amount.currency !== exchange.currency);
  const beyondRounding = (minor: number) => (minor > (isConverted ? 1 : 0) ? minor : 0);
  const costMinor = Math.max(0, netMinor);
  const overMinor = beyondRounding(netMinor - expectedMinor);
  const underMinor = beyondRounding(dueMinor - forgoneMinor - netMinor);
  return {
    costMinor,
    toComeMinor: beyondRounding(dueMinor - forgoneMinor - costMinor),
    differenceMinor: overMinor - Math.max(underMinor, costMinor - netMinor),
  };
}

/** The invoices alone, before any credit note. */
export function chargedMinor(bills: Bill[], exchange: Exchange): number {
  return totalsOf(bills, exchange).chargesMinor;
}

export function isFinal(bills: Bill[] = []): boolean {
  return bills.some(({ forgoneMinor }) => forgoneMinor !== undefined);
}

/** The same invoices, with none of them final. */
export function reopened(bills: Bill[]): Bill[] {
  return bills.map(({ forgoneMinor, ...bill }) => bill);
}

function totalsOf(bills: Bill[], exchange: Exchange) {
  const amounts = bills.map(({ amount, worth }) => worth ?? amount);
  const charges = amounts.filter(({ minor }) => minor > 0);
  const credits = amounts.filter(({ minor }) => minor < 0);
  return { chargesMinor: sizeOf(charges, exchange), creditsMinor: sizeOf(credits, exchange) };
}

/** Each currency is converted once, so that a price that is invoiced in parts rounds as it did whole. */
function sizeOf(amounts: Money[], exchange: Exchange): number {
  const totals = [...groupBy(amounts, ({ currency }) => currency)].map(([currency, parts]) => ({
    currency,
    minor: Math.abs(sum(parts.map(({ minor }) => minor))),
  }));
  return sum(totals.map((total) => inBaseMinor(total, exchange) ?? 0));
}
