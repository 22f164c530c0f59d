import { currencyPattern } from "./amounts.ts";
import { clockPattern, dayPattern } from "./dates.ts";
import { everyMatch } from "./vocabulary.ts";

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
const countedThings = r`(?:working |business |calendar )?(?:days?|hours?|hrs?|h|weeks?)|[a-z]{0,8}tagen?|tag|stunden|std|wochen?|dias?|horas?|semanas?|cbm|m3|ldm|cm|mm|lbs?|t|tons?|km|ft|pcs?|pieces?|pkgs?|ctns?|plts?|packages?|cartons?|pallets?|boxes|crates?|units?|colli|kartons?|paletten?|packstucke?|bultos?|cajas?|palets?|piezas?`;

/** In order: each kind takes its text away from those after it. */
const patterns = (
  [
    [
      "other",
      r`(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+|scx[\da-f]{32}|rfq-[\w-]+`,
    ],
    [
      "other",
      r`(?<![a-z])(?:tel|phone|fax|mob|cell|telefono?|mobile?|movil)[.: ]{1,4}[+(\d][\d ()/.-]{5,22}\d`,
    ],
    [
      "other",
      r`\+\d(?:[ ()/-]{0,2}\d){8,14}(?![.,]?\d)|(?<![\d-])\d{3}[- ]\d{4} ?\d{4}(?!\d)|24/7`,
    ],
    ["other", r`${alone}${digits} ?(?:cm)? ?x ?${digits} ?(?:cm)? ?x ?${digits}(?! ?${currency})`],
    [
      "divisor",
      r`(?:1 ?: ?|/ ?|(?:divisor|factor|faktor|teiler)(?: of| de|:)? )(?<cm3>[3-6][.,]?000)(?!\d)|1 ?: ?(?<perM3>167|200|250|333)(?!\d)|(?:1 ?)?(?:cbm|m3) ?= ?(?<kg>\d{3,4}) ?${kg}|(?<density>\d{3,4}) ?${kg} ?(?:/|per|pro|je|por) ?(?:cbm|m3)`,
    ],
    [
      "other",
      r`(?:iban|vat no|vat id|ust-?id[a-z]{0,2}|hs code)[.: ]{1,4}(?:[a-z]{2} ?)?\d[\d .]{4,32}\d`,
    ],
    ["day", dayPattern],
    ["clock", clockPattern],
    ["break", r`${alone}(?<from>${digits}) ?(?:${kg} ?)?(?:-|to|bis|a) ?(?<upTo>${digits}) ?${kg}`],
    [
      "break",
      r`(?:\+|>=?|≥|(?<![a-z])(?:over|above|from|ab|uber|desde|mas de|a partir de|min(?:imum|imo)?\.?(?: chargeable| billable)?(?: weight)?(?: of| is|:)?|mindestgewicht:?|peso minimo:?)) ?(?<from>${digits}) ?(?:${kg}|k(?![a-z]))`,
    ],
    [
      "break",
      r`${alone}(?<from>${digits}) ?(?:${kg} ?(?:\+(?! ?[a-z])|and (?:over|above|up)|or more|o mas)|\+ ?${kg})`,
    ],
    [
      "break",
      r`(?:(?<![\da-z] ?)-|-(?=\d)|<=?|≤|(?<![a-z])(?:under|below|up to|less than|bis(?: zu)?|unter|hasta|menos de)) ?(?<upTo>${digits}) ?${kg}`,
    ],
    [
      "break",
      r`(?:\+|>|(?<![a-z])q)${usualBreak}(?= ?[):=@]| {0,9}(?:at |rate |break )?${currency}? ?\d|(?<=\(.{3,6})| ?(?:[,;]|\.?$)(?<=(?:kg|at|for) .{3,7}))`,
    ],
    ["break", r`(?<![\da-z])[-<](?<upTo>45|100)(?= ?[):=]| {1,9}${currency}? ?\d)`],
    ["weight", r`(?<!(?:per|pro|je|por|cada|/) ?)${alone}(?<number>${digits}) ?${kg}`],
    ["percent", r`${alone}(?<number>${digits}) ?(?:%|per ?cent|prozent|por ciento)`],
    [
      "money",
      r`(?<before>${currency})(?: ?\$)?[ :]{0,12}${amount}${scale}(?: ?(?<after>${currency})(?! {0,3}\d))?`,
    ],
    ["money", r`${alone}${amount}${scale} {0,12}(?<after>${currency})`],
    [
      "count",
      r`${alone}(?<number>${digits})(?<range> ?(?:-|to|bis|a) ?\d{1,3})? ?(?<unit>${countedThings})(?![a-z])`,
    ],
    ["other", r`(?<![a-z\d])(?:[a-z]{1,12}[-/#]?\d[a-z\d/-]{0,30}|\d{1,12}[a-z][a-z\d-]{0,30})`],
    ["number", r`${alone}(?<number>${digits})(?<dash>[.,]-)?`],
  ] as const
).map(([kind, source]) => [kind, new RegExp(source)] as const);

/** Tokens are blanked out with capitals, which folded text never has, so patterns can name them. */
export const blanks = { day: "D", money: "M", other: "N" };

function blankFor(kind: Token["kind"]): string {
  if (kind === "day" || kind === "clock") return blanks.day;
  return kind === "money" ? blanks.money : blanks.other;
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
