import type { Schemas } from "../api/client.ts";
import { formatMoney } from "../ui/format.ts";

type Money = Schemas["Money"];

const monthFormat = new Intl.DateTimeFormat("en-GB", {
  month: "short",
  year: "numeric",
  timeZone: "UTC",
});

/** "2027-01" as "Jan 2027". */
export function formatMonth(month: string): string {
  const first = new Date(`${month}-01`);
  return Number.isNaN(first.getTime()) ? month : monthFormat.format(first);
}

const rateFormat = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

/** A rate is shown as 100% only if no line was late. */
export function formatRate(rate: number | null): string {
  if (rate === null) return "None due";
  return rateFormat.format(rate < 1 ? Math.min(rate, 0.999) : rate);
}

/** A float is good enough to draw or compare an amount. Text is made from its digits. */
export function sizeOf({ amount }: Money): number {
  return Number(amount);
}

/** "4,200.00", in a table that names its currency once. */
export function formatAmount(money: Money): string {
  return formatMoney(money).slice(money.currency.length + 1);
}

export function unsigned(money: Money): Money {
  return { ...money, amount: money.amount.replace("-", "") };
}

/** "USD 310.00 over", or "under". */
export function differenceInWords(difference: Money): string {
  const size = formatMoney(unsigned(difference));
  return `${size} ${sizeOf(difference) < 0 ? "under" : "over"}`;
}

/** For a chart's tooltip. */
export function formatIn(currency: string) {
  return new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "code" })
    .format;
}

/** Every month from one to the other, so that a chart shows a gap as a gap. */
export function monthsBetween(first: string, last: string): string[] {
  const months: string[] = [];
  for (
    const day = new Date(`${first}-01`);
    day <= new Date(`${last}-01`);
    day.setUTCMonth(day.getUTCMonth() + 1)
  ) {
    months.push(day.toISOString().slice(0, 7));
  }
  return months;
}
