import { currenciesNamedIn } from "./currency-names.ts";
import { type Field, fieldNames, fieldsOfKind } from "./fields.ts";
import type { Mapping } from "./mapping.ts";
import type { Row, Table } from "./table.ts";
import type { Cell } from "./workbook.ts";

export interface Column {
  name: string;
  index: number;
  /** What the header says of its amounts and times: "Value (EUR)", "ETA (UTC)". */
  currencies: string[] | undefined;
  inUtc: boolean;
  /** A name or date merged over several rows is true of each. A figure would be counted twice. */
  sharesMerged: boolean;
}

/** Where each mapped field is. */
export type Columns = Map<Field, Column>;

export function locateColumns(table: Table, mapping: Mapping): Columns {
  const columns: Columns = new Map();
  for (const field of fieldNames) {
    const name = mapping[field];
    if (!name) continue;
    columns.set(field, {
      name,
      index: table.columns.indexOf(name),
      currencies: currenciesNamedIn(name)[0],
      inUtc: /\b(UTC|GMT)\b(?! ?[+-])/i.test(name),
      sharesMerged: !fieldsOfKind("count", "money").includes(field),
    });
  }
  return columns;
}

export function cellAt(row: Row, column: Column | undefined): Cell {
  if (!column) return "";
  const merged = column.sharesMerged ? row.mergedFromAbove?.[column.index] : undefined;
  return merged ?? row.cells[column.index] ?? "";
}

const blankWords = /^(#?n\/a|n\.a\.|tb[acd]|null|unknown|[-–—?]+)$/i;

/** In a column of text these could be meant: NA is Namibia. */
const blankWordsAmongFigures =
  /^(na|nan|nat|none|nil|pending|open|in transit|not (yet|available|applicable)|not (yet )?delivered|\p{Sc} ?-)$/iu;

/** What people type to say that a cell has nothing in it. */
export function isPlaceholder(cell: Cell, amongFigures: boolean): boolean {
  if (typeof cell !== "string") return false;
  return blankWords.test(cell) || (amongFigures && blankWordsAmongFigures.test(cell));
}

/** A totals row promises nothing, and is either labelled as one or holds nothing but figures. */
export function isTotalsRow(row: Row, columns: Columns): boolean {
  const isLabel = (cell: Cell) =>
    typeof cell === "string" &&
    /^((grand |sub-? ?)?totals?|sum|summe|gesamt)\b|\btotal:?$/i.test(cell);
  const isFigure = (cell: Cell) =>
    typeof cell === "number" || /^[\d\s.,'\p{Sc}]*$/u.test(`${cell}`);

  const promise = cellAt(row, columns.get("promisedBy"));
  if (promise !== "" && !isLabel(promise)) return false;
  if (row.cells.some(isLabel)) return true;
  return cellAt(row, columns.get("reference")) === "" && row.cells.every(isFigure);
}
