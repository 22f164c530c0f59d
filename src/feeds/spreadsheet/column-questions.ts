// A column is asked about where leaving it unread could hide late goods or a part of a price.

import { filledCells } from "./columns.ts";
import { currenciesNamedIn } from "./currency-names.ts";
import { mayBeDate } from "./dates.ts";
import { meaningOf } from "./headers.ts";
import { type FieldSpec, fieldsOf, isAmount, isFigure, type SheetKind } from "./kind.ts";
import { columnCalled, type Mapping, mappingFor } from "./mapping.ts";
import { readDecimal, splitFigure, splitSign } from "./numbers.ts";
import { decimalMarks, type Remembered } from "./options.ts";
import type { Question } from "./questions.ts";
import type { Table } from "./table.ts";
import { type Cell, quoted, textOf } from "./workbook.ts";

/** By header: a field's name, "added" or "unread". */
type Uses = Record<string, string>;

/** A remembered mapping, fitted to headers that may have changed since. */
export interface CarriedMapping {
  mapping: Mapping;
  newColumns: string[];
  /** The fields whose column has gone, each with that column. */
  lost: [field: string, column: string][];
}

export function carryOver(kind: SheetKind, remembered: Remembered, table: Table): CarriedMapping {
  const { columns } = table;
  const { mapping: old = {}, columns: known = columns } = remembered;
  const newColumns = columns.filter((column) => !columnCalled(column, known));
  // Short sheets are easily alike, and a new column must mean in one what it would in a first file.
  const isShort = newColumns.length > 0 && kind.variantFor?.(old) !== undefined;
  const suggested = isShort ? mappingFor(kind, table, {}, "suggested") : {};
  const newFor = (field: string | undefined) =>
    field &&
    newColumns.find((it) => meaningOf(kind, it)?.field === field || suggested[field] === it);

  const mapping: Mapping = {};
  const lost: CarriedMapping["lost"] = [];
  for (const field of fieldsOf(kind)) {
    const column = old[field];
    if (kind.fields[field]?.kind === "extra") {
      // It is guessed again if its column has gone, or if the sheet has gained one for it.
      const isOpen = column
        ? !columnCalled(column, columns)
        : newColumns.some((it) => kind.extraOf?.(it) === field);
      mapping[field] = isOpen ? undefined : column;
    } else if (column && !columnCalled(column, columns)) {
      mapping[field] = newFor(meaningOf(kind, column)?.field) ?? newFor(field) ?? null;
      if (!mapping[field]) lost.push([field, column]);
    } else if (column || !newFor(field)) {
      mapping[field] = column;
    }
  }

  // Another number may stand in for the reference, where that cannot rename what is stored.
  const becomesFull = isShort && kind.required.some(newFor);
  if (kind.findsShipments || becomesFull) mapping[kind.key.field] ??= undefined;

  const [revised, ...others] = kind.revisable ?? [];
  const rankOf = (column: string | null | undefined) => meaningOf(kind, column ?? "")?.rank ?? -1;
  const rival = newFor(revised);
  if (revised && rival && rankOf(rival) < rankOf(mapping[revised])) {
    mapping[revised] = rival;
    for (const field of others) mapping[field] ??= undefined;
  }
  return { mapping, newColumns, lost };
}

/** The mapping with the answers that gave a column to a field. */
export function withUses(
  kind: SheetKind,
  mapping: Mapping,
  uses: Uses,
  columns: string[],
): Mapping {
  const answered = Object.entries(uses).flatMap(([name, field]) => {
    const column = columnCalled(name, columns);
    return column && field in kind.fields ? [[field, column]] : [];
  });
  return { ...mapping, ...Object.fromEntries(answered) };
}

export function useOf(uses: Uses, column: string): string | undefined {
  const name = columnCalled(column, Object.keys(uses));
  return name && uses[name];
}

interface OpenColumns {
  kind: SheetKind;
  table: Table;
  mapping: Mapping;
  /** The columns that are neither mapped nor answered for. */
  spare: string[];
  /** Each choice carries the answers so far, so that columns are asked about one at a time. */
  answers: Uses;
}

/** Asks whether a new column is one that has gone, under another name. */
export function renamedQuestion(open: OpenColumns, { newColumns, lost }: CarriedMapping) {
  const { kind, table, mapping, spare } = open;
  for (const column of spare.filter((each) => newColumns.includes(each))) {
    const cells = filledCells(table, column);
    const fitting = lost.flatMap(([field, was]) => {
      const spec = kind.fields[field];
      return spec && !mapping[field] && couldHold(spec, cells) ? [{ field, was, ...spec }] : [];
    });
    if (fitting.length === 0) continue;

    const gone = [...new Set(fitting.map(({ was }) => quoted(was)))].join(" or ");
    const message = `The column ${quoted(column)} is new, and there is no ${gone} now. What does it hold?`;
    return askAbout(
      open,
      column,
      message,
      fitting.map(({ field, label }) => [field, label]),
    );
  }
  return undefined;
}

