import type { Mapping } from "./mapping.ts";

export const dateOrders = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof dateOrders)[number];

export const decimalMarks = ["point", "comma"] as const;
export type DecimalMark = (typeof decimalMarks)[number];

/** What a person may say about a file that the file does not say itself. */
export interface ReadingOptions {
  mapping?: Mapping;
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
}

export interface ReadingContext {
  /** Finds the answers that were given when a file with these headers was last imported. */
  recall?: (layout: string) => Promise<Remembered | null>;
  /** The workspace's currency, for amounts in a file that hints at no other. */
  currency?: string;
  timeZone?: string;
}
