import { isCurrency } from "../../domain/money.ts";

const currenciesBySymbol = new Map(
  Object.entries({
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    ZŁ: "PLN",
    RMB: "CNY",
    US$: "USD",
    CA$: "CAD",
    C$: "CAD",
    A$: "AUD",
    AU$: "AUD",
    NZ$: "NZD",
    HK$: "HKD",
    S$: "SGD",
    R$: "BRL",
    $: "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP",
    "¥": "JPY CNY",
    KR: "SEK NOK DKK ISK",
  }).map(([symbol, codes]) => [symbol, codes.split(" ")]),
);

/** The currencies that a code or symbol can stand for. */
export function currenciesCalled(label: string): string[] {
  const name = label.normalize("NFKC").toUpperCase();
  return isCurrency(name) ? [name] : (currenciesBySymbol.get(name) ?? []);
}

/** Codes that are also words, which a header such as "TOP CUSTOMER" does not mean as money. */
const wordLike = /^(ALL|TOP|TRY|CUP|PEN|GEL|MOP|SOS|BOB|MAD|XXX)$/i;

/** For each code or symbol in a header or a number format, the currencies it can stand for. */
export function currenciesNamedIn(written: string): string[][] {
  const text = written.normalize("NFKC");
  const words = text.match(/[A-Z]{0,2}\p{Sc}|\p{L}+/gu) ?? [];
  const isBracketed = (word: string) => text.includes(`(${word})`);
  return words
    .filter((word) => !wordLike.test(word) || isBracketed(word))
    .map(currenciesCalled)
    .filter((codes) => codes.length > 0);
}
