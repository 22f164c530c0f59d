import type { ShipmentUpdate } from "../../domain/case/shipment.ts";
import { invalid, type Refusal } from "../../domain/refusal.ts";
import type { Field } from "./fields.ts";
import type { Mapping, MappingSource } from "./mapping.ts";
import type { Question } from "./questions.ts";
import { quoted, type Workbook } from "./workbook.ts";

export interface RejectedRow {
  /** As a spreadsheet numbers it. */
  row: number;
  reason: string;
}

/** What a file says. While a field is missing or a question is open, it has no shipments. */
export interface Reading {
  format: Workbook["format"];
  sheets: string[];
  sheet: string | null;
  /** The same for every file with these headers. Null until the headers can be read. */
  layout: string | null;
  columns: string[];
  sampleRows: { row: number; cells: string[] }[];
  mapping: Mapping;
  mappingSource: MappingSource;
  missingFields: Field[];
  questions: Question[];
  /** Data rows, the rejected among them. */
  rows: number;
  shipments: ShipmentUpdate[];
  rejected: RejectedRow[];
  /** References that the file lists but that have a rejected row. */
  leftOut: string[];
  warnings: string[];
}

export function unread(format: Reading["format"], ...questions: Question[]): Reading {
  return {
    format,
    sheets: [],
    sheet: null,
    layout: null,
    columns: [],
    sampleRows: [],
    mapping: {},
    mappingSource: "suggested",
    missingFields: [],
    questions,
    rows: 0,
    shipments: [],
    rejected: [],
    leftOut: [],
    warnings: [],
  };
}

/** Why nothing of this reading can be imported, if that is so. */
export function readingRefusal(reading: Reading): Refusal | null {
  const { missingFields, questions, columns, rejected } = reading;
  if (missingFields.length > 0) {
    const message =
      `No column is mapped to ${missingFields.join(", ")}. Give a mapping, or rename the ` +
      `headers. The file's columns are ${columns.map(quoted).join(", ")}.`;
    return invalid("mapping_needed", message, "mapping");
  }
  if (questions[0]) {
    const message = questions.map((question) => question.message).join(" ");
    return invalid("answer_needed", message, questions[0].option);
  }
  if (reading.shipments.length > 0) return null;
  if (!rejected[0]) return invalid("no_rows", "The file has headers but no rows beneath them.");
  const { row, reason } = rejected[0];
  return invalid("no_readable_rows", `No shipment could be read. Row ${row}: ${reason}`);
}
