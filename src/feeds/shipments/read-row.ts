import {
  type Identifier,
  type LatenessCost,
  type ShipmentUpdate,
  shipmentLimits,
} from "../../domain/case/shipment.ts";
import { withoutBlanks } from "../../domain/lists.ts";
import type { StatedTime } from "../../domain/time.ts";
import {
  mangledAdvice,
  readReference,
  readText,
  readTimeZone,
  wasMangled,
} from "../spreadsheet/cells.ts";
import type { RowCells } from "../spreadsheet/row-cells.ts";
import { quoted, Unreadable } from "../spreadsheet/workbook.ts";
import type { ShipmentField } from "./sheet.ts";

type Cells = RowCells<ShipmentField>;

export interface ShipmentRow {
  reference: string | undefined;
  /** The row as a shipment of one line, or null where it lacks a required field. */
  update: ShipmentUpdate | null;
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

export function readShipmentRow(cells: Cells): ShipmentRow {
  const reference = cells.read("reference", readReference);
  const units = cells.count("units", 1);
  const promisedBy = cells.date("promisedBy");
  const identifiers = identifiersIn(cells);
  const orders = identifiers.filter(({ type }) => type === "purchase_order");
  const shipment = withoutBlanks({
    identifiers,
    origin: cells.text("origin"),
    destination: cells.text("destination"),
    timeZone: cells.read("timeZone", readTimeZone),
    mode: cells.text("mode"),
    carrier: cells.text("carrier"),
    vessel: cells.text("vessel"),
    voyage: cells.text("voyage"),
    eta: cells.estimate("eta", promisedBy),
    originalEta: cells.estimate("originalEta", promisedBy) ?? undefined,
    etaPlace: cells.text("etaPlace"),
    onwardDays: cells.number("onwardDays", readOnwardDays),
  });
  const line = withoutBlanks({
    lineNumber: cells.read("lineNumber", (cell) => readText(cell)),
    purchaseOrder: orders.length === 1 ? orders[0]?.value : undefined,
    item: cells.text("item"),
    customer: cells.text("customer"),
    value: cells.money("value"),
    stockCover: cells.count("stockCover", 0),
    latenessCost: latenessCostIn(cells),
    deliveredAt: deliveryIn(cells, promisedBy),
    unitsDelivered: cells.count("unitsDelivered", 0),
  });

  if (!reference || !units || !promisedBy) return { reference, update: null };
  return { reference, update: { reference, ...shipment, lines: [{ units, promisedBy, ...line }] } };
}

/** A blank says that the line has not arrived (null), and text that is no date says nothing. */
function deliveryIn(cells: Cells, promisedBy: StatedTime | undefined) {
  if (!cells.has("deliveredAt")) return undefined;
  const date = cells.optionalDate("deliveredAt", promisedBy);
  return date === undefined ? null : (date ?? undefined);
}

function readOnwardDays(decimal: string | null, label: string): number | Unreadable {
  const { onwardDaysMax } = shipmentLimits;
  const days = Number(decimal ?? Number.NaN);
  if (Number.isInteger(days) && days <= onwardDaysMax && /^(d|days?)?$/i.test(label)) return days;
  return new Unreadable(`is not a whole number of days from 0 to ${onwardDaysMax}`);
}

/** A cell may list several identifiers. One that Excel ruined is beyond repair, and is reported. */
function identifiersIn(cells: Cells): Identifier[] {
  return identifierFields.flatMap(([field, type]) => {
    const listed = cells.read(field, (cell, column) => {
      if (!wasMangled(cell)) return readText(cell);
      cells.note(
        field,
        `${quoted(cell)} in ${quoted(column.name)} is left out: it ${mangledAdvice}`,
      );
      return "";
    });
    if (!listed) return [];
    const values = listed.split(type === "container" ? betweenContainers : betweenIdentifiers);
    return values.map((value) => ({ type, value: value.trim() })).filter(({ value }) => value);
  });
}

/** A slash or a space may be part of an identifier, so it parts two only where it stands alone. */
const betweenIdentifiers = /[,;\n|] ?'?| [/&+] /;
/** A container's number has a known shape, so anything may part one from the next. */
const betweenContainers = /[,;\n|]| [/&+] |(?<=\d)[ /&+]+(?=[a-z]{3}[ujz] ?\d{6})/i;

function latenessCostIn(cells: Cells): LatenessCost | undefined {
  const costs = latenessFields.flatMap(([field, basis]) => {
    const amount = cells.money(field);
    return amount ? [{ basis, amount }] : [];
  });
  const charged = costs.filter(({ amount }) => amount.minor > 0);
  if (charged.length > 1) {
    cells.problems.push("It has several costs of lateness. Keep one: per unit, per day or once.");
  }
  return charged[0] ?? costs[0];
}
