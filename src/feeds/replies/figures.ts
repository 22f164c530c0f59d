import { digitsOf, isCurrency } from "../../domain/money.ts";
import { currenciesIn, currencyNamed, decimalOf, isLargeUnit } from "./amounts.ts";
import type { Message } from "./message.ts";
import { isPlain } from "./plain-words.ts";
import { type Clause, type Role, roleOf, type Unit, unitOf } from "./roles.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import type { Token } from "./tokens.ts";
import * as vocabulary from "./vocabulary.ts";
import { anyOf, ending, everyMatch, words } from "./vocabulary.ts";

/** An amount of money or a percentage, with what its clause says of it. */
export interface Figure {
  role: Role;
  /** It is called a total, a price or the freight, even if other words leave its role unknown. */
  isCalledPrice: boolean;
  /** A decimal string. Null where the number can be read in two ways. */
  value: string | null;
  /** Null where the message does not settle it. */
  currency: string | null;
  isPlainDollar: boolean;
  per: Unit;
  /** The weights that it holds for. */
  range: { from?: number; upTo?: number } | null;
  /** The weight that it is said to be for. */
  forKg: number | null;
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
const afterSurcharge = ending(vocabulary.surcharge.source);
const beforePriceWord = new RegExp(
  `^ ?(?:/ ?[a-z]|(?:per|pro|por|je|for|fur) |${priceWord.source})`,
);
const afterIdentifier = ending(String.raw`n\.?o, nr, num, numero, number, ref, reference, id,
  code, quote, quotation, offer, angebot, oferta, cotizacion, [a-z]{0,24}nummer, po, order,
  auftrag, pedido, booking, option, opcion, variante, alternativ[ea]?, class, klasse, clase, un,
  iso, flight, flug, vuelo, terminal, gate, dock, suite, week, kw, incoterms, adsp, zip, plz, ext,
  pieces, pcs, packages, cartons, pallets, units, qty, quantity, anzahl, colli, bultos, piezas,
  volume, (?<![a-z/] )\(kg\), [a-z]{0,12}(?:weight|gewicht), peso`);

/** Whether a number with no currency is money, and not an address, a count or a code. */
function isMoney(token: Token, { rest, text, tokens, isInSignature }: Sentence): boolean {
  const written = token.parts.number ?? "";
  const [before, after] = [rest.slice(0, token.start).slice(-80), rest.slice(token.end)];
  if (/^ ?(?:\/|per|pro|por|je) ?k/.test(after)) return true;
  if (isInSignature || /^0\d|^\d{7}/.test(written)) return false;
  if (written.length === 1) return afterSurcharge.test(before) && !/^ [a-z]/.test(after);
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
const pricedFor = ending("for(?: the| your)?, based on, basis, fur(?: die)?, para(?: los)?");
const weakBreak = words("and, with, subject to, und, sowie, mit, y, con, o, now, jetzt, ahora");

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

function rangeOf(breaks: Token[]): Figure["range"] {
  const bounds = breaks.map(({ parts }) => parts);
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

function amountOf(
  token: Token,
  per: Unit,
  role: Role,
  currency: string | null,
  { notation }: Message,
) {
  const { number: written = "", scale, before } = token.parts;
  // "Pickup 1 150 EUR" may be one pickup.
  if (scale || (written.includes(" ") && !before && role === "charge")) return null;
  const isPerKg = per === "kg" || per === "gross_kg";
  if (isPerKg && isLargeUnit(currency) && /^\d\d?[.,]\d{3}$/.test(written)) {
    return written.replace(",", ".");
  }
  const hasMills = currency !== null && digitsOf(currency) === 3;
  return decimalOf(written, isPerKg || per === "percent" || hasMills, notation);
}

/** After "including fuel USD 80", a charge is included too, or cannot be told to be. */
function roleAfter(previous: Figure | undefined, role: Role, { head }: Clause): Role {
  const followsIncluded =
    previous?.role === "aside" && vocabulary.included.test(previous.clause.head);
  if (!followsIncluded || role !== "charge" || added.test(head)) return role;
  return /^ ?(?:and|und|y) /.test(head) ? "aside" : "unsure";
}

const isMain = (role: Role) => role === "total" || role === "price" || role === "freight";
const clauseEnd = anyOf(
  /[,;(]| - | (?:with|mit|con) | (?:and|und|y) (?:we|it|the|wir|die|el|la) /,
  vocabulary.included,
  vocabulary.excluded,
);

/**
 * The words after an amount must be plain. So must those before a price, unless "all-in" or
 * "per kg" shows that it is one. Those before a charge are its name, and may be any.
 */
function isBorneOut(role: Role, per: Unit, clause: Clause, token: Token, sentence: Sentence) {
  if (!isMain(role) && role !== "charge") return true;
  const before = clause.head.split(/[,!]| - |[a-z]{2}\. /).at(-1) ?? "";
  const after = clause.tail.split(clauseEnd)[0] ?? "";
  const isNamed = role === "charge" || per !== "shipment" || allIn.test(before + after);
  const start = isNamed ? token.start : token.start - before.length;
  return isPlain(sentence, start, token.end + after.length);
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
    const [previous, next] = [figures.at(-1), amounts[at + 1]];
    const [end, nextStart] = next ? divide(rest, token.end, next.start) : [rest.length, 0];
    const within = tokens.filter((each) => each.start >= start && each.end <= end);
    const weights = within.filter(({ kind }) => kind === "weight");
    const breaks = within.filter(({ kind }) => kind === "break");
    const clause: Clause = {
      head: rest.slice(start, token.start),
      tail: rest.slice(token.end, end),
      sentence: rest,
      isFirst: at === 0,
      isLast: !next,
      followsRate: previous !== undefined && previous.per !== "shipment",
      hasWeight: weights.length > 0,
      hasBreak: breaks.length > 0,
    };

    const looksLikeRate = clause.hasBreak && /^\d\d?[.,]\d\d?$/.test(token.parts.number ?? "");
    const per = token.kind === "percent" ? "percent" : unitOf(clause, looksLikeRate);
    const hasTwoBreaks = breaks.filter(({ parts }) => parts.from).length > 1;
    const named = roleAfter(previous, roleOf(clause, per), clause);
    const plainRole = isBorneOut(named, per, clause, token, sentence) ? named : "unknown";
    const role = sentence.isSuspect || hasTwoBreaks ? "unsure" : plainRole;
    const { currency, isPlainDollar } = currencyOf(token, message, implied);
    const forWeight = weights.find((each) => pricedFor.test(rest.slice(start, each.start)));
    figures.push({
      role: role === "charge" && clause.hasBreak ? "unsure" : role,
      isCalledPrice: isMain(named) && role !== "unsure",
      value: amountOf(token, per, role, currency, message),
      currency,
      isPlainDollar,
      per,
      range: rangeOf(breaks),
      forKg: Number(decimalOf(forWeight?.parts.number ?? "", false, message.notation)) || null,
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

export const isPayable = ({ role }: Figure) => role !== "aside" && role !== "contingent";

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
