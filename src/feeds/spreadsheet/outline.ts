import { groupBy } from "../../domain/lists.ts";
import { invalid, type Refusal } from "../../domain/refusal.ts";
import { counted } from "../../domain/text.ts";
import type { SheetKind } from "./kind.ts";
import type { Mapping, MappingSource } from "./mapping.ts";
import type { Remembered } from "./options.ts";
import type { Question } from "./questions.ts";
import type { Note } from "./row-cells.ts";
import { quoted, type Workbook } from "./workbook.ts";

export interface RejectedRow {
  /** The number that a spreadsheet shows for the row. */
  row: number;
  reason: string;
}

/** A sheet's format, columns and open questions. No row is read while a question is open. */
export interface SheetSummary<Field extends string = string> {
  format: Workbook["format"];
  sheets: string[];
  sheet: string | null;
  /** A key that every file with these headers shares. It is null until the headers can be read. */
  layout: string | null;
  columns: string[];
  sampleRows: { row: number; cells: string[] }[];
  mapping: Mapping;
  mappingSource: MappingSource;
  /** The columns whose amounts are added to each row's price. */
  addedColumns: string[];
  /** By header, the field that a column is read as beside the mapped one, such as a second B/L. */
  furtherColumns: Record<string, string>;
  /** What was remembered of these headers, or of others much like them. */
  remembered: Remembered;
  /** The numbers behind the ids that a workbook shows in a format, such as 123 behind 000123. */
  numbersShownAs?: Map<string, number>;
  missingFields: Field[];
  questions: Question[];
  /** The count of data rows, including the rejected ones. */
  rows: number;
  rejected: RejectedRow[];
  warnings: string[];
}

/** What a sheet lists, with how it was read. */
export interface SheetItems<Item> extends SheetSummary {
  items: Item[];
}

export function blankOutline(
  format: SheetSummary["format"],
  ...questions: Question[]
): SheetSummary<never> {
  return {
    format,
    sheets: [],
    sheet: null,
    layout: null,
    columns: [],
    sampleRows: [],
    mapping: {},
    mappingSource: "suggested",
    addedColumns: [],
    furtherColumns: {},
    remembered: {},
    missingFields: [],
    questions,
    rows: 0,
    rejected: [],
    warnings: [],
  };
}

/** Why nothing of a file can be imported, if that is so. `items` are what was read from it. */
export function outlineRefusal(
  kind: SheetKind,
  outline: SheetSummary,
  items: unknown[],
  nothingRead = `No ${kind.noun} could be read.`,
): Refusal | null {
  const { missingFields, questions, columns, rejected } = outline;
  if (missingFields.length > 0) {
    const labels = missingFields.map((field) => quoted(kind.fields[field]?.label ?? field));
    const message =
      `No column was found for ${labels.join(", ")}. Choose the columns, or rename the ` +
      `headers. The file's columns are ${columns.map(quoted).join(", ")}.`;
    return invalid("mapping_needed", message, "mapping");
  }
  if (questions[0]) {
    const message = questions.map((question) => question.message).join(" ");
    return invalid("answer_needed", message, questions[0].option);
  }
  if (items.length > 0) return null;
  if (!rejected[0]) return invalid("no_rows", "The file has headers but no rows beneath them.");
  const { row, reason } = rejected[0];
  return invalid("no_readable_rows", `${nothingRead} Row ${row}: ${reason}`);
}

/** Makes one warning for each topic, and cites its first row. */
export function summarise(notes: Note[]): string[] {
  return [...groupBy(notes, (note) => note.topic).values()].map(([first, ...others]) => {
    const more = others.length > 0 ? ` (and ${counted(others.length, "other")} like it)` : "";
    return `Row ${first?.row}${more}: ${first?.text}.`;
  });
}
