import currencyCodes from "currency-codes";
import { everyMatch, words } from "./vocabulary.ts";

/** Codes that in a quote are far more likely a word, a unit or an airport. */
const notCodes = "all top cup kgs mad bob gel sos mop che xxx pen try".split(" ");
const codes = currencyCodes
  .codes()
  .map((code) => code.toLowerCase())
  .filter((code) => !notCodes.includes(code));

/** "$" and "?" stand for a currency that the sign alone does not settle. */
const signs: [pattern: string, currency: string][] = [
  [String.raw`us ?\$|u\$s|us[- ]dollars?|dolares (?:americanos|estadounidenses)`, "USD"],
  [String.raw`ca?\$|canadian dollars?`, "CAD"],
  [String.raw`au?\$|australian dollars?`, "AUD"],
  [String.raw`hk\$`, "HKD"],
  [String.raw`sg?\$`, "SGD"],
  [String.raw`nz\$`, "NZD"],
  [String.raw`mx\$|pesos mexicanos`, "MXN"],
  [String.raw`r\$`, "BRL"],
  ["€|euros?", "EUR"],
  ["£|pounds sterling", "GBP"],
  ["rmb|yuan", "CNY"],
  ["yen", "JPY"],
  ["franken|sfr", "CHF"],
  ["₹", "INR"],
  ["dolares|dlls?", "USD"],
  [String.raw`\$|dollars?`, "$"],
  [String.raw`[a-z]{1,2}\$|¥|pesos?|kr|rs|cents?|ct|centimos|centavos`, "?"],
];

const named = [...signs.map(([pattern]) => pattern), ...codes].join("|");
export const currencyPattern = `(?:(?<![a-z])(?:${named})(?![a-z])|[€£])`;
const anyCurrency = new RegExp(currencyPattern);
const wholeSigns = signs.map(([pattern, code]) => [new RegExp(`^(?:${pattern})$`), code] as const);

export function currencyNamed(sign: string): string {
  return wholeSigns.find(([pattern]) => pattern.test(sign))?.[1] ?? sign.toUpperCase();
}

export function currenciesIn(folded: string): string[] {
  return [...new Set(everyMatch(anyCurrency, folded).map(([sign]) => currencyNamed(sign)))];
}

/** In these currencies no rate per kg comes near a hundred. */
export const isLargeUnit = (currency: string | null) =>
  ["USD", "EUR", "GBP", "CHF", "CAD", "AUD", "SGD"].includes(currency ?? "");

/** How one message writes its figures. */
export interface Notation {
  /** Null where its numbers do not show which mark is the decimal one, or show both. */
  decimalMark: "." | "," | null;
  /** What "$" stands for. Null where it could be more than one currency. */
  dollar: string | null;
  language: "en" | "de" | "es";
}

const dollarCodes = "USD CAD AUD NZD SGD HKD TWD MXN COP CLP ARS UYU DOP".split(" ");
const otherDollarLands = words(String.raw`canada, australia, new zealand, singapore, hong kong,
  mexico, pesos?, m\.n, pty, pte, gst, hst, [a-z]+\.(?:ca|au|nz|sg|hk|mx|cl|ar|tw)`);

const commonWords = {
  en: words("the, and, for, we, is, to, you, your, our, with, valid, price, regards"),
  de: words("und, wir, fur, der, die, das, bis, ist, mit, ihnen, preis, gultig, zzgl, ankunft"),
  es: words("el, la, los, las, por, para, hasta, que, precio, con, saludos, llegada, tarifa"),
};

function languageOf(folded: string): Notation["language"] {
  const count = (language: Notation["language"]) =>
    everyMatch(commonWords[language], folded).length;
  return (["de", "es"] as const).find((language) => count(language) > count("en")) ?? "en";
}

/** `numbers` are the message's amounts and weights as written. */
export function notationOf(folded: string, numbers: string[]): Notation {
  const marks = new Set(numbers.flatMap((number) => /([.,])\d\d?$/.exec(number)?.[1] ?? []));
  const language = languageOf(folded);
  const dollars = currenciesIn(folded).filter((code) => dollarCodes.includes(code));
  const mayBeAnother = language === "es" || otherDollarLands.test(folded);
  // "USD 900 plus $1,500 for the truck" from Mexico is in two currencies.
  const isDeclared =
    /(?:in|en|currency:?|moneda:?) (?:usd|cad|aud|nzd|sgd|hkd|mxn|us dollars|dolares)/;
  const isSettled = isDeclared.test(folded) || (!mayBeAnother && dollars.every((c) => c === "USD"));
  const [mark] = marks;
  return {
    decimalMark: marks.size === 1 && (mark === "." || mark === ",") ? mark : null,
    dollar: isSettled && dollars.length <= 1 ? (dollars[0] ?? "USD") : null,
    language,
  };
}

/**
 * A written number as a decimal string, or null. "1,950" and "1.950" are thousands, unless three
 * decimals are possible, as in a rate per kg. Then the message's other numbers must settle it.
 */
export function decimalOf(written: string, mayBeFine: boolean, notation: Notation): string | null {
  const [, mark] = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(written) ?? [];
  if (mark !== undefined) {
    if (mayBeFine && notation.decimalMark === null) return null;
    return written.replace(mark, mayBeFine && mark === notation.decimalMark ? "." : "");
  }
  if (/^\.\d{1,4}$/.test(written)) return `0${written}`;
  if (/^\d{1,12}(?:[.,]\d{1,4})?$/.test(written)) return written.replace(",", ".");

  const grouped = /^([1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3}){0,2})(?:(?!\2)[.,](\d{1,3}))?$/;
  const [, whole, , fraction] = grouped.exec(written) ?? [];
  if (whole === undefined) return null;
  return whole.replace(/\D/g, "") + (fraction ? `.${fraction}` : "");
}
