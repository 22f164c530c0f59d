import type { Refusal } from "../../domain/refusal.ts";
import { readShipments } from "../../feeds/shipments/read.ts";
import { type ShipmentField, shipmentSheet } from "../../feeds/shipments/sheet.ts";
import { fieldsOf, type SheetKind } from "../../feeds/spreadsheet/kind.ts";
import { closedMapping } from "../../feeds/spreadsheet/mapping.ts";
import type { ReadingOptions, Remembered } from "../../feeds/spreadsheet/options.ts";
import type { Outline } from "../../feeds/spreadsheet/outline.ts";
import { parseReadingOptions } from "../../feeds/spreadsheet/parse-options.ts";
import type { Transaction } from "../../store/database.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import type { Import } from "../../store/import-tables.ts";
import { recallLayout } from "../../store/imports.ts";
import type { Services } from "../services.ts";

/** The counts are exact. The lists beside them stop where nobody would read on. */
export const listedMax = 200;

export interface Upload {
  fileName: string;
  bytes: Buffer;
  /** The reading options and the name of its feed, as they were typed. */
  form: Record<string, string>;
}

/** A file that has been read, as an import needs it, whatever kind of file it is. */
export interface PreparedImport {
  refusal: Refusal | null;
  counts: Pick<Import, "rows" | "rejectedRows" | "shipments" | "tracking" | "feed" | "fingerprint">;
  /** `rememberedBefore` is what an undo puts back. */
  findings: Findings & { rememberedBefore?: object };
  /** Saves what must outlast the import, in the transaction that starts it. */
  keep(tx: Transaction): Promise<unknown>;
  /** Does the work, and yields how the import stands after each transaction. */
  steps(summary: Import): AsyncIterable<Import>;
}

export function sheetOptionsOf({ form: { feed: _, ...form } }: Upload): ReadingOptions {
  return parseReadingOptions(form, shipmentSheet);
}

/** Reads a file as this workspace would: in its currency and zone, with what it remembers. */
export async function readUpload(
  services: Pick<Services, "db" | "timeZone">,
  bytes: Buffer,
  options: ReadingOptions,
) {
  const { policy } = await readWorkspace(services.db);
  const recall = (layout: string) => recallLayout(services.db, layout);
  return readShipments(bytes, options, {
    recall,
    currency: policy.currency,
    timeZone: services.timeZone,
  });
}

export type Findings = ReturnType<typeof findingsOf<ShipmentField>>;

export function findingsOf<Field extends string>(reading: Outline<Field>) {
  const { sheet, columns, mapping, mappingSource, missingFields, questions } = reading;
  const { rejected, warnings } = reading;
  return { sheet, columns, mapping, mappingSource, missingFields, questions, rejected, warnings };
}

export function fieldListOf<Field extends string>(kind: SheetKind<Field>) {
  return fieldsOf(kind).map((name) => ({
    name,
    label: kind.fields[name].label,
    required: kind.required.includes(name),
  }));
}

export function worthRemembering(
  kind: SheetKind,
  reading: Outline,
  options: ReadingOptions,
): Remembered {
  const { dateOrder, decimalMark, currency } = options;
  const sheet = options.sheet && reading.sheet ? reading.sheet : undefined;
  const sheetsOffered = reading.sheets.length > 1 || sheet ? reading.sheets : undefined;
  const mapping = closedMapping(kind, reading.mapping);
  return { mapping, dateOrder, decimalMark, currency, sheet, sheetsOffered };
}
