import { invalid, Refused } from "../../domain/refusal.ts";
import { untrusted } from "../../domain/text.ts";
import { headerKey, layoutOf, meaningOf } from "./headers.ts";
import type { SheetKind } from "./kind.ts";
import { type Cell, type Merge, type Sheet, textOf } from "./workbook.ts";

export interface Row {
  /** The number that a spreadsheet shows for the row. */
  number: number;
  cells: Cell[];
  /** Cells of a row above that hold for this one too, because they are merged or it continues it. */
  inherited?: Cell[];
  numberFormats?: string[];
  isHidden?: boolean;
}

/** A sheet from its header down, without empty rows or repeats of the header. */
export interface Table {
  sheet: string | null;
  layout: string;
  headerScore: number;
  /** No two names are alike. A column with no header is named by its position. */
  columns: string[];
  hiddenColumns: string[];
  rows: Row[];
  /** The numbers of two header rows, where the sheet holds a second table with other columns. */
  rivalHeaders?: [number, number];
}

/** How far down the header is looked for, not counting empty rows. */
const titleRowsMax = 50;

export function tableIn(kind: SheetKind, sheet: Sheet): Table | null {
  const inherited = mergedFromAbove(sheet);
  const filled = sheet.rows
    .map((cells, index) => ({
      number: index + 1,
      cells,
      inherited: inherited[index],
      numberFormats: sheet.numberFormats?.[index],
      isHidden: sheet.hiddenRows?.has(index),
    }))
    .filter((row) => row.cells.some((cell) => cell !== ""));
  const scores = filled.slice(0, titleRowsMax).map((row) => headerScore(kind, row.cells));
  const best = Math.max(...scores);
  const header = headerAt(kind, filled, scores.indexOf(best), sheet.merges ?? []);
  if (!header) return null;

  const columns = distinctNames(header.names);
  const layout = layoutOf(header.names);
  const isRepeat = repeatTest(header.rows);
  const others = filled.filter((row) => !isRepeat(row));
  const [{ number }] = header.rows;
  // A header that is given in a second language too names the same fields in the same places.
  const isTranslation = (row: Row) =>
    row.number >= number - 1 &&
    layoutOf(row.cells.map(headerText)) !== layout &&
    namesSameFields(kind, row, header.names);
  const rival = others.find((row) => isAnotherHeader(kind, row, layout) && !isTranslation(row));
  return {
    sheet: sheet.name,
    layout,
    headerScore: best,
    columns,
    hiddenColumns: sheet.hiddenColumns?.flatMap((index) => columns[index] ?? []) ?? [],
    rows: others.filter((row) => row.number > number),
    rivalHeaders: rival && [Math.min(number, rival.number), Math.max(number, rival.number)],
  };
}

/** One table's rows would be read under the other's headers, or skipped as titles. */
export function refuseSecondTable({ rivalHeaders }: Table): void {
  if (!rivalHeaders) return;
  const message =
    `Rows ${rivalHeaders.join(" and ")} are both headers, and their columns differ. ` +
    "Put each table on a sheet of its own, or give both the same columns in the same order.";
  throw new Refused(invalid("several_tables", message));
}

/** A header has words where its rows have dates and figures, and some are words that we know. */
export function headerScore(kind: SheetKind, cells: Cell[]): number {
  const words = cells.map(textOf).filter((text) => /^\P{N}*\p{L}/u.test(text.slice(0, 20)));
  return new Set(words).size + 2 * fieldsNamed(kind, words).size;
}

function fieldsNamed(kind: SheetKind, names: string[]): Set<string> {
  return new Set(names.flatMap((name) => meaningOf(kind, name)?.field ?? []));
}

interface Header {
  rows: [Row, ...Row[]];
  names: string[];
}

/** The likeliest row alone, or with the row below or above it where the two make one header. */
function headerAt(kind: SheetKind, rows: Row[], index: number, merges: Merge[]): Header | null {
  const [above, row, below] = [rows[index - 1], rows[index], rows[index + 1]];
  if (!row) return null;
  const names = row.cells.map((cell, at) => headerText(row.inherited?.[at] ?? cell));

  if (below && holdsOnlyLabels(below) && spansColumns(row, below)) {
    return { rows: [row, below], names: joinedNames(kind, row, below, merges) };
  }
  if (above) {
    const joined = joinedNames(kind, above, row, merges);
    const saysMore = fieldsNamed(kind, joined).size > fieldsNamed(kind, names).size;
    if (saysMore && holdsOnlyLabels(above)) return { rows: [above, row], names: joined };
  }
  return { rows: [row], names };
}

