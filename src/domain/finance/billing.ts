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
  /** The amount in the policy's currency, given by a manager where the booking has no rate. */
  worth?: Money;
  matchedAt: Instant;
  /** On a final invoice, how much of the expected cost will never be invoiced. */
  forgoneMinor?: number;
  /** Whether a credit note repeats a refund or credit on record, where a manager has said. */
  isOnRecord?: boolean;
}

/** What our own records say of a booking's money, in minor units of the policy's currency. */
export interface RecordedAmounts {
  /** Each refund and credit that is on record. */
  givenBack: number[];
  /** What the booking should cost in the end. */
  expectedMinor: number;
}

/** A booking's money, with its invoices taken into account. */
export interface Balance {
  /** What the booking has cost so far. */
  costMinor: number;
  /** What our records expect beyond that, and may yet be invoiced. */
  toComeMinor: number;
  /** By how much the invoices exceed our records, or fall short of them. */
  differenceMinor: number;
  /** The part of the cost that falls away if its credit notes are not the refunds on record. */
  unclearMinor: number;
}

/** Invoices less credit notes, at the booking's rates. */
export function invoicedMinor(bills: Bill[], exchange: Exchange): number {
  const { chargesMinor, creditsMinor } = totalsOf(bills, exchange);
  return chargesMinor - creditsMinor;
}

export function balanceOf(bills: Bill[], books: RecordedAmounts, exchange: Exchange): Balance {
  const { leastMinor, mostMinor } = overlapOf(bills, books, exchange);
  const highest = balanceWith(mostMinor, bills, books, exchange);
  const lowest = balanceWith(leastMinor, bills, books, exchange);
  return { ...highest, unclearMinor: Math.max(0, highest.costMinor - lowest.costMinor) };
}

/**
 * How much of the credit notes is also on record as a refund or a credit. Equal amounts are taken
 * for the same money. Unequal ones may or may not be, until a manager says.
 */
function overlapOf(bills: Bill[], { givenBack }: RecordedAmounts, exchange: Exchange) {
  const notes = creditNotesIn(bills).filter(({ isOnRecord }) => isOnRecord !== false);
  const creditedBy = (some: Bill[]) => totalsOf(some, exchange).creditsMinor;
  const isEqual = (some: Bill[], minor: number) =>
    Math.abs(creditedBy(some) - minor) <= roundingIn(some, exchange);

  const unpaired = [...givenBack];
  const certain = notes.filter((note) => {
    const twin = unpaired.findIndex((minor) => isEqual([note], minor));
    if (twin >= 0) unpaired.splice(twin, 1);
    return twin >= 0 || note.isOnRecord;
  });
  const mostMinor = Math.min(creditedBy(notes), sum(givenBack));
  const addsUp = isEqual(notes, sum(givenBack));
  return { leastMinor: addsUp ? mostMinor : Math.min(creditedBy(certain), mostMinor), mostMinor };
}

/**
 * Totals are compared, never single entries, so a charge that is both on record and invoiced counts
 * once, whichever came first.
 */
function balanceWith(
  overlapMinor: number,
  bills: Bill[],
  books: RecordedAmounts,
  exchange: Exchange,
) {
  const { chargesMinor, creditsMinor } = totalsOf(bills, exchange);
  const { givenBack, expectedMinor } = books;
  const onlyCreditedMinor = creditsMinor - overlapMinor;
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
  const paidBack = chargesMinor - onlyCreditedMinor - sum(givenBack);
  const distanceOf = (minor: number) => Math.abs(minor - (dueMinor - forgoneMinor));
  const netMinor = distanceOf(paidBack) < distanceOf(leftOff) ? paidBack : leftOff;

  const beyondRounding = (minor: number) => (minor > roundingIn(bills, exchange) ? minor : 0);
  const costMinor = Math.max(0, netMinor);
  const overMinor = beyondRounding(netMinor - expectedMinor);
  const underMinor = beyondRounding(dueMinor - forgoneMinor - netMinor);
  return {
    costMinor,
    toComeMinor: beyondRounding(dueMinor - forgoneMinor - costMinor),
    differenceMinor: overMinor - Math.max(underMinor, costMinor - netMinor),
  };
}

/** Converting a currency can leave an amount one minor unit out. */
function roundingIn(bills: Bill[], { currency }: Exchange): number {
  return bills.some(({ amount }) => amount.currency !== currency) ? 1 : 0;
}

export function creditNotesIn(bills: Bill[] = []): Bill[] {
  return bills.filter(({ amount }) => amount.minor < 0);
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
