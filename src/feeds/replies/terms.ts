import type { FreightMode } from "../../domain/freight/cargo.ts";
import type { Quotation } from "../../domain/freight/offer.ts";
import type { Scope } from "../../domain/freight/scope.ts";
import { decimalOf, type Notation } from "./amounts.ts";
import { coverOf } from "./caveats.ts";
import type { Figure } from "./figures.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import { everyMatch, fold, included, negation, words } from "./vocabulary.ts";

/** A value, and the words that it was read from. */
export interface Found<T> {
  value: T;
  text: string;
}

/** The value, if the message gives only one. */
export function single<T>(found: Found<T>[]): Found<T> | null {
  return new Set(found.map(({ value }) => value)).size === 1 ? (found[0] ?? null) : null;
}

const door = "door|haus|tue?r|puerta|domicilio";
const port = "airport|port|terminal|cfs|cy|flughafen|hafen|aeropuerto|puerto";
const endToEnd =
  words(`(${door}|${port})(?: [a-z]{3})?[ -]{1,3}(?:to|zu|bis|a)[ -]{1,3}(?:[a-z]{3} )?(${door}|${port}),
  (${door}|${port})[-/](${door}|${port}), ([dap])[2t]([dap])(?<!ata|atd)`);

const endWords: [Partial<Scope>, RegExp][] = [
  [
    { to: "door" },
    words(
      "frei haus, dap(?! [a-z]* ?airport), ddp, ddu, to (?:your|the) door, door delivery, a domicilio",
    ),
  ],
  [
    { to: "port" },
    words(`(?:up to|to|bis|frei|hasta(?: el)?) (?:[a-z]{3,12} )?(?:airport|flughafen|aeropuerto)`),
  ],
  [{ from: "door" }, words("exw, ex[- ]works, ab werk")],
  [
    { from: "port" },
    words("(?:from|ex|ab|desde(?: el)?) (?:[a-z]{3,12} )?(?:airport|flughafen|aeropuerto)"),
  ],
];

const services: [RegExp, Partial<Scope>, Partial<Scope>][] = [
  [
    words("pick[- ]?up, collection, abholung, vorlauf, recogida, recoleccion"),
    { from: "door" },
    { from: "port" },
  ],
  [words("delivery, zustellung, nachlauf, entrega"), { to: "door" }, { to: "port" }],
  [
    words(`(?<!export )(?:customs(?! dut| value)|(?<!customs )clearance), (?:import|einfuhr)?verzollung,
      (?:import|einfuhr)?zollabfertigung, (?:despacho|aduanas?)(?![a-z ]{0,16}exporta)(?<!de aduanas?)`),
    { includesCustoms: true },
    { includesCustoms: false },
  ],
];

/** What a sentence says of the scope. A service that is priced as a charge is within it. */
export function scopeClaims(sentence: Sentence, figures: Figure[]): Found<Partial<Scope>>[] {
  const { folded, rest } = sentence;
  const endOf = (word: string) => (new RegExp(`^(?:${door}|d)$`).test(word) ? "door" : "port");
  const isDenied = (index: number) => {
    const before = folded.slice(0, index).split(/[,;]/).at(-1) ?? "";
    return (
      negation.test(before) ||
      /(?:no|kein) $|must|please|deliver(?:ed)? $/.test(before) ||
      /\?$/.test(folded)
    );
  };
  const found = (match: RegExpExecArray, value: Partial<Scope>) =>
    isDenied(match.index)
      ? []
      : { value, text: quotationOf(sentence, match.index, match.index + match[0].length) };

  const whole = everyMatch(endToEnd, folded).flatMap((match) => {
    const [from = "", to = ""] = match.slice(1).filter(Boolean);
    return found(match, { from: endOf(from), to: endOf(to) });
  });
  const ends = endWords.flatMap(([value, pattern]) =>
    everyMatch(pattern, folded).flatMap((match) => found(match, value)),
  );
  const covered = services.flatMap(([pattern, yes, no]) =>
    everyMatch(pattern, rest).flatMap(({ index, 0: word }) => {
      const isPriced = figures.some(
        (each) =>
          each.sentence === sentence && each.role === "charge" && pattern.test(fold(each.name)),
      );
      const isTime = /^[a-z :]{0,24}D/.test(rest.slice(index));
      const cover = isTime ? null : coverOf(rest, index, index + word.length);
      const isIn = isPriced || (cover === "in" && included.test(rest));
      const isOut =
        cover === "out" || (cover !== "in" && cover !== null && "includesCustoms" in no);
      return isIn || isOut ? { value: isIn ? yes : no, text: quotationOf(sentence) } : [];
    }),
  );
  return [...whole, ...ends, ...covered];
}

/** What the claims agree on. */
export function scopeFrom(claims: Found<Partial<Scope>>[]): {
  scope: Partial<Scope>;
  quoted: Quotation[];
} {
  const scope: Partial<Scope> = {};
  const texts = new Set<string>();
  for (const key of ["from", "to", "includesCustoms"] as const) {
    const agreed = single(
      claims.flatMap(({ value, text }) => (key in value ? { value: value[key], text } : [])),
    );
    if (!agreed) continue;
    Object.assign(scope, { [key]: agreed.value });
    texts.add(agreed.text);
  }
  return { scope, quoted: [...texts].map((text) => ({ field: "scope", text })) };
}

