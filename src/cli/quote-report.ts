import { decimalAmount, formatMoney, type Money } from "../domain/money.ts";
import { counted } from "../domain/text.ts";
import type { QuoteRow, SheetQuote } from "../feeds/quotes/read.ts";
import type { SheetItems } from "../feeds/spreadsheet/outline.ts";
import { faultLines } from "./reading-report.ts";
import { aligned } from "./terminal.ts";

export function quotesJson({ format, items, rejected, warnings, questions }: SheetItems<QuoteRow>) {
  const quotes = items.map(({ references, quote }) => ({
    references,
    provider: quote.provider,
    mode: quote.mode,
    eta: quote.eta.iso,
    ...priceJson(quote),
  }));
  const open = questions.length > 0 ? { questions } : {};
  return { format, shipments: [], quotes, rejected, warnings, ...open };
}

function priceJson(quote: SheetQuote) {
  if ("cost" in quote) return { unitsProtected: quote.unitsProtected, cost: moneyJson(quote.cost) };
  const { price, fees, minimumCharge, ...terms } = quote.rate;
  return {
    rate: {
      ...terms,
      price: moneyJson(price),
      fees: fees && moneyJson(fees),
      minimumCharge: minimumCharge && moneyJson(minimumCharge),
    },
  };
}

function moneyJson(money: Money) {
  return { amount: decimalAmount(money), currency: money.currency };
}

export function quoteLines(reading: SheetItems<QuoteRow>): string[] {
  if (reading.items.length === 0) return faultLines(reading);
  const rows = reading.items.map(({ reference, quote }) => [
    reference,
    quote.provider ?? "",
    quote.mode,
    quote.eta.iso,
    priceText(quote),
  ]);
  return [
    `${counted(rows.length, "quote")}, for Import quotes on the Import page:`,
    ...aligned([["Shipment or case", "Carrier", "Mode", "ETA", "Price"], ...rows]),
    ...faultLines(reading),
  ];
}

function priceText(quote: SheetQuote): string {
  if ("cost" in quote) {
    return `${formatMoney(quote.cost)} for ${counted(quote.unitsProtected, "unit")}`;
  }
  const { price, per, fees } = quote.rate;
  return `${formatMoney(price)} per ${per}${fees ? `, plus ${formatMoney(fees)}` : ""}`;
}
