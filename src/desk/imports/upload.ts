import type { Refusal } from "../../domain/refusal.ts";
import { statedDay } from "../../domain/time.ts";
import { readShipments } from "../../feeds/shipments/read.ts";
import { type ShipmentField, shipmentSheet } from "../../feeds/shipments/sheet.ts";
import { fieldsOf, type SheetKind } from "../../feeds/spreadsheet/kind.ts";
import type { ReadingOptions } from "../../feeds/spreadsheet/options.ts";
import type { SheetSummary } from "../../feeds/spreadsheet/outline.ts";
import { parseReadingOptions } from "../../feeds/spreadsheet/parse-options.ts";
import type { Transaction } from "../../store/database.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import type { Import } from "../../store/import-tables.ts";
import type { Services } from "../services.ts";
import { storedNames, withUpdatesMatched } from "./find-shipments.ts";
import { recallFor } from "./remembered.ts";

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
  rememberOnStart(tx: Transaction): Promise<unknown>;
  /** Does the work, and yields how the import stands after each transaction. */
  runChunks(summary: Import): AsyncIterable<Import>;
}

export function sheetOptionsOf({ form: { feed: _, ...form } }: Upload): ReadingOptions {
  return parseReadingOptions(form, shipmentSheet);
}

/** Reads a file as this workspace would: in its currency and zone, with what it remembers. */
export async function readShipmentUpload(
  { db, clock, timeZone }: Pick<Services, "db" | "clock" | "timeZone">,
  { bytes, fileName }: Upload,
  options: ReadingOptions,
) {
  const { policy } = await readWorkspace(db);
  const reading = await readShipments(bytes, options, {
    recall: recallFor(db, fileName),
    storedNames: (spellings) => storedNames(db, spellings),
    currency: policy.currency,
    timeZone,
    today: statedDay(await clock.now(db), timeZone),
  });
  return withUpdatesMatched(db, reading);
}

export type Findings = ReturnType<typeof findingsOf<ShipmentField>>;

export function findingsOf<Field extends string>(reading: SheetSummary<Field>) {
  const { sheet, columns, mapping, mappingSource, missingFields, questions } = reading;
  const { rejected, warnings } = reading;
  return { sheet, columns, mapping, mappingSource, missingFields, questions, rejected, warnings };
}

export function fieldListOf<Field extends string>(
  kind: SheetKind<Field>,
  { mapping }: SheetSummary,
) {
  const { fields, required } = kind.variantFor?.(mapping) ?? kind;
  return fieldsOf(kind)
    .filter((name) => name in fields)
    .map((name) => ({
      name,
      label: kind.fields[name].label,
      required: required.includes(name),
    }));
}
