// A file's mapping and answers are kept under its headers, and pass to headers that are much alike.

import { withoutBlanks } from "../../domain/lists.ts";
import { isStorable } from "../../domain/text.ts";
import { areAlike, sharedHeaders } from "../../feeds/spreadsheet/headers.ts";
import type { SheetKind } from "../../feeds/spreadsheet/kind.ts";
import { closedMapping } from "../../feeds/spreadsheet/mapping.ts";
import type { ReadingOptions, Remembered } from "../../feeds/spreadsheet/options.ts";
import type { SheetSummary } from "../../feeds/spreadsheet/outline.ts";
import type { Database } from "../../store/database.ts";
import { recallLayout, rememberedLayouts } from "../../store/imports.ts";

/** `prefix` starts the keys of one kind of sheet, as another kind may have the same headers. */
export function recallFor(db: Database, fileName: string, prefix = "") {
  const fileSeries = fileSeriesOf(fileName);
  return async (layout: string, columns: string[]): Promise<Remembered | null> => {
    const exact: Remembered | null = await recallLayout(db, prefix + layout);
    if (exact?.mapping) return exact;

    const alike = (await rememberedLayouts(db))
      .filter((it) => it.layout.replace(/[^:]*$/, "") === prefix)
      .map(({ remembered }) => withColumns(remembered))
      .filter((it) => areAlike(it.columns, columns))
      .sort((a, b) => sharedHeaders(b.columns, columns) - sharedHeaders(a.columns, columns));
    const own = alike.find((it) => it.fileSeries === fileSeries);
    // Another sender may write dates and amounts another way, and must be asked.
    const [other] = alike.map((it) => ({ mapping: it.mapping, columns: it.columns }));
    return own ?? other ?? null;
  };
}

/** Where the headers were not kept, the mapped ones are all that is known of them. */
function withColumns(remembered: Remembered) {
  const mapped = Object.values(remembered.mapping ?? {}).flatMap((column) => column ?? []);
  return { ...remembered, columns: remembered.columns ?? [...new Set(mapped)] };
}

export function settingsToRemember(
  kind: SheetKind,
  { remembered, columns, ...reading }: SheetSummary,
  options: ReadingOptions,
  fileName: string,
): Remembered {
  const { dateOrder, decimalMark, currency } = { ...remembered, ...options };
  const uses = Object.entries({ ...remembered.columnUses, ...options.columnUses });
  return withoutBlanks({
    mapping: closedMapping(kind.variantFor?.(reading.mapping) ?? kind, reading.mapping),
    // An answer that names a field is in the mapping by now.
    columnUses: Object.fromEntries(
      uses.filter(([column, use]) => isStorable(column) && !(use in kind.fields)),
    ),
    columns,
    fileSeries: fileSeriesOf(fileName),
    dateOrder,
    decimalMark,
    currency,
    sheet: (options.sheet || remembered.sheet) && reading.sheet ? reading.sheet : undefined,
    sheetsOffered: reading.sheets.length > 1 || options.sheet ? reading.sheets : undefined,
  });
}

const titleLengthMax = 60;

/** These words tell one day's file from the next, and not one sender from another. */
const editionWords =
  /^(copy|final|v|wk|week|kw|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)$/i;

/** "ERP export_4 Jan 2027 (1).xlsx" is one of the series "ERP export". */
export function titleOf(fileName: string): string {
  const words = fileName.replace(/\.\w{1,5}$/, "").match(/\p{L}+/gu) ?? [];
  const title = words.filter((word) => !editionWords.test(word)).join(" ");
  return title.slice(0, titleLengthMax).toWellFormed() || "Spreadsheet";
}

export function fileSeriesOf(fileName: string): string {
  return titleOf(fileName).toLowerCase();
}
