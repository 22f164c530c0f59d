import { setImmediate } from "node:timers/promises";
import { counted } from "../../domain/text.ts";
import { type Columns, columnIn, locateColumns } from "./columns.ts";
import { dateOrder, decimalMark, refuseSwappedDates, settle } from "./conventions.ts";
import { settleCurrency } from "./currency.ts";
import { dataRowsOf } from "./data-rows.ts";
import type { SheetKind } from "./kind.ts";
import type { Mapping } from "./mapping.ts";
import type { ReadingContext, ReadingOptions, Remembered } from "./options.ts";
import { type SheetSummary, summarise } from "./outline.ts";
import { RowCells, type RowReading } from "./row-cells.ts";
import type { Row, Table } from "./table.ts";
import { quoted, type Workbook } from "./workbook.ts";

export interface SheetRequest<Field extends string, Value> {
  kind: SheetKind<Field>;
  readRow(cells: RowCells<Field>): Value;
  options: ReadingOptions;
  context: ReadingContext;
}

export interface MappedTable {
  /** The kind of sheet that was asked for, or the variant of it that the table is. */
  kind: SheetKind;
  table: Table;
  mapping: Mapping;
  addedColumns: string[];
  furtherColumns: Record<string, string>;
  remembered: Remembered;
}

/** A server goes on answering while it reads a large sheet. */
const rowsBetweenPauses = 1000;

/** Settles how the sheet writes dates, numbers and money and, if that leaves no doubt, reads it. */
export async function readTable<Field extends string, Value>(
  { readRow, options, context }: SheetRequest<Field, Value>,
  workbook: Workbook,
  { kind, table, mapping, addedColumns, furtherColumns, remembered }: MappedTable,
): Promise<
  Pick<SheetSummary, "rows" | "questions" | "warnings"> & { readings: RowReading<Value>[] }
> {
  const columns = locateColumns(kind, table, mapping);
  const addedFields = addedColumns.map((name) => {
    const field = `added ${name}`;
    columns.set(field, columnIn(table, name, "money"));
    return field;
  });
  const furtherFields = new Map<string, string[]>();
  for (const [name, field] of Object.entries(furtherColumns)) {
    const key = `further ${name}`;
    columns.set(key, columnIn(table, name, "identifier"));
    furtherFields.set(field, [...(furtherFields.get(field) ?? []), key]);
  }
  const { rows, notes } = dataRowsOf(kind, table.rows, columns);
  const isShifted = shiftedRowTest(table);
  const aligned = rows.filter((row) => !isShifted(row));
  for (const column of columns.values()) {
    if (column.kind === "date" && workbook.format === "xlsx") refuseSwappedDates(rows, column);
  }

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
  });
  const questions = [dates, numbers, money].flatMap(({ question }) => question ?? []);
  if (questions.length > 0) return { rows: rows.length, questions, warnings: [], readings: [] };

  const style = {
    columns,
    addedFields,
    furtherFields,
    dateOrders: dates.byField,
    decimalMarks: numbers.byField,
    currency: money.currency,
    countsFrom1904: workbook.countsFrom1904,
    datesRead: new Map(),
  };
  const readings: RowReading<Value>[] = [];
  for (const row of rows) {
    if (readings.length % rowsBetweenPauses === 0) await setImmediate();
    const cells = new RowCells<Field>(row, style);
    const value = readRow(cells);
    const { problems, notes } = cells;
    const reading = { row: row.number, written: row, value, problems, notes };
    readings.push(isShifted(row) ? asShifted(reading) : reading);
  }
  const warnings = summarise([...notes, ...readings.flatMap((reading) => reading.notes)]);
  warnings.push(...hiddenWarnings(table, rows, columns));
  if (money.warning) warnings.push(money.warning);
  return { rows: rows.length, questions, warnings, readings };
}

/** A filter is a view, and rows that it hides are still shipments, but the person may not see them. */
function hiddenWarnings({ hiddenColumns }: Table, rows: Row[], columns: Columns): string[] {
  const warnings = [...columns.values()]
    .filter(({ name }) => hiddenColumns.includes(name))
    .map(({ name }) => `The column ${quoted(name)} is hidden, and is read like the others.`);
  const hidden = rows.filter((row) => row.isHidden);
  if (hidden.length > 0) {
    warnings.push(
      `The sheet has ${counted(hidden.length, "row")} hidden or filtered out, from row ` +
        `${hidden[0]?.number} on. Hidden rows are read like the others.`,
    );
  }
  return warnings;
}

/** An unquoted separator in a cell pushes the rest of its row under the wrong headers. */
function shiftedRowTest({ columns, rows }: Table): (row: Row) => boolean {
  const isLong = (row: Row) => row.cells.length > columns.length;
  // Some exports end every row but the header with a separator.
  const allAreLong = rows.length > 1 && rows.every(isLong);
  return (row) =>
    allAreLong ? row.cells.slice(columns.length).some((cell) => cell !== "") : isLong(row);
}

function asShifted<Value>(reading: RowReading<Value>): RowReading<Value> {
  const problem = "It has more cells than the header. Put quotes round any that holds a separator.";
  return { ...reading, problems: [problem], notes: [] };
}
