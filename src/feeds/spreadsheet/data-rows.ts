import { type Column, type Columns, cellAt } from "./columns.ts";
import { isFigure, type SheetKind } from "./kind.ts";
import { readDecimal, splitSign } from "./numbers.ts";
import { type DecimalMark, decimalMarks } from "./options.ts";
import type { Note } from "./row-cells.ts";
import type { Row } from "./table.ts";
import { type Cell, textOf } from "./workbook.ts";

/** Sets the totals aside, and gives each row that continues another what it leaves blank. */
export function dataRowsOf(kind: SheetKind, rows: Row[], columns: Columns) {
  const addsUp = sumTest(rows);
  const totals = new Set(rows.filter((row) => isTotalsRow(kind, row, columns, addsUp)));
  const filledIn = withContinuations(kind, rows, totals, columns);
  const continuations = filledIn.filter((row, at) => row !== rows[at]);
  const noteOn =
    (text: string) =>
    (row: Row): Note => ({ topic: text, row: row.number, text });
  return {
    rows: filledIn.filter((row) => !totals.has(row)),
    notes: [
      ...[...totals].map(noteOn("skipped as a total")),
      ...continuations.map(noteOn(`read as another line of the ${kind.noun} above`)),
    ],
  };
}

/** A word that runs on into a number, as "SUM-001" does, is a reference. */
const opensWithTotal =
  /^((grand |sub-? ?|sous-)?tot(als?|ale|aal)|sum|(zwischen|gesamt)?summe|gesamt|(gesamt)?ergebnis|somme|suma|razem|[合总總小][计計])(?![\p{L}\d_]|[-/.#]\S*\d)/iu;

function isTotalsLabel(cell: Cell): boolean {
  return typeof cell === "string" && (opensWithTotal.test(cell) || /\btotal:?$/i.test(cell));
}

/** "Total Quality Logistics" could be a name, where "Total:" and "Order total" could not. */
function couldBeName(cell: Cell): boolean {
  const rest = textOf(cell).replace(opensWithTotal, "");
  return /\p{L}/u.test(rest) && !isTotalsLabel(rest);
}

function isBlankOrFigure(cell: Cell): boolean {
  return typeof cell === "number" || /^-?[\d\s.,'\p{Sc}]*$/u.test(`${cell}`);
}

type SumTest = (row: Row, column: Column) => boolean;

/** A totals row is either labelled as one, or holds nothing but the sums of rows above it. */
function isTotalsRow(kind: SheetKind, row: Row, columns: Columns, addsUp: SumTest): boolean {
  const telltale = cellAt(row, columns.get(kind.neverTotalled));
  if (telltale !== "" && !isTotalsLabel(telltale)) return false;

  const filled = [...columns.values()].filter((column) => cellAt(row, column) !== "");
  const names = filled
    .filter((column) => column.kind === "text")
    .map((column) => cellAt(row, column))
    .filter(couldBeName);
  const hasKey = cellAt(row, columns.get(kind.key.field)) !== "";
  const isSum = () => filled.some((column) => isFigure(column) && addsUp(row, column));
  const labels = row.cells.filter(isTotalsLabel);
  if (labels.some((label) => !names.includes(label))) return true;
  // "Total Care Shampoo" may be the item of a line that continues an order.
  if (labels.length > 0) return !hasKey && isSum();
  if (hasKey || !row.cells.every(isBlankOrFigure) || !filled.every(isFigure)) return false;
  return filled.length === 0 || isSum();
}

/** Whether a cell is the sum of a run of rows that ends just above it, or of all the rows. */
function sumTest(rows: Row[]): SumTest {
  const sumsByColumn = new Map<Column, Set<Row>>();
  return (row, column) => {
    const sums =
      sumsByColumn.get(column) ?? new Set(decimalMarks.flatMap((it) => sumRows(rows, column, it)));
    sumsByColumn.set(column, sums);
    return sums.has(row);
  };
}

function sumRows(rows: Row[], column: Column, mark: DecimalMark): Row[] {
  const earlierSums = new Set([0]);
  let running = 0;
  return rows.filter((row) => {
    const { size, isNegative } = splitSign(cellAt(row, column));
    const figure = Number(readDecimal(size, mark)) * (isNegative ? -1 : 1);
    const start = Math.round((running - figure) * 100) || 0;
    const mayBeSum = row.cells.every(isBlankOrFigure) || row.cells.some(isTotalsLabel);
    const isSum = mayBeSum && earlierSums.has(start);
    if (!isSum) {
      running += figure;
      earlierSums.add(Math.round(running * 100) || 0);
    }
    return isSum;
  });
}

/** Odoo and others write an order's own columns once, and leave them blank on its further lines. */
function withContinuations(kind: SheetKind, rows: Row[], totals: Set<Row>, columns: Columns) {
  const { continuation } = kind;
  const key = columns.get(kind.key.field);
  if (!continuation || !key) return rows;
  const mapped = (fields: string[]) => fields.flatMap((field) => columns.get(field) ?? []);
  const own = mapped(continuation.own);
  const shared = mapped(continuation.shared);
  const telling = [...own, ...shared.filter((column) => column.isNeededInEveryRow)];
  const figures = [...columns.values()].filter((it) => isFigure(it) && it.isNeededInEveryRow);

  const isBlank = (row: Row, column: Column) => cellAt(row, column) === "";
  // A row whose reference was only forgotten leaves nothing else blank, and is rejected.
  const continues = (row: Row, first: Row) =>
    own.every((column) => isBlank(row, column)) &&
    telling.some((column) => isBlank(row, column) && !isBlank(first, column)) &&
    figures.every((column) => !isBlank(row, column)) &&
    namesItsLine(row, columns);

  // A note or a section's title among an order's lines does not end the order.
  const isAside = (row: Row) => [...own, ...shared, ...figures].every((it) => isBlank(row, it));

  let first: Row | null = null;
  return rows.map((row) => {
    if (totals.has(row)) first = null;
    else if (!isBlank(row, key)) first = row;
    else if (isAside(row)) return row;
    else if (!first || !continues(row, first)) first = null;
    if (!first || first === row) return row;

    // The order's columns come before the line's, so a date to the left of this line is the order's.
    const lineStart = row.cells.findIndex((cell) => cell !== "");
    const leading = [...columns.values()].filter(({ index }) => index < lineStart);
    const inherited = [...(row.inherited ?? [])];
    for (const column of [key, ...own, ...shared, ...leading]) {
      if (isBlank(row, column)) inherited[column.index] = cellAt(first, column);
    }
    return { ...row, inherited };
  });
}

/** A bare figure could be a total of some other kind, so a line must also say what it is. */
function namesItsLine(row: Row, columns: Columns): boolean {
  const isNamedIn = (column: Column) => !isFigure(column) && cellAt(row, column) !== "";
  return [...columns.values()].some(isNamedIn) || !row.cells.every(isBlankOrFigure);
}
