import { digitsOf, isCurrency } from "../../domain/money.ts";
import { currenciesIn, currencyNamed, decimalOf } from "./amounts.ts";
import type { Message } from "./message.ts";
import { type Clause, type Role, roleOf, type Unit, unitOf } from "./roles.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import type { Token } from "./tokens.ts";
import * as vocabulary from "./vocabulary.ts";
import { anyOf, ending, everyMatch, words } from "./vocabulary.ts";

/** An amount of money or a percentage, with what its clause says of it. */
export interface Figure {
  role: Role;
  /** A decimal string. Null where the number can be read in two ways. */
  value: string | null;
  /** Null where the message does not settle it. */
  currency: string | null;
  isPlainDollar: boolean;
  per: Unit;
  /** The weights that it holds for. */
  range: { from?: number; upTo?: number } | null;
  name: string;
  /** Its words say that it comes on top of another price. */
  isAdded: boolean;
  clause: Clause;
  sentence: Sentence;
  /** Where it starts in its sentence. */
  position: number;
  quotation: string;
}

const { added, allIn, fee, freight, leg, minimum, price, total } = vocabulary;

const priceWord = anyOf(allIn, fee, freight, leg, minimum, price, total, added);
const afterPriceWord = ending(`${priceWord.source}, was, for, at, of, is, to, that, it, be, statt,
  fur, por, de, es, antes`);
const beforePriceWord = new RegExp(
  `^ ?(?:/ ?[a-z]|(?:per|pro|por|je|for|fur) |${priceWord.source})`,
);
const afterIdentifier = ending(String.raw`n\.?o, nr, num, numero, number, ref, reference, id, code,
  quote, quotation, offer, angebot, oferta, cotizacion, [a-z]{0,24}nummer, po, order, auftrag, pedido,
  booking, option, opcion, variante, alternativ[ea]?, class, klasse, clase, un, iso, flight, flug,
  vuelo, terminal, gate, dock, suite, week, kw, incoterms, adsp, zip, plz, ext, pieces, pcs, packages,
  cartons, pallets, units, qty, quantity, anzahl, colli, bultos, piezas, volume, (?<![a-z/] )\(kg\),
  [a-z]{0,12}(?:weight|gewicht), peso`);