/** A label may hold one digit, as "Leg 2" does, but a quantity, date or reference is none. */
function holdsOnlyLabels({ cells }: Row): boolean {
  return cells.every((cell) => typeof cell === "string" && !/^\d|\d\d/.test(cell));
}

/** Whether some label of the upper row stands over two labels of the lower one. */
function spansColumns(upper: Row, lower: Row): boolean {
  return upper.cells.some(
    (cell, at) => cell && !upper.cells[at + 1] && lower.cells[at] && lower.cells[at + 1],
  );
}

/** "ETA" over "Original" and "Revised" gives "ETA Original" and "ETA Revised". */
function joinedNames(kind: SheetKind, upper: Row, lower: Row, merges: Merge[]): string[] {
  const groups = groupLabels(upper, lower, merges);
  const labels = groups.map((_, at) => headerText(lower.cells[at] ?? ""));
  return groups.map((group, at) => {
    const label = labels[at] ?? "";
    if (!group || !label) return group || label;
    const isUnique = labels.indexOf(label) === labels.lastIndexOf(label);
    const spellings = [`${group} ${label}`, `${label} ${group}`, ...(isUnique ? [label] : [])];
    return spellings.find((spelling) => meaningOf(kind, spelling)) ?? `${group} ${label}`;
  });
}

/** The upper row's label over each column. With no merges to say how far, it runs on to the next. */
function groupLabels(upper: Row, lower: Row, merges: Merge[]): string[] {
  const across = merges.filter((it) => it.startRow === upper.number - 1 && it.endCol > it.startCol);
  const runsOnTo = (at: number) =>
    across.length > 0
      ? across.some(({ startCol, endCol }) => startCol < at && at <= endCol)
      : Boolean(lower.cells[at - 1] && lower.cells[at]);

  const groups: string[] = [];
  for (let at = 0; at < Math.max(upper.cells.length, lower.cells.length); at++) {
    const own = headerText(upper.cells[at] ?? "");
    groups.push(own === "" && runsOnTo(at) ? (groups[at - 1] ?? "") : own);
  }
  return groups;
}

function headerText(cell: Cell): string {
  return untrusted(textOf(cell).replace(/\s+/g, " ").slice(0, 200)).untrusted;
}

/** Printed reports repeat their header on every page. */
function repeatTest(headerRows: Row[]): (row: Row) => boolean {
  const keyOf = (cell: Cell = "") => headerKey(headerText(cell));
  const headers = headerRows.map(({ cells }) => cells.map(keyOf));
  return ({ cells }) => headers.some((keys) => keys.every((key, at) => keyOf(cells[at]) === key));
}

function isAnotherHeader(kind: SheetKind, row: Row, layout: string): boolean {
  if (!holdsOnlyLabels(row)) return false;
  const names = row.cells.map(headerText);
  const named = fieldsNamed(kind, names);
  if (kind.key.standIns.some((field) => named.has(field))) named.add(kind.key.field);
  return kind.required.every((field) => named.has(field)) || layoutOf(names) === layout;
}

function namesSameFields(kind: SheetKind, { cells }: Row, names: string[]): boolean {
  return cells.every((cell, at) => {
    const field = meaningOf(kind, headerText(cell))?.field;
    return !field || field === meaningOf(kind, names[at] ?? "")?.field;
  });
}

/** A merged cell is stored in its first row only. This gives it for each row that it also covers. */
function mergedFromAbove({ rows, merges = [] }: Sheet): Cell[][] {
  const covered: Cell[][] = [];
  for (const { startRow, endRow, startCol } of merges) {
    const cell = rows[startRow]?.[startCol];
    if (cell === undefined) continue;
    for (let index = startRow + 1; index <= Math.min(endRow, rows.length - 1); index++) {
      const row = covered[index] ?? [];
      // Merges overlap only in a damaged file, where following each could take very long.
      if (startCol in row) break;
      row[startCol] = cell;
      covered[index] = row;
    }
  }
  return covered;
}

function distinctNames(headers: string[]): string[] {
  const names = new Set<string>();
  for (const [index, header] of headers.entries()) {
    const base = header || `Column ${index + 1}`;
    let name = base;
    for (let copy = 2; names.has(name); copy++) name = `${base} (${copy})`;
    names.add(name);
  }
  return [...names];
}
