// The terms of an offer besides its price, dates and scope: mode, weight and reference numbers.

import type { FreightMode } from "../../domain/freight/cargo.ts";
import { decimalOf, type Notation } from "./amounts.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import { everyMatch, words } from "./vocabulary.ts";

/** A value, and the words that it was read from. */
export interface Found<T> {
  value: T;
  text: string;
}

/** The value, if the message gives only one. */
export function single<T>(found: Found<T>[]): Found<T> | null {
  return new Set(found.map(({ value }) => value)).size === 1 ? (found[0] ?? null) : null;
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

const chargeable = words(String.raw`chargeable, chg(?:bl)?, chrg, c\.?w, c/w, billable,
  charged as, frachtpfl[a-z]*, (?:abrechnungs|fracht|tax)gewicht, tasables?, cobrables?,
  facturables?, cargable`);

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

/** The largest weight that is named, whatever it is called. */
export function heaviestIn(sentences: Sentence[], notation: Notation): number {
  const weights = sentences
    .flatMap(({ tokens, isInSignature }) => (isInSignature ? [] : tokens))
    .filter(({ kind }) => kind === "weight")
    .map(({ parts }) => Number(decimalOf(parts.number ?? "", false, notation)));
  return Math.max(0, ...weights);
}

/** The cm³ to a kg, from "1:6000" or "1 cbm = 333 kg". */
export function divisorsIn(sentence: Sentence): Found<number>[] {
  const usual: Record<string, number> = { 166: 6000, 167: 6000, 333: 3000 };
  return sentence.tokens.flatMap(({ kind, parts, start, end }) => {
    if (kind !== "divisor") return [];
    const density = parts.density ?? "";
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
