import { currencyPattern } from "./amounts.ts";
import { clockPattern, dayPattern } from "./dates.ts";
import { everyMatch, words } from "./vocabulary.ts";

/** A run of folded text that holds a number. */
export interface Token {
  kind: (typeof patterns)[number][0];
  start: number;
  end: number;
  parts: Record<string, string | undefined>;
}

const r = String.raw;
const digits = r`(?:\d(?:[\d.,']{0,18}\d)?|(?<![\da-z.])\.\d{1,4})`;
const alone = r`(?<![\da-z]|\d[.,'])`;
const kg = r`(?:kgs?|kilos?|kilogram[a-z]{0,3})(?![a-z])`;
const currency = `(?:${currencyPattern})`;
const amount = r`(?<number>\d{1,3}(?: \d{3})+(?:,\d\d)?(?![\d.,]?\d)|${digits})(?:[.,]-{1,2})?`;
const scale = r`(?<scale> ?(?:k|m|mil|mio|million(?:en|es)?|thousand|tsd)(?![a-z/]))?`;
const usualBreak = r`(?<from>45|100|250|300|500|1[.,]?000|[235]000)(?![.,]?\d)`;
const countedThings = words(`(?:working |business |calendar )?(?:days?|hours?|hrs?|h|weeks?),
  [a-z]{0,8}tagen?, tag, stunden, std, wochen?, dias?, horas?, semanas?, cbm, m3, ldm, cm, mm,
  lbs?, t, tons?, km, ft, pcs?, pieces?, pkgs?, ctns?, plts?, packages?, cartons?, pallets?,
  boxes, crates?, units?, colli, kartons?, paletten?, packstucke?, bultos?, cajas?, palets?,
  piezas?`).source;
const over =
  words(String.raw`over, above, from, ab, uber, desde, mas de, a partir de, peso minimo:?,
    min(?:imum|imo)?\.?(?: chargeable| billable)?(?: weight)?(?: of| is|:)?, mindestgewicht:?`).source;
const under = words("under, below, up to, less than, bis(?: zu)?, unter, hasta, menos de").source;
const phone = words("tel, phone, fax, mob, cell, telefono?, mobile?, movil").source;
const register = words("iban, vat no, vat id, ust-?id[a-z]{0,2}, hs code").source;

const addresses = r`(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+`;
const ourReferences = r`scx[\da-f]{32}|rfq-[\w-]+`;
const phones = r`${phone}[.: ]{1,4}[+(\d][\d ()/.-]{5,22}\d|\+\d(?:[ ()/-]{0,2}\d){8,14}(?![.,]?\d)`;
const waybills = r`(?<![\d-])\d{3}[- ]\d{4} ?\d{4}(?!\d)`;
const registered = r`${register}[.: ]{1,4}(?:[a-z]{2} ?)?\d[\d .]{4,32}\d`;
const sizes = `${alone}${digits} ?(?:cm)? ?x ?${digits} ?(?:cm)? ?x ?${digits}(?! ?${currency})`;
const codes = r`(?<![a-z\d])(?:[a-z]{1,12}[-/#]?\d[a-z\d/-]{0,30}|\d{1,12}[a-z][a-z\d-]{0,30})`;

/** "1:6000", "1:167", "1 cbm = 333 kg" and "333 kg/cbm". */
const divisors = [
  r`(?:1 ?: ?|/ ?|(?:divisor|factor|faktor|teiler)(?: of| de|:)? )(?<cm3>[3-6][.,]?000)(?!\d)`,
  r`1 ?: ?(?<density>167|200|250|333)(?!\d)`,
  r`(?:1 ?)?(?:cbm|m3) ?= ?(?<density>\d{3,4}) ?${kg}`,
  r`(?<density>\d{3,4}) ?${kg} ?(?:/|per|pro|je|por) ?(?:cbm|m3)`,
];

/** With no "kg", "+45" is a break only before a rate, in brackets, or after "per kg". */
const besideRate = [
  " ?[):=@]",
  r` {0,9}(?:at |rate |break )?${currency}? ?\d`,
  r`(?<=\(.{3,6})`,
  r` ?(?:[,;]|\.?$)(?<=(?:kg|at|for) .{3,7})`,
].join("|");

/** "45-99 kg", "over 100 kg", "100 kg+", "under 45 kg", "+45" and "-45". */
const breaks = [
  `${alone}(?<from>${digits}) ?(?:${kg} ?)?(?:-|to|bis|a) ?(?<upTo>${digits}) ?${kg}`,
  r`(?:\+|>=?|≥|${over}) ?(?<from>${digits}) ?(?:${kg}|k(?![a-z]))`,
  r`${alone}(?<from>${digits}) ?(?:${kg} ?(?:\+(?! ?[a-z])|and (?:over|above|up)|or more|o mas)|\+ ?${kg})`,
  r`(?:-(?=\d)|<=?|≤|${under}) ?(?<upTo>${digits}) ?${kg}`,
  r`(?:\+|>|(?<![a-z])q)${usualBreak}(?=${besideRate})`,
  r`(?<![\da-z])[-<](?<upTo>45|100)(?= ?[):=]| {1,9}${currency}? ?\d)`,
];

const amounts = [
  r`(?<before>${currency})(?: ?\$)?[ :]{0,12}${amount}${scale}(?: ?(?<after>${currency})(?! {0,3}\d))?`,
  `${alone}${amount}${scale} {0,12}(?<after>${currency})`,
];
const counts = r`${alone}(?<number>${digits})(?<range> ?(?:-|to|bis|a) ?\d{1,3})? ?(?<unit>${countedThings})`;

/** In order: each pattern takes its text away from those after it. */
const patterns = (
  [
    ["other", [addresses, ourReferences, phones, waybills, registered, sizes, "24/7"]],
    ["divisor", divisors],
    ["day", [dayPattern]],
    ["clock", [clockPattern]],
    ["break", breaks],
    ["weight", [`${alone}(?<number>${digits}) ?${kg}`]],
    ["percent", [`${alone}(?<number>${digits}) ?(?:%|per ?cent|prozent|por ciento)`]],
    ["money", amounts],
    ["count", [counts]],
    ["other", [codes]],
    ["number", [`${alone}(?<number>${digits})(?<dash>[.,]-)?`]],
  ] as const
).flatMap(([kind, sources]) => sources.map((source) => [kind, new RegExp(source)] as const));

/**
 * Tokens are blanked out with capitals, which folded text never has, so that patterns can name
 * them: D for a day or a time, M for money, and N for any other number.
 */
function blankFor(kind: Token["kind"]): string {
  if (kind === "day" || kind === "clock") return "D";
  return kind === "money" ? "M" : "N";
}

/** Finds the tokens of a folded text. `rest` is that text with each of them blanked out. */
export function tokenise(folded: string): { tokens: Token[]; rest: string } {
  const tokens: Token[] = [];
  let rest = folded;
  for (const [kind, pattern] of patterns) {
    for (const match of everyMatch(pattern, rest)) {
      const [start, end] = [match.index, match.index + match[0].length];
      tokens.push({ kind, start, end, parts: { ...match.groups } });
      rest = rest.slice(0, start) + blankFor(kind).repeat(end - start) + rest.slice(end);
    }
  }
  return { tokens: tokens.sort((a, b) => a.start - b.start), rest };
}
