import { untrusted } from "../../domain/text.ts";
import { headerKey, layoutOf, meaningOf } from "./headers.ts";
import type { SheetKind } from "./kind.ts";
import { type Cell, type Sheet, textOf } from "./workbook.ts";

export interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  cells: Cell[];
  mergedFromAbove?: Cell[];
}

/** A sheet from its header down, without empty rows or repeats of the header. */
export interface Table {
  sheet: string | null;
  layout: string;
  headerScore: number;
  /** No two alike. A column with no header is named by its position. */
  columns: string[];
  rows: Row[];
}

/** How far down the header is looked for, not counting empty rows. */
const titleRowsMax = 50;

export function tableIn(kind: SheetKind, sheet: Sheet): Table | null {
  const filled = sheet.rows
    .map((cells, index) => ({
      number: index + 1,
      cells,
      mergedFromAbove: sheet.mergedFromAbove?.[index],
    }))
    .filter((row) => row.cells.some((cell) => cell !== ""));
  const scores = filled.slice(0, titleRowsMax).map((row) => headerScore(kind, row.cells));
  const best = Math.max(...scores);
  const [header, ...below] = filled.slice(scores.indexOf(best));
  if (!header) return null;

  const headers = header.cells.map((cell, at) => headerText(header.mergedFromAbove?.[at] ?? cell));
  return {
    sheet: sheet.name,
    layout: layoutOf(headers),
    headerScore: best,
    columns: distinctNames(headers),
    rows: below.filter((row) => !repeatsHeader(row.cells, headers)),
  };
}

/** A header has words where its rows have dates and figures, and some are words that we know. */
export function headerScore(kind: SheetKind, cells: Cell[]): number {
  const words = cells.map(textOf).filter((text) => /^\P{N}*\p{L}/u.test(text.slice(0, 20)));
  const known = new Set(words.flatMap((word) => meaningOf(kind, word)?.field ?? []));
  return new Set(words).size + 2 * known.size;
}

function headerText(cell: Cell): string {
  return untrusted(textOf(cell).replace(/\s+/g, " ").slice(0, 200)).untrusted;
}

function repeatsHeader(cells: Cell[], headers: string[]): boolean {
  return headers.every((header, at) => headerKey(textOf(cells[at] ?? "")) === headerKey(header));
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