const modeWords: [FreightMode, RegExp][] = [
  [
    "air",
    words(
      "air(?: ?freight)?, airport, flight, awb, luftfracht[a-z]*, flug, abflug, aere[oa], vuelo",
    ),
  ],
  [
    "express",
    words("courier, kurier[a-z]*, (?:by|via|per|por|dhl) express, express (?:rate|parcel)"),
  ],
  ["sea", words("sea(?: ?freight)?, ocean, lcl, fcl, vessel, seefracht, maritim[oa]")],
  [
    "road",
    words(
      "road (?:freight|transport), by (?:road|truck|van), ftl, ltl, sprinter, dedicated (?:van|truck), lkw, (?:direkt|sonder)fahrt, terrestre, camion, carretera",
    ),
  ],
];

/** Null where none is named, or several are. A truck beside a flight is only its first leg. */
export function modeIn(sentences: Sentence[]): FreightMode | null {
  const text = sentences
    .map(({ folded, isInSignature }) => (isInSignature ? "" : folded))
    .join("\n");
  const named = modeWords.filter(([, pattern]) => pattern.test(text)).map(([mode]) => mode);
  if (named.includes("express") && !named.includes("sea")) return "express";
  return named.length === 1 ? (named[0] ?? null) : null;
}

const chargeable = words(String.raw`chargeable, chg(?:bl)?, chrg, c\.?w, c/w, billable, charged as,
  frachtpfl[a-z]*, (?:abrechnungs|fracht|tax)gewicht, tasables?, cobrables?, facturables?, cargable`);

const grossWeight = words("gross, actual, brutto[a-z]*, bruto");

/** Weights that are called chargeable, or that a rate is multiplied by. */
export function chargeableWeightsIn(sentence: Sentence, notation: Notation): Found<number>[] {
  const { rest, tokens } = sentence;
  return tokens.flatMap(({ kind, start, end, parts }, at) => {
    const previous = tokens[at - 1];
    const head =
      rest
        .slice(previous?.end ?? 0, start)
        .split(/[,;]| \/ /)
        .at(-1) ?? "";
    const tail = rest.slice(end, end + 24).split(/[,;/(:]/)[0] ?? "";
    const isWeight = kind === "weight" || (kind === "number" && /\(kg\)[ :]*$/.test(head));
    if (!isWeight) return [];

    const isLabelled =
      chargeable.test(head) && !grossWeight.test(head.split(chargeable).at(-1) ?? "");
    const isFollowed = tail.trim().search(chargeable) === 0;
    const followsRate = /kg x $/.test(head) || (previous?.kind === "money" && head === " x ");
    const isMultiplied = followsRate || /^ ?[x@] /.test(tail);
    if (!isLabelled && (grossWeight.test(head) || !(isFollowed || isMultiplied))) return [];

    const value = Number(decimalOf(parts.number ?? "", notation.decimalMark !== null, notation));
    const from = isLabelled ? start - head.length : start;
    const text = quotationOf(sentence, from, isFollowed ? end + tail.length : end);
    return value > 0 && value < 1e7 ? { value, text } : [];
  });
}

/** The cm³ to a kg, from "1:6000" or "1 cbm = 333 kg". */
export function divisorsIn(sentence: Sentence): Found<number>[] {
  const usual: Record<string, number> = { 166: 6000, 167: 6000, 333: 3000 };
  return sentence.tokens.flatMap(({ kind, parts, start, end }) => {
    if (kind !== "divisor") return [];
    const density = parts.perM3 ?? parts.kg ?? parts.density ?? "";
    const value = parts.cm3
      ? Number(parts.cm3.replace(/\D/, ""))
      : (usual[density] ?? Math.round(1e6 / Math.max(1, Number(density))));
    return { value, text: quotationOf(sentence, start, end) };
  });
}

const numberWord =
  "(?:[ (-]{0,2}(?:number|n\\.?o|nr|nummer|numero|num|id|ref(?:erence|erenz|erencia)?)(?![a-z]))";

/** The codes that stand after a label such as "quote no.". Our own references are never taken. */
export function codesAfter(label: RegExp, sentence: Sentence): Found<string>[] {
  const pattern = new RegExp(
    String.raw`(?:${label.source})${numberWord}?\.?(?: (?:is|ist|es|lautet))?[ :#]{1,12}(?<code>\d{3}[- ]\d{4} ?\d{4}(?!\d)|[a-z\d][a-z\d/.-]{2,38}[a-z\d])`,
  );
  return everyMatch(pattern, sentence.folded).flatMap(({ index, 0: whole, groups }) => {
    const code = groups?.code ?? "";
    const [start, end] = [index + whole.length - code.length, index + whole.length];
    const isOurs = /^(?:scx-?[\da-f]{4}|rfq-)/.test(code);
    const isTheirsToUs = /(?:your|ihre?|su|vuestra|customer) (?:[a-z]+ )?$/.test(
      sentence.folded.slice(0, index),
    );
    const isElse = sentence.tokens.some(
      (token) =>
        token.start <= start &&
        start < token.end &&
        !["other", "number"].includes(token.kind) &&
        token.end >= end - 3,
    );
    if (!/\d/.test(code) || /^\d+\.\d+$/.test(code) || isOurs || isTheirsToUs || isElse) return [];
    return { value: sentence.text.slice(start, end), text: quotationOf(sentence, index, end) };
  });
}

const quoteLabel = words(`quote, quotation, offer, our ref(?:erence)?, angebot(?:s-?(?:nummer|nr))?,
  offerte, unsere? (?:referenz|zeichen), cotizacion, oferta, presupuesto, nuestra ref(?:erencia)?`);

export const quoteNumbersIn = (sentence: Sentence) => codesAfter(quoteLabel, sentence);
