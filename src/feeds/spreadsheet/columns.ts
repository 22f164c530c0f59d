import { currenciesNamedIn } from "./currency-names.ts";
import { type FieldSpec, isFigure, type SheetKind } from "./kind.ts";
import type { Mapping } from "./mapping.ts";
import { splitSign } from "./numbers.ts";
import type { Row, Table } from "./table.ts";
import { type Cell, textOf } from "./workbook.ts";

export interface Column {
  name: string;
  index: number;
  kind: FieldSpec["kind"];
  isNeededInEveryRow: boolean;
  /** What the header says of its amounts and times: "Value (EUR)", "ETA (UTC)". */
  currencies: string[] | undefined;
  inUtc: boolean;
  /** A name or date merged over several rows is true of each. A figure would be counted twice. */
  sharesMerged: boolean;
}

/** Where each mapped field is. */
export type Columns = Map<string, Column>;

export function locateColumns(sheet: SheetKind, table: Table, mapping: Mapping): Columns {
  const columns: Columns = new Map();
  for (const [field, { kind }] of Object.entries(sheet.fields)) {
    const name = mapping[field];
    if (!name) continue;
    columns.set(field, {
      name,
      index: table.columns.indexOf(name),
      kind,
      isNeededInEveryRow: sheet.required.includes(field) && !sheet.mayBeBlank?.includes(field),
      currencies: currenciesNamedIn(name)[0],
      inUtc: /\b(UTC|GMT)\b(?! ?[+-])/i.test(name),
      sharesMerged: !isFigure({ kind }),
    });
  }
  return columns;
}

export function cellAt(row: Row, column: Column | undefined): Cell {
  if (!column) return "";
  const merged = column.sharesMerged ? row.mergedFromAbove?.[column.index] : undefined;
  return merged ?? row.cells[column.index] ?? "";
}

/** The cell without its sign, in a column that may have one. */
export function unsignedAt(row: Row, column: Column): Cell {
  const cell = cellAt(row, column);
  return column.kind === "balance" ? splitSign(cell).size : cell;
}

const blankWords = /^(#?n\/a|n\.a\.|tb[acd]|null|unknown|[-–—?]+)$/i;

const unknownWords =
  /^(t\.? ?b\.? ?[acd]\.?|unknown|not (yet )?(known|confirmed)|unconfirmed|no eta|pending|awaiting( eta| update)?|to be (confirmed|advised|announced|determined|decided)\.?|\?+|unbekannt|offen|[àa] confirmer|por confirmar)$/i;

/** "TBC" says that a date is not known, where a blank or a dash says nothing. */
export function saysUnknown(cell: Cell): boolean {
  return typeof cell === "string" && unknownWords.test(cell);
}

/** In a column of text these could be meant: NA is Namibia. */
const blankWordsAmongFigures =
  /^(na|nan|nat|none|nil|open|in transit|not (yet|available|applicable)|not (yet )?delivered|\p{Sc} ?-)$/iu;

/** What people type to say that a cell has nothing in it. */
export function isPlaceholder(cell: Cell, amongFigures: boolean): boolean {
  if (typeof cell !== "string") return false;
  if (blankWords.test(cell)) return true;
  return amongFigures && (blankWordsAmongFigures.test(cell) || saysUnknown(cell));
}

/** One that runs on into a number, as "SUM-001" does, is a reference. */
const opensWithTotal = /^((grand |sub-? ?)?totals?|sum|summe|gesamt)\b(?![-/.#]\S*\d)/i;

function isTotalsLabel(cell: Cell): boolean {
  return typeof cell === "string" && (opensWithTotal.test(cell) || /\btotal:?$/i.test(cell));
}

/** "Total Quality Logistics" could be a name, where "Total:" and "Order total" could not. */
function couldBeName(cell: Cell): boolean {
  const rest = textOf(cell).replace(opensWithTotal, "");
  return /\p{L}/u.test(rest) && !isTotalsLabel(rest);
}

/** A totals row is either labelled as one or holds nothing but figures. */
export function isTotalsRow(sheet: SheetKind, row: Row, columns: Columns): boolean {
  const telltale = cellAt(row, columns.get(sheet.neverTotalled));
  if (telltale !== "" && !isTotalsLabel(telltale)) return false;

  if (cellAt(row, columns.get(sheet.key.field)) === "") {
    const isNumeric = (cell: Cell) =>
      typeof cell === "number" || /^[\d\s.,'\p{Sc}]*$/u.test(`${cell}`);
    return row.cells.some(isTotalsLabel) || row.cells.every(isNumeric);
  }
  const names = [...columns.values()]
    .filter(({ kind }) => kind === "text")
    .map((column) => cellAt(row, column))
    .filter(couldBeName);
  return row.cells.some((cell) => isTotalsLabel(cell) && !names.includes(cell));
}
