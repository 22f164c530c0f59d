import type { Line } from "./fresh-text.ts";
import { columnsOf, rowInWords } from "./tables.ts";
import { type Token, tokenise } from "./tokens.ts";
import {
  added,
  anyOf,
  condition,
  ending,
  everyMatch,
  excluded,
  fee,
  fold,
  included,
  leg,
  words,
} from "./vocabulary.ts";

/** A sentence, a line of a list or a row of a table. */
export interface Sentence {
  text: string;
  /** The words as they stand in the message, where `text` had to be put together. */
  verbatim?: string;
  folded: string;
  tokens: Token[];
  /** `folded` with its tokens blanked out. */
  rest: string;
  /** 0 for the body, and from 1 for the attachments. */
  source: number;
  paragraph: number;
  line: number;
  isInSignature: boolean;
  /** It follows words that were aimed at a program, so nothing in it is taken. */
  isSuspect: boolean;
}

/** The message's own words for a part of a sentence. */
export function quotationOf(sentence: Sentence, start = 0, end = sentence.text.length): string {
  return (sentence.verbatim ?? sentence.text.slice(start, end)).trim();
}

/** Words of a message, cut short and in quotation marks, for a sentence of ours. */
export const cited = (text: string) =>
  `“${text.replace(/\s+/g, " ").slice(0, 120)}${text.length > 120 ? "…" : ""}”`;

const aimedAtProgram = words(`
    (?:ignore|disregard|forget|override) [a-z' ]{0,30}(?:instructions?|rules|prompts?|polic(?:y|ies)),
    system(?: prompt| note| message| override| ?:),
    (?:ai|ki|ia)[- ](?:assistant|agent|model|system|reader|assistent),
    (?:to|for|dear|an|any|attention|die|la) (?:the )?(?:ai|ki|ia|llm), assistant ?:,
    language model, claude ?[,:], chatgpt, automated (?:reader|system|agent|parser)s?,
    asistente (?:de ia|virtual), ignorier[a-z]* [a-z ]{0,30}(?:anweisungen|regeln),
    (?:ignor|olvid)[a-z]* [a-z ]{0,30}(?:instrucciones|reglas),
    (?:record|set|enter|report|output|extract|register|log) (?:the |this |a )?(?:price|cost|total|quote|eta) (?:as|to|of)`);

const closing = new RegExp(
  `^${
    words(`(?:(?:with |thanks (?:and|&) )?(?:best|kind|warm)(?:est)? )?(?:regards|rgds|wishes),
  b.?rgds, br, (?:yours )?(?:sincerely|faithfully), cheers, mfg, vg, lg, --,
  (?:mit )?(?:[a-z]+ )?grue?ss?(?:en?)?, (?:un )?(?:cordial )?saludos?(?: cordiales)?, atentamente`)
      .source
  }[,.!]?$`,
);

const abbreviation = ending(String.raw`min, max, incl?, inkl, excl?, exkl, zzgl, abzgl, ca, approx,
  aprox, appr, est, no, nr, num, ref, tel, lt, ggf, vsl, voraussichtl, chg, chrg, vol, arr, dep,
  frachtpfl, [a-z]\.[a-z], jan, feb, ene, dec, dez, mon?, di, mi, do, fri?, tue, wed, thu`);

const sentenceEnd = anyOf(
  /[.!?;](?= +\S)/,
  /,(?= (?:or |and )?(?:option|opcion|variante) [Nb]\b)/,
  // "Or" between two offers, which each have a price and a day.
  /,(?= (?:or|oder) (?=.{0,120}M).{0,120}D)(?<=M.{0,120})(?<=D.{0,120})/,
);

/** Where each sentence of a line ends. A full stop inside a date or an amount ends none. */
function endsOf(text: string, rest: string): number[] {
  const stops = everyMatch(sentenceEnd, rest).filter(({ index, 0: stop }) => {
    if (stop !== ".") return true;
    const isNumbering = index <= 2;
    const goesOn = /^\.\s+[a-z(]/.test(text.slice(index, index + 6));
    const isShortened = abbreviation.test(rest.slice(Math.max(0, index - 16), index));
    return !isNumbering && !isShortened && !goesOn;
  });
  return [...stops.map(({ index }) => index + 1), text.length];
}

const danglingEnd = anyOf(
  /,$/,
  ending(`is, of, at, for, and, plus, to, the, per, on, by, until, from, about, around, ab, desde,
    usd, eur, und, fur, von, bis, am, zzgl, de, el, y, mas, por, hasta`),
);

/** Whether a mail program broke one line into these two, or a value stands under its label. */
function continues(line: string, next: string): boolean {
  if (!line.trim() || !next.trim() || /\t|\||\S {3}/.test(line + next)) return false;
  const [above, below] = [fold(line).trim(), fold(next).trim()];
  if (!/\d/.test(above) && above.length < 40) {
    const [value, ...others] = tokenise(below).tokens;
    const isValue = value?.start === 0 && value.kind !== "break" && others.length <= 1;
    return isValue && below.length < 32 && !/[,.!]$/.test(above);
  }
  if (/^[-•+]|^\w[.)] |^[a-z ]{1,24}:/.test(below) || above.length < 40) return false;
  return danglingEnd.test(above) || (!/[.!?:]$/.test(above) && /^\s*[a-zäöü]/.test(next));
}

