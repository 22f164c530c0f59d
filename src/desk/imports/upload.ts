import type { Refusal } from "../../domain/refusal.ts";
import { readFile } from "../../feeds/read-file.ts";
import type { ReadingOptions } from "../../feeds/spreadsheet/options.ts";
import type { Reading } from "../../feeds/spreadsheet/reading.ts";
import type { Transaction } from "../../store/database.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import type { Import } from "../../store/import-tables.ts";
import { recallLayout } from "../../store/imports.ts";
import type { Desk } from "../desk.ts";

export interface Upload {
  fileName: string;
  bytes: Buffer;
  /** The reading options, as they were typed. */
  form: Record<string, string>;
}

/** A file that has been read, as an import needs it, whatever kind of file it is. */
export interface Prepared {
  refusal: Refusal | null;
  counts: Pick<Import, "rows" | "rejectedRows" | "shipments" | "tracking">;
  findings: Findings;
  /** Saves what must outlast the import, in the transaction that starts it. */
  keep(tx: Transaction): Promise<unknown>;
  /** Does the work, and yields how the import stands after each transaction. */
  steps(summary: Import): AsyncIterable<Import>;
}

/** Reads a file as this workspace would: in its currency and zone, with what it remembers. */
export async function readUpload(desk: Desk, bytes: Buffer, options: ReadingOptions) {
  const { policy } = await readWorkspace(desk.db);
  const recall = (layout: string) => recallLayout(desk.db, layout);
  return readFile(bytes, options, { recall, currency: policy.currency, timeZone: desk.timeZone });
}

export type Findings = ReturnType<typeof findingsOf>;

export function findingsOf(reading: Reading) {
  const { sheet, columns, mapping, mappingSource, missingFields, questions } = reading;
  const { rejected, warnings } = reading;
  return { sheet, columns, mapping, mappingSource, missingFields, questions, rejected, warnings };
}
