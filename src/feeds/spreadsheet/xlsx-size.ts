import { cellRef, parseCellRef } from "hucre/xlsx";
import { sum } from "../../domain/lists.ts";
import { refuseOversizedSheet } from "../limits.ts";

// The workbook library builds each sheet's whole rectangle before it returns, so one far cell could
// exhaust the memory. Sheets are therefore measured first, and the library is told where to stop.

interface Extent {
  rows: number;
  columns: number;
}

export interface SheetSize {
  /** How far the cells that hold something reach. */
  filled: Extent;
  /** How far any cells reach. Formatting alone may run to the millionth row. */
  formatted: Extent;
  /** Filled cells and column widths, which the library builds one by one. */
  cells: number;
}

const tags = /<(?:\w+:)?(row|c|col)(\s[^<>]*)?>(<\/)?/g;
const address = /\sr\s*=\s*["']([^"']*)/;
const sheetColumnsMax = 16_384;

export function measureSheet(xml: string): SheetSize {
  const size = { filled: { rows: 0, columns: 0 }, formatted: { rows: 0, columns: 0 }, cells: 0 };
  let row = 0;
  let column = 0;
  for (const [, tag, attributes = "", closesAtOnce] of xml.matchAll(tags)) {
    // A row or cell with no address follows the one before it.
    const stated = address.exec(attributes)?.[1];
    if (tag === "col") {
      size.cells += columnsSpanned(attributes);
    } else if (tag === "row") {
      row = Number(stated) || row + 1;
      column = 0;
    } else {
      const position = stated ? parseCellRef(stated) : { row: row - 1, col: column };
      column = position.col + 1;
      const isFilled = !closesAtOnce && !attributes.endsWith("/");
      for (const extent of isFilled ? [size.filled, size.formatted] : [size.formatted]) {
        extent.rows = Math.max(extent.rows, row, position.row + 1 || 0);
        extent.columns = Math.max(extent.columns, column);
      }
      if (isFilled) size.cells += 1;
    }
  }
  return size;
}

function columnsSpanned(attributes: string): number {
  const first = Number(/\smin=["'](\d+)/.exec(attributes)?.[1] ?? 1);
  const last = Number(/\smax=["'](\d+)/.exec(attributes)?.[1] ?? 1);
  return Math.max(0, Math.min(last, sheetColumnsMax) - first) + 1;
}

/** The range that holds every filled cell of every sheet. It refuses a workbook past the limits. */
export function rangeToRead(sheets: SheetSize[]): string {
  const rows = Math.max(1, ...sheets.map(({ filled }) => filled.rows));
  const columns = Math.max(1, ...sheets.map(({ filled }) => filled.columns));
  const built = sheets.map(({ formatted, cells }) =>
    Math.max(cells, Math.min(formatted.rows, rows) * Math.min(formatted.columns, columns)),
  );
  refuseOversizedSheet(sum(sheets.map(({ filled }) => filled.rows)), columns, sum(built));
  return `A1:${cellRef(rows - 1, columns - 1)}`;
}
