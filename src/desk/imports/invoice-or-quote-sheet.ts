import type { Refusal } from "../../domain/refusal.ts";
import type { SheetKind } from "../../feeds/spreadsheet/kind.ts";
import type { ReadingContext, ReadingOptions } from "../../feeds/spreadsheet/options.ts";
import {
  outlineRefusal,
  type RejectedRow,
  type SheetItems,
} from "../../feeds/spreadsheet/outline.ts";
import { parseReadingOptions } from "../../feeds/spreadsheet/parse-options.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import { rememberLayout } from "../../store/imports.ts";
import type { Services } from "../services.ts";
import { recallFor, settingsToRemember } from "./remembered.ts";
import { fieldListOf, findingsOf, type Upload } from "./upload.ts";

type Reader<Item> = (
  bytes: Buffer,
  options: ReadingOptions,
  context: ReadingContext,
) => Promise<SheetItems<Item>>;

export type OpenSheet<Item> = Awaited<ReturnType<typeof openSheet<Item>>>;

/** Reads a sheet of invoices or quotes as this workspace would, with what it remembers. */
export async function openSheet<Item>(
  services: Pick<Services, "db" | "timeZone">,
  upload: Upload,
  kind: SheetKind,
  read: Reader<Item>,
) {
  const options = parseReadingOptions(upload.form, kind);
  const { policy } = await readWorkspace(services.db);
  const prefix = `${kind.noun}:`;
  const listing = await read(upload.bytes, options, {
    recall: recallFor(services.db, upload.fileName, prefix),
    currency: policy.currency,
    timeZone: services.timeZone,
  });
  const { items, layout, sheets, sampleRows, rows } = listing;
  const refusal: Refusal | null = outlineRefusal(kind, listing, items);

  return {
    items,
    numbersShownAs: listing.numbersShownAs,
    refusal,
    async remember(): Promise<void> {
      if (!layout) return;
      const remembered = settingsToRemember(kind, listing, options, upload.fileName);
      await services.db
        .transaction()
        .execute((tx) => rememberLayout(tx, prefix + layout, remembered));
    },
    /** `refused` are rows that could be read, and that the desk would not take. */
    report(refused: RejectedRow[]) {
      return {
        ready: refusal === null,
        code: refusal?.code ?? null,
        reason: refusal?.message ?? null,
        ...findingsOf(listing),
        rejected: [...listing.rejected, ...refused].sort((a, b) => a.row - b.row),
        fields: fieldListOf(kind, listing),
        addedColumns: listing.addedColumns,
        furtherColumns: listing.furtherColumns,
        sheets,
        sampleRows,
        rows,
      };
    },
  };
}