/** Whether a number with no currency is money, and not an address, a count or a code. */
function isMoney(token: Token, { rest, text, tokens, isInSignature }: Sentence): boolean {
  const written = token.parts.number ?? "";
  const [before, after] = [rest.slice(0, token.start).slice(-80), rest.slice(token.end)];
  if (/^ ?(?:\/|per|pro|por|je) ?k/.test(after)) return true;
  if (isInSignature || /^0\d|^\d{7}|^\d$/.test(written)) return false;
  const isPartOfCode = /(?:\S[-/]|# ?|(?:per|pro|je|por) )$/.test(before);
  if (afterIdentifier.test(before)) return false;
  if (/[.,]\d\d$/.test(written) || token.parts.dash) return true;
  if (isPartOfCode) return false;

  const followsBreak = tokens[tokens.indexOf(token) - 1]?.kind === "break";
  const isListed =
    /^[^\d:]{3,40}$/.test(text.slice(0, token.start).replace(":", "")) && /^\W*$/.test(after);
  if (followsBreak || beforePriceWord.test(after) || (isListed && written.length < 5)) return true;

  const isBeforeName = /^ \p{Lu}\p{Ll}/u.test(text.slice(token.end, token.end + 3));
  if (afterPriceWord.test(before)) return !(isBeforeName && /^\d{4,5}$/.test(written));
  const isAfterName = /\p{Lu}[\p{L}.]*[ ,:]{1,2}$/u.test(text.slice(0, token.start).slice(-40));
  return !isBeforeName && !isAfterName;
}

const strongBreak = anyOf(
  /[,;|(+→]| [/-] |[-=]>/,
  words(`plus, zzgl, zuzue?glich, mas, but, aber, pero, instead of, rather than, (?:an)?statt,
    anstelle, en (?:lugar|vez) de, or, oder`),
);
const weakBreak = words("and, with, und, sowie, mit, y, con, o, now, jetzt, ahora");

/** Shares out the words between two figures: where the first's clause ends and the next's begins. */
function divide(rest: string, from: number, to: number): [end: number, start: number] {
  const gap = rest.slice(from, to);
  // A bracket that closes before the next figure, as in "(+45)", divides nothing.
  const open = gap.replace(/\([^()]{0,80}\)/g, (aside) => " ".repeat(aside.length));
  const strong = everyMatch(strongBreak, open);
  const breaks = strong.length > 0 ? strong : everyMatch(weakBreak, open).slice(0, 1);
  const [first] = breaks;
  // In "Handling - USD 45" and "fuel (USD 45)" the mark stands inside the clause.
  const last = breaks.findLast(({ index }) => /[a-z]/.test(gap.slice(index))) ?? first;
  if (first && last) return [from + first.index, from + last.index];
  const own = /^ ?(?:(?:\/|per|pro|je|por|el) ?[a-z/]+)?(?: ?all[- ]?in)?/.exec(gap)?.[0].length;
  return [from + (own ?? 0), from + (own ?? 0)];
}

function currencyOf({ parts }: Token, { notation }: Message, implied: string | null) {
  const named = [parts.before, parts.after].flatMap((sign) => (sign ? currencyNamed(sign) : []));
  const codes = new Set(named.filter((code) => code !== "$"));
  const code = named.length === 0 ? implied : ([...codes][0] ?? "$");
  const currency = code === "$" ? notation.dollar : code;
  return {
    currency: currency && codes.size <= 1 && isCurrency(currency) ? currency : null,
    isPlainDollar: code === "$",
  };
}

function rangeOf(tokens: Token[]): Figure["range"] {
  const bounds = tokens.filter(({ kind }) => kind === "break").map(({ parts }) => parts);
  const kgOf = (bound: "from" | "upTo") => {
    const written = bounds.find((parts) => parts[bound])?.[bound];
    return written ? Number(written.replace(/[.,'](?=\d{3})/g, "").replace(",", ".")) : undefined;
  };
  return bounds.length === 0 ? null : { from: kgOf("from"), upTo: kgOf("upTo") };
}

const side = "origin|destination|dest|export|import|origen|destino";
const chargeName = new RegExp(
  `(?:(?:${side}) )?${anyOf(fee, leg, freight).source}(?: surcharge| fee)?(?: (?:at |en |\\()?(?:${side})\\)?)?`,
);

/** The words that name a charge, as the forwarder spelled them. */
function nameOf({ rest, text }: Sentence, token: Token, start: number, end: number): string {
  const found = everyMatch(chargeName, rest.slice(start, end));
  const before = found.filter(({ index }) => start + index < token.start);
  const [first, last] = before.length > 0 ? [before[0], before.at(-1)] : [found[0], found[0]];
  const name =
    first && last
      ? text.slice(start + first.index, start + last.index + last[0].length)
      : text.slice(start, token.start);
  const tidy = name
    .replace(/\s+/g, " ")
    .replace(/^[^\p{L}]+|[\s:=.(-]+$/gu, "")
    .slice(0, 60);
  return tidy.charAt(0).toUpperCase() + tidy.slice(1);
}

function figuresOf(sentence: Sentence, message: Message, implied: string | null): Figure[] {
  const { rest, tokens } = sentence;
  const amounts = tokens.filter(
    (token) =>
      token.kind === "money" ||
      token.kind === "percent" ||
      (token.kind === "number" && isMoney(token, sentence)),
  );
  const figures: Figure[] = [];
  let start = 0;
  for (const [at, token] of amounts.entries()) {
    const next = amounts[at + 1];
    const [end, nextStart] = next ? divide(rest, token.end, next.start) : [rest.length, 0];
    const within = tokens.filter((each) => each.start >= start && each.end <= end);
    const previous = figures.at(-1);
    const clause: Clause = {
      head: rest.slice(start, token.start),
      tail: rest.slice(token.end, end),
      sentence: rest,
      isFirst: at === 0,
      isLast: !next,
      followsRate: previous !== undefined && previous.per !== "shipment",
      hasWeight: within.some(({ kind }) => kind === "weight"),
      hasBreak: within.some(({ kind }) => kind === "break"),
    };

    const range = rangeOf(within);
    const { currency, isPlainDollar } = currencyOf(token, message, implied);
    const written = token.parts.number ?? "";
    const per =
      token.kind === "percent"
        ? "percent"
        : unitOf(clause, range !== null && /[.,]\d\d?$/.test(written) && written.length <= 5);
    const mayBeFine =
      per === "kg" || per === "gross_kg" || (!!currency && digitsOf(currency) === 3);
    const role = sentence.isSuspect ? "unsure" : roleOf(clause, per);
    // "Pickup 1 150 EUR" may be one pickup.
    const isUnclear =
      token.parts.scale || (written.includes(" ") && !token.parts.before && role === "charge");
    figures.push({
      role,
      value: isUnclear ? null : decimalOf(written, mayBeFine, message.notation),
      currency,
      isPlainDollar,
      per,
      range,
      name: nameOf(sentence, token, start, end),
      isAdded: added.test(clause.head) || added.test(clause.tail.split(/[,(]/)[0] ?? ""),
      clause,
      sentence,
      position: token.start,
      quotation: quotationOf(sentence, start, end).replace(/^[,;|/-]\s+/, ""),
    });
    start = nextStart;
  }
  return figures;
}

/** Every figure of a message, in order. A bare number is in the only currency that is in use. */
export function figuresIn(message: Message): Figure[] {
  const inUse = message.sentences
    .filter(({ rest }) => !vocabulary.notAPrice.test(rest))
    .flatMap(({ folded }) => currenciesIn(folded))
    .map((code) => (code === "$" && message.notation.dollar) || code);
  const only = (codes: string[]) => (new Set(codes).size === 1 ? (codes[0] ?? null) : null);
  return message.sentences.flatMap((sentence) =>
    figuresOf(sentence, message, only(currenciesIn(sentence.folded)) ?? only(inUse)),
  );
}
