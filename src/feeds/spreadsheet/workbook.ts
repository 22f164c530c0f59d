/** A CSV holds only text. A blank is "", and a date's UTC fields are its wall-clock time. */
export type Cell = string | number | Date;

export interface Sheet {
  /** A CSV's one sheet has no name. */
  name: string | null;
  /** Empty rows are kept, so that an index gives the row number that a spreadsheet shows. */
  rows: Cell[][];
  /** The format of each number that has one, by the same indexes as `rows`. */
  numberFormats?: string[][];
  /** The numbers behind the ids that a format shows, such as 123 behind 000123. */
  numbersShownAs?: Map<string, number>;
  merges?: Merge[];
  /** The indexes of the rows that are hidden, by hand or by a filter. */
  hiddenRows?: Set<number>;
  hiddenColumns?: number[];
  isHidden?: boolean;
}

/** The indexes of a merged range, both ends included. Its first cell alone holds the value. */
export interface Merge {
  startRow: number;
  endRow: number;
  startCol: number;
  endCol: number;
}

/** This stands for a formula that a program wrote and that no spreadsheet has calculated yet. */
export const uncomputed = "#UNCOMPUTED!";

export interface Workbook {
  format: "csv" | "xlsx";
  sheets: Sheet[];
  /** Whether serial dates count from 1904, as in workbooks from old Macs. */
  countsFrom1904: boolean;
}

/**
 * Removes differences that nobody can see: outer spaces, odd spaces, two spellings of an accent.
 */
export function tidy(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.trim();
  return text
    .normalize("NFC")
    .replace(/[\u200B\uFEFF]/g, "")
    .replace(/[\u00A0\u202F]/g, " ")
    .replace(/\r\n?/g, "\n")
    .trim();
}

export function textOf(cell: Cell): string {
  if (typeof cell === "string") return cell;
  // Excel shows 15 digits, and the rest is binary noise.
  if (typeof cell === "number") return String(Number(cell.toPrecision(15)));
  if (Number.isNaN(cell.getTime())) return "#NUM!";
  const toTheSecond = new Date(Math.round(cell.getTime() / 1000) * 1000);
  return toTheSecond.toISOString().slice(0, -5).replace("T", " ").replace(" 00:00:00", "");
}

/** A cell as a message cites it: on one line, short, and safe to store or print. */
export function quoted(cell: Cell): string {
  const text = textOf(cell);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** Why one cell cannot be read, worded to follow its column and value. */
export class Unreadable {
  readonly why: string;

  constructor(why: string) {
    this.why = why;
  }
}
