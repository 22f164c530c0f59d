import { readCount } from "../spreadsheet/cells.ts";
import { isPlaceholder } from "../spreadsheet/columns.ts";
import { dateReadings, plainStyle, readDate } from "../spreadsheet/dates.ts";
import { headerKey } from "../spreadsheet/headers.ts";
import type { Guess } from "../spreadsheet/kind.ts";
import type { Mapping } from "../spreadsheet/mapping.ts";
import { decimalMarks } from "../spreadsheet/options.ts";
import { type Cell, textOf, Unreadable } from "../spreadsheet/workbook.ts";

type Table = Guess["table"];

/** Settles the columns whose meaning depends on their cells, or on the columns beside them. */
export function refineMapping(guess: Guess): Mapping {
  return {
    ...guess.mapping,
    ...etaBesideRevised(guess),
    ...portOfEta(guess),
    ...deliveredColumn(guess),
    ...lineColumn(guess),
  };
}

const revisedEta = /revised|current|latest|updated|new/;

/** A revised ETA is often blank until something changes, and the plain one holds until then. */
function etaBesideRevised({ mapping, open, spareFor }: Guess): Mapping {
  const isRevised = (column: string) => revisedEta.test(headerKey(column));
  if (!open.includes("originalEta") || !isRevised(mapping.eta ?? "")) return {};
  const plain = spareFor("eta").find((column) => !isRevised(column));
  return plain ? { originalEta: plain } : {};
}

const etaAtPort = /pod|port/;
const portOfDischarge =
  /^(pod|portof(discharge|arrival)|(discharge|destination|arrival)?port)(name)?$/;

function portOfEta({ mapping, open, table }: Guess): Mapping {
  if (!open.includes("etaPlace") || mapping.etaPlace || !mapping.destination) return {};
  if (!etaAtPort.test(headerKey(mapping.eta ?? mapping.originalEta ?? ""))) return {};
  const taken = Object.values(mapping);
  const port = table.columns.find(
    (column) => portOfDischarge.test(headerKey(column)) && !taken.includes(column),
  );
  return port ? { etaPlace: port } : {};
}

const deliveryFields = ["deliveredAt", "unitsDelivered"];

/**
 * "Delivered" may say when or how many. Only its cells tell, and on the day that its layout was
 * remembered they may all have been blank.
 */
function deliveredColumn({ mapping, open, table, isGiven, spareFor }: Guess): Mapping {
  const isBare = (column: string) => /^(delivered|received)$/.test(headerKey(column));
  const mapped = isGiven ? [] : deliveryFields.flatMap((field) => mapping[field] ?? []);
  const settled: Mapping = {};
  for (const column of [...mapped, ...spareFor("deliveredAt")].filter(isBare)) {
    const field = deliveryFieldOf(table, column, mapping.units);
    const held = deliveryFields.find((each) => mapping[each] === column);
    if (!field || field === held || (!held && !open.includes(field))) continue;
    if (held) settled[held] ??= null;
    settled[field] ??= mapping[field] ?? column;
  }
  return settled;
}

function deliveryFieldOf(table: Table, column: string, unitsColumn: Mapping[string]) {
  const cells = cellsOf(table, column);
  const ordered = cellsOf(table, unitsColumn);
  // 46400 is a date to Excel, but not on a line of 50,000 units.
  const fitsLine = (cell: Cell, row: number) => countIn(cell) <= countIn(ordered[row] ?? "");
  if (cells.some((cell, row) => isDate(cell) && !fitsLine(cell, row))) return "deliveredAt";
  return cells.some((cell) => countIn(cell) >= 0) ? "unitsDelivered" : null;
}

function isDate(cell: Cell): boolean {
  const read = readDate(cell, plainStyle);
  return cell instanceof Date || !(read instanceof Unreadable) || dateReadings(cell).size > 0;
}

/** The result is NaN where the cell is no count. */
function countIn(cell: Cell): number {
  const counts = decimalMarks.map((mark) => readCount(cell, mark, 0));
  return counts.find((count) => typeof count === "number") ?? Number.NaN;
}

/** "Line" may also be the shipping line, or a line of products. */
function lineColumn({ mapping, open, table }: Guess): Mapping {
  if (!open.includes("lineNumber") || !mapping.lineNumber) return {};
  const filled = cellsOf(table, mapping.lineNumber).filter(
    (cell) => cell !== "" && !isPlaceholder(cell, true),
  );
  const names = filled.filter((cell) => !/\p{N}|^\p{L}$/u.test(textOf(cell)));
  return names.length > filled.length / 2 ? { lineNumber: null } : {};
}

function cellsOf({ columns, rows }: Table, column: Mapping[string]): Cell[] {
  const index = columns.indexOf(column ?? "");
  return rows.map(({ cells }) => cells[index] ?? "");
}
