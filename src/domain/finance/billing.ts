import { groupBy, sum } from "../lists.ts";
import { type Exchange, inBaseMinor, type Money } from "../money.ts";
import type { Instant } from "../time.ts";

/** An invoice or a credit note, as its booking keeps it. */
export interface Bill {
  id: string;
  number: string;
  /** Below zero on a credit note. */
  amount: Money;
  /** In the policy's currency, by a manager's word, where the booking has no rate for the amount. */
  worth?: Money;
  matchedAt: Instant;
}

/** What our own records say of a booking's money, in minor units of the policy's currency. */
export interface Books {
  /** What was booked, whether or not it was cancelled since. */
  priceMinor: number;
  /** Refunds and credits that are on record. */
  givenBackMinor: number;
  /** What it should come to in the end. */
  expectedMinor: number;
}

/** Invoices less credit notes, at the booking's rates. */
export function invoicedMinor(bills: Bill[], exchange: Exchange): number {
  const { chargesMinor, creditsMinor } = totalsOf(bills, exchange);
  return chargesMinor - creditsMinor;
}

/**
 * By how much the invoices exceed our books, or fall short of them. Comparing the two totals is
 * what keeps a charge that is both on record and invoiced from counting twice, whichever came first.
 */
export function differenceMinor(bills: Bill[], books: Books, exchange: Exchange): number {
  const { chargesMinor, creditsMinor } = totalsOf(bills, exchange);
  // Money given back on an invoiced price is its credit note in advance, or in place of one.
  const givenBackMinor = chargesMinor >= books.priceMinor ? books.givenBackMinor : 0;
  const difference = chargesMinor - Math.max(creditsMinor, givenBackMinor) - books.expectedMinor;

  const isConverted = bills.some(({ amount }) => amount.currency !== exchange.currency);
  const isRounding = isConverted && Math.abs(difference) <= 1;
  return isRounding ? 0 : difference;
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