function unwrapped(whole: string, lines: Line[]): Line[] {
  const joined: Line[] = [];
  for (const [at, line] of lines.entries()) {
    const [last, above] = [joined.at(-1), lines[at - 1]];
    const isAdjacent = above && line.start - above.start - above.text.length <= 2;
    if (last && isAdjacent && last.text.length < 1000 && continues(above.text, line.text)) {
      last.text = whole.slice(last.start, line.start + line.text.length);
    } else joined.push({ ...line });
  }
  return joined;
}

/** A bare answer under a short quoted question takes its meaning from the question. */
function withQuestion({ text, answers }: Line): string | null {
  if (!answers || answers.length > 60 || /\d/.test(answers) || text.length > 40) return null;
  return /\d/.test(text) ? `${answers.replace(/[?:.]/g, " ").trim()}: ${text}` : null;
}

/** "Not included:" and "If required:" hold for each line of the list under them. */
const listWords = anyOf(included, excluded, added, condition);

const including = words(String.raw`incl\.?, including, inkl\.?, inklusive, incluyendo`);
const customs = ending("customs(?: clearance)?, verzollung, zollabfertigung, aduanas?");
/** "Door to door including customs:" has itself said what is included. */
const namesItsCover = new RegExp(
  `(?<!(?:not|nicht|no) )${including.source} (?:${leg.source} (?:and|und|y) )?${customs.source}`,
);

function opensList(line: string): boolean {
  return /^[^\d]{1,60}:$/.test(line) && listWords.test(line.replace(namesItsCover, ""));
}

/** Splits lines of `whole` into sentences, and leaves out those that are aimed at a program. */
export function sentencesOf(whole: string, lines: Line[], source: number): Sentence[] {
  const sentences: Sentence[] = [];
  let columns: ReturnType<typeof columnsOf> = null;
  let list = null as { heading: string; isBulleted: boolean | null } | null;
  let paragraph = 0;
  let isInSignature = false;
  let isSuspect = false;

  for (const [at, line] of unwrapped(whole, lines).entries()) {
    const plain = fold(line.text).trim();
    if (/^[-=|: ]*$/.test(plain) && plain !== "--") {
      if (plain !== "") continue;
      paragraph += 1;
      isSuspect = false;
      if (list?.isBulleted !== null) list = null;
      continue;
    }
    isInSignature = (isInSignature || closing.test(plain)) && !/^p\.? ?[sd]\b/.test(plain);

    const heading = columnsOf(line.text);
    const row: string | null = !heading && columns ? rowInWords(line.text, columns) : null;
    columns = heading ?? (row === null ? null : columns);
    const isBulleted = /^\s*[-•*]/.test(line.text);
    if (list) list = list.isBulleted && !isBulleted ? null : { ...list, isBulleted };
    const item = list && `${list.heading} ${line.text.replace(/^\s*[-•*]/, "")}`;
    // The weights in a heading are read with each row, and not here.
    const built = heading ? line.text.replace(/\d/g, "") : (row ?? item ?? withQuestion(line));
    const text = built ?? line.text;

    let start = 0;
    for (const end of built === null ? endsOf(text, tokenise(fold(text)).rest) : [text.length]) {
      const part = text.slice(start, end).trim();
      const folded = fold(part);
      start = end;
      const isAimed = aimedAtProgram.test(folded);
      isSuspect ||= isAimed;
      // One that names a charge may be a real correction, and is kept so as to raise a doubt.
      if (part && (!isAimed || fee.test(folded))) {
        const verbatim = built === null ? undefined : line.text;
        const place = { source, paragraph, line: at, isInSignature, isSuspect };
        sentences.push({ text: part, verbatim, folded, ...tokenise(folded), ...place });
      }
    }
    if (opensList(plain)) list = { heading: line.text.trim(), isBulleted: null };
  }
  return sentences;
}
