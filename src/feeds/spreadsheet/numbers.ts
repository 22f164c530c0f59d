import { type DecimalMark, decimalMarks } from "./options.ts";
import { type Cell, textOf } from "./workbook.ts";

/** Thousands come in threes, or in twos before the last three as India writes them. */
const patterns = {
  point: /^(\d*|[1-9]\d{0,2}(?:(?:[, '’]\d{3})+|(?:,\d\d)+,\d{3}))(?:\.(\d+))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?$/,
};
const exponentPatterns = { point: /^\d+(\.\d+)?e[+-]?\d\d?$/i, comma: /^\d+(,\d+)?e[+-]?\d\d?$/i };

const figureLengthMax = 60;
/** Most cells are like this, and need none of the slower work below. */
const plainFigure = /^[\d.,]{1,30}$/;

/** Parts "EUR 1.200,50" or "40 pcs" into the figure and the one word or symbol beside it. */
export function splitFigure(cell: Cell): { figure: string; label: string } {
  const written = textOf(cell);
  if (plainFigure.test(written)) return { figure: written, label: "" };
  const text = written.normalize("NFKC");
  const match =
    text.length > figureLengthMax
      ? null
      : /^([\p{L}\p{Sc}]*) ?(.*?) ?([\p{L}\p{Sc}%]*)$/u.exec(text);
  const [, before = "", figure = "", after = ""] = match ?? [];
  return { figure, label: [before, after].filter(Boolean).join(" ") };
}

/** Ledgers write a credit as -120, 120-, (120) or 120 CR, with any currency inside or outside. */
const negativePatterns = [
  /^([\p{L}\p{Sc}]* ?)[-−–] ?(.+)$/u,
  /^(.+?) ?(?:[-−–]|(?<![a-z])cr)( [a-z]{3}| ?\p{Sc}|)$/iu,
  /^([\p{L}\p{Sc}]* ?)\((.+)\)( ?[\p{L}\p{Sc}]*)$/u,
];

export function splitSign(cell: Cell): { size: Cell; isNegative: boolean } {
  if (typeof cell === "number") return { size: Math.abs(cell), isNegative: cell < 0 };
  const text = textOf(cell).normalize("NFKC");
  if (text.length > figureLengthMax) return { size: cell, isNegative: false };

  // "120,-" is a round price in German and Dutch, and "120 DR" is a debit.
  const written = text.replace(/(?<=\d[.,])[-–]{1,2}(?!\d)/, "00").replace(/ ?(?<![a-z])dr$/i, "");
  const match = negativePatterns.map((pattern) => pattern.exec(written)).find(Boolean);
  return { size: match ? match.slice(1).join("").trim() : written, isNegative: Boolean(match) };
}

/** The figure as a plain decimal such as "1200.5". Null if it is negative or no number. */
export function readDecimal(cell: Cell, mark: DecimalMark | null): string | null {
  const { figure } = splitFigure(cell);
  const used = typeof cell === "number" ? "point" : (mark ?? "point");
  if (exponentPatterns[used].test(figure)) {
    const number = Number(figure.replace(",", "."));
    return number.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 10 });
  }

  const match = figure === "" ? null : patterns[used].exec(figure);
  if (!match) return null;
  const whole = match[1]?.replace(/\D/g, "") || "0";
  const fraction = match[2]?.replace(/0+$/, "");
  return fraction ? `${whole}.${fraction}` : whole;
}

/** What a written figure would be under each mark that fits it. Empty where no mark shows. */
export function numberReadings(cell: Cell): Map<DecimalMark, string> {
  const readings = new Map<DecimalMark, string>();
  if (typeof cell !== "string" || !/[.,]/.test(cell.normalize("NFKC"))) return readings;
  for (const mark of decimalMarks) {
    const decimal = readDecimal(cell, mark);
    if (decimal !== null) readings.set(mark, decimal);
  }
  return readings;
}