function couldHold(spec: FieldSpec, cells: Cell[]): boolean {
  if (cells.length === 0) return true;
  if (spec.kind === "date") return cells.some((cell) => mayBeDate(cell) || /\d/.test(`${cell}`));
  return !isFigure(spec) || cells.some(isNonZero);
}

/** Asks which of several ETAs is for the destination, starting from the last, which it mostly is. */
export function etaQuestion(open: OpenColumns) {
  const { kind, table, mapping, spare } = open;
  if (mapping.eta) return undefined;
  const etas = table.columns.filter(
    (column) => kind.mayNameEta?.(column) && filledCells(table, column).some(mayBeDate),
  );
  const column = etas.findLast((each) => spare.includes(each));
  if (etas.length < 2 || !column) return undefined;
  const message = `There are several ETAs. Is ${quoted(column)} the one at the destination?`;
  return askAbout(open, column, message, [["eta", "Yes, use it as the ETA"]]);
}

const namesMoney =
  /fee|charge|cost|price|rate|amount|total|freight|haul|waiting|exchange|fuel|duty|tax|discount|rebate|zuschlag|geb[uü]hr|kosten|frais/i;
const namesFee =
  /(?<![a-z])(fees?|(sur)?charges?|extras|fuel|handling|security|accessorials?|[fs]sc|[bc]af|thc|pss)(?![a-z])|zuschl[aä]g|geb[uü]hr/i;
const namesOtherFigure =
  /(?<![a-z])(no|nr|number|id|ref|code|zip|postcode|phone|tel|kgs?|kilos?|lbs?|weight|cbm|m3|volume|length|width|height|days?|hours?|transit|time|date|etd|week|pallets|cartons|packages|pieces|pcs|qty|stops|km|miles|flight|option|line|row)(?![a-z])|#/i;
const namesRate = /%|percent|\bper (?!shipment|awb)|\/ ?(kg|unit|pc|cbm)/i;

const notAddable = "that cannot be added to a price. Work them into it, or leave them out.";

/** "0.35/kg" and "at cost" are no amounts, but they will be on the invoice. */
function isWordedFee(column: string, cell: Cell): boolean {
  if (typeof cell !== "string" || !namesFee.test(column)) return false;
  return /[1-9]|at cost|extra|excl/i.test(cell) && !mayBeDate(cell);
}

/** Asks about figures that could be money, since a fee may go by any name, such as "BAF". */
export function amountQuestion(open: OpenColumns) {
  const { kind, table, mapping, spare } = open;
  for (const column of spare) {
    const cells = filledCells(table, column);
    const worded = cells.find((cell) => isWordedFee(column, cell));
    if (worded && !cells.some(isNonZero)) {
      const message = `${quoted(column)} holds charges, such as ${quoted(worded)}, ${notAddable}`;
      return askAbout(open, column, message, []);
    }
    const cell = cells.find(isNonZero);
    if (cell === undefined || !mayBeMoney(kind, column, cell)) continue;

    const cited = `${quoted(column)} holds amounts, such as ${quoted(cell)}`;
    const index = table.columns.indexOf(column);
    const isPercentage = table.rows.some((row) => row.numberFormats?.[index]?.includes("%"));
    if (isPercentage || namesRate.test(`${column} ${cell}`) || splitSign(cell).isNegative) {
      return askAbout(open, column, `${cited}, ${notAddable}`, []);
    }
    const amounts = Object.entries(kind.fields).filter(([, spec]) => isAmount(spec));
    const hasPrice = amounts.some(([field, { isPrice }]) => isPrice && mapping[field]);
    const prices = amounts.filter(([, { isPrice }]) => isPrice && !hasPrice);
    return askAbout(open, column, `${cited}. Are they part of the price?`, [
      ...prices.map(([field, { label }]): Choice => [field, label]),
      ["added", "Add them to the price"],
    ]);
  }
  return undefined;
}

function mayBeMoney(kind: SheetKind, column: string, cell: Cell): boolean {
  const { label } = splitFigure(splitSign(cell).size);
  if (currenciesNamedIn(label).length > 0) return true;
  if (label !== "" && label !== "%") return namesFee.test(column);
  const meaning = meaningOf(kind, column);
  if (meaning) return isAmount(meaning);
  const isWeight = /chargeable/i.test(column);
  return (namesMoney.test(column) && !isWeight) || !namesOtherFigure.test(column);
}

function isNonZero(cell: Cell): boolean {
  const { size } = splitSign(cell);
  return (
    !(cell instanceof Date) && decimalMarks.some((mark) => Number(readDecimal(size, mark)) > 0)
  );
}

type Choice = [use: string, label: string];

const leaveOut: Choice = ["unread", "Leave this column out"];

function askAbout(open: OpenColumns, column: string, message: string, choices: Choice[]): Question {
  const [example] = filledCells(open.table, column);
  return {
    option: "columnUses",
    message,
    column,
    row: null,
    example: example === undefined ? null : textOf(example),
    choices: [...choices, leaveOut].map(([use, label]) => ({
      value: JSON.stringify({ ...open.answers, [column]: use }),
      label,
    })),
  };
}
