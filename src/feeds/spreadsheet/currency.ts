import { digitsOf, isCurrency, type Money, parseMoney } from "../../domain/money.ts";
import { type Columns, cellAt, isPlaceholder } from "./columns.ts";
import { fieldsOfKind } from "./fields.ts";
import { readDecimal, splitFigure } from "./numbers.ts";
import type { Question } from "./questions.ts";
import type { Row } from "./table.ts";
import { type Cell, quoted, textOf } from "./workbook.ts";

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
  const name = label.toUpperCase();
  return isCurrency(name) ? [name] : (currenciesBySymbol.get(name) ?? []);
}

/** Codes that are also words, which a header such as "TOP CUSTOMER" does not mean as money. */
const wordLike = /^(ALL|TOP|TRY|CUP|PEN|GEL|MOP|SOS|BOB|MAD|XXX)$/i;

function currencyLabelsIn(written: string): string[] {
  const text = written.normalize("NFKC");
  const words = text.match(/[A-Z]{0,2}\p{Sc}|\p{L}+/gu) ?? [];
  const isBracketed = (word: string) => text.includes(`(${word})`);
  return words
    .filter((word) => currenciesCalled(word).length > 0)
    .filter((word) => !wordLike.test(word) || isBracketed(word));
}

/**
 * The currencies that an amount can be in, going by its cell, its row's currency cell and its
 * header. Null where none of them says; empty where they contradict each other.
 */
export function statedCurrencies(cell: Cell, currencyCell: Cell, header: string): string[] | null {
  const ofRow = isPlaceholder(currencyCell, true) ? "" : textOf(currencyCell);
  const own = [...splitFigure(cell).label.split(" "), ofRow].filter(Boolean);
  const [ofHeader] = currencyLabelsIn(header).map(currenciesCalled);
  const claims = own.map(currenciesCalled);
  if (ofHeader) claims.push(ofHeader);
  if (claims.length === 0) return null;
  return claims.reduce((left, claim) => left.filter((code) => claim.includes(code)));
}

interface CurrencySources {
  given?: string;
  remembered?: string;
  workspace: string;
  headers: string[];
  numberFormats: string[];
}

export interface SettledCurrency {
  /** For amounts that do not name exactly one. */
  currency: string;
  question: Question | null;
  warning: string | null;
}

/** The workspace's currency is assumed, aloud, only while nothing in the file points elsewhere. */
export function settleCurrency(
  rows: Row[],
  columns: Columns,
  sources: CurrencySources,
): SettledCurrency {
  const currency = sources.given ?? sources.remembered ?? sources.workspace;
  const amounts = amountsIn(rows, columns);
  const open = amounts.find(({ stated }) => stated === null || stated.length > 1);
  if (!open || sources.given) return { currency, question: null, warning: null };

  // "[$-409]" in a format is a language, and "[$€-407]" is a currency and a language.
  const formats = sources.numberFormats.map((code) => code.replace(/\[\$|-\w+\]/g, " "));
  const ofAmounts = [
    ...amounts.flatMap(({ stated }) => (stated?.length ? [stated] : [])),
    ...formats.flatMap(currencyLabelsIn).map(currenciesCalled),
  ];
  const ofHeaders = sources.headers.flatMap(currencyLabelsIn).map(currenciesCalled);
  const hints = sources.remembered ? ofAmounts : [...ofAmounts, ...ofHeaders];
  const others = new Set(hints.filter((hint) => !hint.includes(currency)).flat());

  const { row, column, cell } = open;
  if (others.size === 0) {
    const warning = `Amounts in ${quoted(column)} name no one currency, and are read as ${currency}.`;
    return { currency, question: null, warning };
  }
  const question: Question = {
    option: "currency",
    column,
    row,
    example: textOf(cell),
    message:
      `Row ${row}: ${quoted(cell)} in ${quoted(column)} names no one currency, and the file ` +
      `points to ${[...others].join(" or ")}. Choose the currency, or add a currency column.`,
    choices: [...others, currency].map((code) => ({ value: code, label: code })),
  };
  return { currency, question, warning: null };
}

function amountsIn(rows: Row[], columns: Columns) {
  return fieldsOfKind("money").flatMap((field) => {
    const column = columns.get(field);
    if (!column) return [];
    return rows.flatMap((row) => {
      const cell = cellAt(row, column);
      if ((readDecimal(cell, "point") ?? readDecimal(cell, "comma")) === null) return [];
      const stated = statedCurrencies(cell, cellAt(row, columns.get("currency")), column.name);
      return [{ row: row.number, column: column.name, cell, stated }];
    });
  });
}

/** Rounds half up to the currency's minor unit, as the sheet shows a computed amount. */
export function roundedMoney(decimal: string, currency: string): Money | null {
  const [whole, fraction = ""] = decimal.split(".");
  const digits = digitsOf(currency);
  const money = parseMoney(`${whole}.${fraction.slice(0, digits)}0`, currency);
  const carry = Number(fraction.charAt(digits)) >= 5 ? 1 : 0;
  return money && { minor: money.minor + carry, currency };
}
