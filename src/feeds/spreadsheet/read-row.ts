import type { Identifier, LatenessCost, ShipmentUpdate } from "../../domain/case/shipment.ts";
import {
  mangledAdvice,
  readCount,
  readMoney,
  readReference,
  readText,
  readTimeZone,
  wasMangled,
} from "./cells.ts";
import { type Column, type Columns, cellAt, isPlaceholder } from "./columns.ts";
import { statedCurrencies } from "./currency.ts";
import { readDate } from "./dates.ts";
import { type Field, fields, requiredFields } from "./fields.ts";
import type { DateOrder, DecimalMark } from "./options.ts";
import type { Row } from "./table.ts";
import { type Cell, quoted, Unreadable } from "./workbook.ts";

/** Everything that was settled about the sheet before any row is read. */
export interface SheetStyle {
  columns: Columns;
  dateOrders: Map<Field, DateOrder>;
  decimalMarks: Map<Field, DecimalMark>;
  currency: string;
  countsFrom1904: boolean;
}

/** Something worth knowing that stops no row. Those on one topic are reported together. */
export interface Note {
  topic: string;
  row: number;
  text: string;
}

export interface RowReading {
  row: number;
  reference: string | undefined;
  /** The row as a shipment of one line. Null when it has problems. */
  update: ShipmentUpdate | null;
  problems: string[];
  notes: Note[];
}

const identifierFields = [
  ["booking", "booking"],
  ["billOfLading", "bill_of_lading"],
  ["container", "container"],
  ["trackingNumber", "tracking_number"],
  ["purchaseOrder", "purchase_order"],
] as const;

const latenessFields = [
  ["latenessPerUnit", "per_unit"],
  ["latenessPerDay", "per_day"],
  ["latenessFixed", "fixed"],
] as const;

export function readRow(row: Row, style: SheetStyle): RowReading {
  const cells = new RowCells(row, style);
  const reference = cells.read("reference", readReference);
  const units = cells.count("units", 1);
  const promisedBy = cells.date("promisedBy");
  const shipment = withoutBlanks({
    identifiers: cells.identifiers(),
    origin: cells.text("origin"),
    destination: cells.text("destination"),
    timeZone: cells.read("timeZone", readTimeZone),
    mode: cells.text("mode"),
    carrier: cells.text("carrier"),
    vessel: cells.text("vessel"),
    voyage: cells.text("voyage"),
    eta: cells.date("eta"),
  });
  const line = withoutBlanks({
    item: cells.text("item"),
    customer: cells.text("customer"),
    value: cells.money("value"),
    stockCover: cells.count("stockCover", 0),
    latenessCost: cells.latenessCost(),
    deliveredAt: cells.date("deliveredAt"),
  });

  const { problems, notes } = cells;
  const isSound = reference && units && promisedBy && problems.length === 0;
  const update = isSound
    ? { reference, ...shipment, lines: [{ units, promisedBy, ...line }] }
    : null;
  return { row: row.number, reference, update, problems, notes };
}

function withoutBlanks<Fields extends object>(all: Fields): Partial<Fields> {
  const given = Object.entries(all).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given) as Partial<Fields>;
}

const formulaError = /^#(REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|UNCOMPUTED!|#+)$/;

/** Reads a row's cells by field. One that is blank or at fault gives undefined. */
class RowCells {
  readonly problems: string[] = [];
  readonly notes: Note[] = [];
  readonly #row: Row;
  readonly #style: SheetStyle;

  constructor(row: Row, style: SheetStyle) {
    this.#row = row;
    this.#style = style;
  }

  read<Value>(field: Field, reader: (cell: Cell, column: Column) => Value | Unreadable) {
    const column = this.#style.columns.get(field);
    if (!column) return undefined;
    const cell = cellAt(this.#row, column);
    const { kind } = fields[field];
    const amongFigures = kind !== "text" && kind !== "identifier";

    if (cell === "" || isPlaceholder(cell, amongFigures)) {
      if (requiredFields.includes(field)) {
        const state = cell === "" ? "empty" : quoted(cell);
        this.problems.push(`${quoted(column.name)} is ${state}, and every row needs its own.`);
      } else if (cell !== "" && amongFigures) {
        this.#note(field, `${quoted(cell)} in ${quoted(column.name)} is read as blank`);
      }
      return undefined;
    }

    const value =
      typeof cell === "string" && formulaError.test(cell)
        ? new Unreadable("is a spreadsheet error. Mend or recalculate it, and save again")
        : reader(cell, column);
    if (!(value instanceof Unreadable)) return value;
    this.problems.push(`${quoted(cell)} in ${quoted(column.name)} ${value.why}.`);
    return undefined;
  }

  text(field: Field) {
    return this.read(field, (cell) => readText(cell));
  }

  count(field: Field, least: number) {
    const mark = this.#style.decimalMarks.get(field) ?? null;
    return this.read(field, (cell) => readCount(cell, mark, least));
  }

  date(field: Field) {
    const { dateOrders, countsFrom1904 } = this.#style;
    const order = dateOrders.get(field) ?? null;
    return this.read(field, (cell, { inUtc }) => readDate(cell, { order, countsFrom1904, inUtc }));
  }

  money(field: Field) {
    const { columns, decimalMarks, currency } = this.#style;
    return this.read(field, (cell, column) => {
      const stated = statedCurrencies(cell, cellAt(this.#row, columns.get("currency")), column);
      return readMoney(cell, decimalMarks.get(field) ?? null, stated, currency);
    });
  }

  /** A cell may list several. One that Excel ruined is dropped, as the row is sound without it. */
  identifiers(): Identifier[] {
    return identifierFields.flatMap(([field, type]) => {
      const listed = this.read(field, (cell, column) => {
        if (!wasMangled(cell)) return readText(cell);
        this.#note(
          field,
          `${quoted(cell)} in ${quoted(column.name)} is left out: it ${mangledAdvice}`,
        );
        return "";
      });
      const values = listed?.split(/[,;\n]/).map((value) => value.trim()) ?? [];
      return values.filter(Boolean).map((value) => ({ type, value }));
    });
  }

  latenessCost(): LatenessCost | undefined {
    const costs = latenessFields.flatMap(([field, basis]) => {
      const amount = this.money(field);
      return amount ? [{ basis, amount }] : [];
    });
    const charged = costs.filter(({ amount }) => amount.minor > 0);
    if (charged.length > 1) {
      this.problems.push("It has several costs of lateness. Keep one: per unit, per day or once.");
    }
    return charged[0] ?? costs[0];
  }

  #note(topic: string, text: string): void {
    this.notes.push({ topic, row: this.#row.number, text });
  }
}
