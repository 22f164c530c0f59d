import { invalid, Refused } from "../../domain/refusal.ts";
import { requiredFields } from "./fields.ts";
import {
  completeMapping,
  type MappingSource,
  refuseUnknownColumns,
  suggestionWarnings,
  suggestMapping,
} from "./mapping.ts";
import type { ReadingContext, ReadingOptions } from "./options.ts";
import { sheetQuestion } from "./questions.ts";
import { type MappedTable, readTable } from "./read-table.ts";
import { type Reading, unread } from "./reading.ts";
import { type Table, tableIn } from "./table.ts";
import { quoted, textOf, type Workbook } from "./workbook.ts";

interface Candidate extends MappedTable {
  mappingSource: MappingSource;
}

const sampleRowCount = 8;

/** Finds the sheet of shipments, maps its columns, and reads as far as the answers allow. */
export async function readSpreadsheet(
  workbook: Workbook,
  options: ReadingOptions,
  context: ReadingContext,
): Promise<Reading> {
  const tables = workbook.sheets.flatMap((sheet) => tableIn(sheet) ?? []);
  if (tables.length === 0) throw new Refused(invalid("empty_file", "The file is empty."));
  const candidates = await Promise.all(tables.map((table) => mapTable(table, options, context)));

  const blank = { ...unread(workbook.format), sheets: sheetNames(candidates) };
  const [chosen, ...rivals] = likeliest(candidates, options.sheet);
  if (!chosen) {
    const problem = `The workbook has no sheet ${quoted(options.sheet ?? "")} with anything in it.`;
    return { ...blank, questions: [sheetQuestion(problem, blank.sheets)] };
  }
  if (rivals.length > 0) {
    const names = sheetNames([chosen, ...rivals]);
    return { ...blank, questions: [sheetQuestion("Several sheets list shipments.", names)] };
  }

  const { table, mapping, mappingSource } = chosen;
  refuseUnknownColumns(options.mapping ?? {}, table.columns);
  const outline: Reading = {
    ...blank,
    sheet: table.sheet,
    layout: table.layout,
    columns: table.columns,
    sampleRows: table.rows
      .slice(0, sampleRowCount)
      .map(({ number, cells }) => ({ row: number, cells: cells.map(textOf) })),
    mapping,
    mappingSource,
    missingFields: missingFields(chosen),
    rows: table.rows.length,
    warnings: mappingSource === "suggested" ? suggestionWarnings(mapping, table.columns) : [],
  };
  if (outline.sheets.length > 1) {
    outline.warnings.push(`Only the sheet ${quoted(table.sheet ?? "")} is read.`);
  }
  if (outline.missingFields.length > 0) return outline;

  const content = await readTable(workbook, chosen, options, context);
  return { ...outline, ...content, warnings: [...outline.warnings, ...content.warnings] };
}

async function mapTable(
  table: Table,
  options: ReadingOptions,
  context: ReadingContext,
): Promise<Candidate> {
  const remembered = (await context.recall?.(table.layout)) ?? {};
  const chosen = options.mapping ?? remembered.mapping;
  if (!chosen) {
    return {
      table,
      remembered,
      mapping: suggestMapping(table.columns),
      mappingSource: "suggested",
    };
  }
  const mappingSource = options.mapping ? "given" : "remembered";
  return { table, remembered, mapping: completeMapping(chosen, table.columns), mappingSource };
}

/** The sheet that was named, or all that could be imported, or else the most like a table. */
function likeliest(candidates: Candidate[], named: string | undefined): Candidate[] {
  if (named !== undefined) {
    return candidates.filter(
      ({ table }) => table.sheet === null || table.sheet.toLowerCase() === named.toLowerCase(),
    );
  }
  const usable = candidates.filter((it) => !missingFields(it).length && it.table.rows.length > 0);
  const usual = usable.filter(({ table, remembered }) => remembered.sheet === table.sheet);
  if (usual.length > 0) return usual;
  if (usable.length > 0) return usable;
  return candidates.toSorted((a, b) => b.table.headerScore - a.table.headerScore).slice(0, 1);
}

function missingFields({ mapping }: Candidate) {
  return requiredFields.filter((field) => !mapping[field]);
}

function sheetNames(candidates: Candidate[]): string[] {
  return candidates.flatMap(({ table }) => table.sheet ?? []);
}
