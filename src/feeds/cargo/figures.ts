import { numberReadings, readDecimal } from "../spreadsheet/numbers.ts";
import { type DecimalMark, decimalMarks } from "../spreadsheet/options.ts";
import { type Cell, Unreadable } from "../spreadsheet/workbook.ts";
import { packingCalled } from "./headers.ts";
import { type Measure, type Unit, unitIn, wordsOf } from "./units.ts";

// Reads the figures in a cargo's cells: "1.250,5 kg", "2 @ 120x80x100 cm".

/** No figure or size is longer, and a limit keeps the patterns quick on any text. */
export const cellLengthMax = 400;

/** Parts "1,250 kg" or "120 x 80 x 100 cm" into what is written before the unit, and the unit. */
export function splitMeasure(text: string): { figure: string; label: string } {
  const [, figure = text, label = ""] =
    /^(.*\d) ?([\p{L}"”″].*)?$/u.exec(text.slice(0, cellLengthMax).replace(/(?<=m|ft)3/i, "³")) ??
    [];
  return { figure, label };
}

/** A workbook may show the unit by a number's format, such as `0.0 "lb"`. */
export function unitInFormat(format: string | undefined, measure: Measure): Unit | undefined {
  return format ? unitIn(format.replace(/(?<![a-z])[\d#.,]|["\\]/gi, ""), measure) : undefined;
}

export interface WrittenSize {
  count?: string;
  sides: string[];
  /** One for each side. */
  labels: string[];
}

const side = String.raw`(\d[\d.,]*) ?(cms?|mm|m|inch(?:es)?|ins?|ft|["”″])?\.?`;
const sizePattern = new RegExp(
  String.raw`^(.*?)(?<![\d.,])${side} ?[x×*] ?${side} ?[x×*] ?${side}$`,
  "i",
);

/** Null where the text is not a list of sizes. "2x120x80x100" could have its count at either end. */
export function splitSizes(text: string): WrittenSize[] | null {
  const sizes = text
    .split(/[;\n+]|, /)
    .filter((part) => part.trim() !== "")
    .map((part) => {
      const [, before = "", ...rest] = sizePattern.exec(part.trim()) ?? [];
      const sides = [rest[0], rest[2], rest[4]].flatMap((figure) => figure ?? []);
      const labels = [rest[1], rest[3], rest[5]].map((label) => label ?? rest[5] ?? "");
      if (sides.length < 3) return null;
      if (before === "") return { sides, labels };

      const [, count, packing = "", joint = ""] =
        /^(\d+) ?([\p{L}]{2,})?\.? ?([@x×:]|of|à)? ?$/iu.exec(before) ?? [];
      const isPacking = /^(pcs?|of)$/i.test(packing) || packingCalled(wordsOf(packing).join());
      const isSetApart =
        joint === "@" || (/ /.test(before) && !/\d [x×*]/.test(part.slice(before.length)));
      return count && (packing ? isPacking : joint && isSetApart) ? { count, sides, labels } : null;
    });
  return sizes.every((size) => size !== null) ? sizes : null;
}

/** The one mark that fits all these figures, if they settle it. */
export function markShownBy(figures: Cell[]): DecimalMark | undefined {
  const readings = [...new Set(figures)].map(numberReadings).filter(({ size }) => size > 0);
  const [mark, other] = decimalMarks.filter((it) => readings.every((each) => each.has(it)));
  return other ? undefined : mark;
}

/**
 * A column that has "850" does not pad its decimals with zeros, so its "1,250" parts thousands.
 */
export function markImpliedBy(figures: Cell[]): DecimalMark | undefined {
  const written = figures.filter((figure) => typeof figure === "string");
  if (!written.some((figure) => /^[1-9]\d\d$/.test(figure))) return undefined;
  const padded = written.find((figure) => /^[1-9]\d{0,2}[.,]\d\d0$/.test(figure));
  if (!padded) return undefined;
  return padded.includes(",") ? "point" : "comma";
}

/** `most` is the largest figure that is to be believed, which may rule out one of two readings. */
export function readFigure(
  figure: Cell,
  mark: DecimalMark | undefined,
  most = Infinity,
): number | Unreadable {
  const isFigure = typeof figure !== "string" || /^[\d.,'’ ]+(e[+-]?\d+)?$/i.test(figure);
  if (!isFigure) return new Unreadable("is no figure");
  const readings = numberReadings(figure);
  if (readings.size === 0) {
    const plain = figure instanceof Date ? null : readDecimal(figure, "point");
    return plain === null ? new Unreadable("is no figure") : Number(plain);
  }
  const chosen = mark && readings.get(mark);
  const [least = 0, other] = [...new Set(readings.values())].map(Number).sort((a, b) => a - b);
  if (other === undefined) return least;
  if (chosen) return Number(chosen);
  return other > most
    ? least
    : new Unreadable(`could be ${least} or ${other}. Choose the decimal mark`);
}
