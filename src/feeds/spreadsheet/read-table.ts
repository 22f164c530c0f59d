import { setImmediate } from "node:timers/promises";
import { groupBy } from "../../domain/lists.ts";
import { counted } from "../../domain/text.ts";
import { isTotalsRow, locateColumns } from "./columns.ts";
import { dateOrder, decimalMark, settle } from "./conventions.ts";
import { settleCurrency } from "./currency.ts";
import type { Mapping } from "./mapping.ts";
import type { ReadingContext, ReadingOptions, Remembered } from "./options.ts";
import { type Note, type RowReading, readRow } from "./read-row.ts";
import type { Reading } from "./reading.ts";
import { gatherShipments } from "./shipments.ts";
import type { Row, Table } from "./table.ts";
import type { Workbook } from "./workbook.ts";

export interface MappedTable {
  table: Table;
  mapping: Mapping;
  remembered: Remembered;
}

/** A server goes on answering while it reads a large sheet. */
const rowsBetweenPauses = 1000;

/** Settles how the sheet writes dates, numbers and money and, if that leaves no doubt, reads it. */
export async function readTable(
  workbook: Workbook,
  { table, mapping, remembered }: MappedTable,
  options: ReadingOptions,
  context: ReadingContext,
): Promise<Partial<Reading> & Pick<Reading, "warnings">> {
  const columns = locateColumns(table, mapping);
  const totals = new Set(table.rows.filter((row) => isTotalsRow(row, columns)));
  const rows = table.rows.filter((row) => !totals.has(row));
  const isShifted = shiftedRowTest(table);
  const aligned = rows.filter((row) => !isShifted(row));

  const dates = settle(dateOrder, aligned, columns, {
    given: options.dateOrder,
    remembered: remembered.dateOrder,
  });
  const numbers = settle(decimalMark, aligned, columns, {
    given: options.decimalMark,
    remembered: remembered.decimalMark,
  });
  const money = settleCurrency(aligned, columns, {
    given: options.currency,
    remembered: remembered.currency,
    workspace: context.currency ?? "USD",
    headers: table.columns,
    numberFormats: workbook.numberFormats,
  });
  const questions = [dates, numbers, money].flatMap(({ question }) => question ?? []);
  if (questions.length > 0) return { rows: rows.length, questions, warnings: [] };

  const style = {
    columns,
    dateOrders: dates.byField,
    decimalMarks: numbers.byField,
    currency: money.currency,
    countsFrom1904: workbook.countsFrom1904,
  };
  const readings: RowReading[] = [];
  for (const row of rows) {
    if (readings.length % rowsBetweenPauses === 0) await setImmediate();
    const reading = readRow(row, style);
    readings.push(isShifted(row) ? asShifted(reading) : reading);
  }
  const { notes, ...gathered } = gatherShipments(readings, context.timeZone ?? "UTC");
  const warnings = summarise([
    ...[...totals].map((row) => ({ topic: "totals", row: row.number, text: "skipped as a total" })),
    ...readings.flatMap((reading) => reading.notes),
    ...notes,
  ]);
  if (money.warning) warnings.push(money.warning);
  return { rows: rows.length, ...gathered, warnings };
}

/** An unquoted separator in a cell pushes the rest of its row under the wrong headers. */
function shiftedRowTest({ columns, rows }: Table): (row: Row) => boolean {
  const isLong = (row: Row) => row.cells.length > columns.length;
  // Some exports end every row but the header with a separator.
  const allAreLong = rows.length > 1 && rows.every(isLong);
  return (row) =>
    allAreLong ? row.cells.slice(columns.length).some((cell) => cell !== "") : isLong(row);
}

function asShifted(reading: RowReading): RowReading {
  const problem = "It has more cells than the header. Put quotes round any that holds a separator.";
  return { ...reading, update: null, problems: [problem], notes: [] };
}

/** One warning a topic, citing its first row. */
function summarise(notes: Note[]): string[] {
  return [...groupBy(notes, (note) => note.topic).values()].map(([first, ...others]) => {
    const more = others.length > 0 ? ` (and ${counted(others.length, "other")} like it)` : "";
    return `Row ${first?.row}${more}: ${first?.text}.`;
  });
}
