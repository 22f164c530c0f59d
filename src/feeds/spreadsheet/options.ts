import type { StatedTime } from "../../domain/time.ts";
import type { Mapping } from "./mapping.ts";

export const dateOrders = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof dateOrders)[number];

export const decimalMarks = ["point", "comma"] as const;
export type DecimalMark = (typeof decimalMarks)[number];

/** What a person may say about a file that the file does not say itself. */
export interface ReadingOptions {
  mapping?: Mapping;
  /** The answers about single columns, by header: a field's name, "added" or "unread". */
  columnUses?: Record<string, string>;
  dateOrder?: DateOrder;
  decimalMark?: DecimalMark;
  /** The currency of amounts that name none. */
  currency?: string;
  sheet?: string;
  encoding?: string;
}

/** The layout is known only once the text is decoded, so the encoding cannot be kept with it. */
export interface Remembered extends Omit<ReadingOptions, "encoding"> {
  /** The workbook's sheets when it was last imported. */
  sheetsOffered?: string[];
  /** All the headers of the file that the mapping was made for. */
  columns?: string[];
  /** That file's name, less its dates and numbers. */
  fileSeries?: string;
}

export interface ReadingContext {
  /** Finds the answers that were given when a file with these headers, or nearly, was imported. */
  recall?: (layout: string, columns: string[]) => Promise<Remembered | null>;
  /** The workspace's currency, for amounts in a file that hints at no other. */
  currency?: string;
  timeZone?: string;
  /** A date with no year is taken to be near this day, in a row that has no other date. */
  today?: StatedTime;
}
