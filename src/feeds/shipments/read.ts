import { type ShipmentUpdate, shipmentLimits } from "../../domain/case/shipment.ts";
import { groupBy, withoutBlanks } from "../../domain/lists.ts";
import type { Refusal } from "../../domain/refusal.ts";
import { latestOf } from "../../domain/time.ts";
import type { ReadingContext, ReadingOptions } from "../spreadsheet/options.ts";
import {
  blankOutline,
  type Outline,
  outlineRefusal,
  type RejectedRow,
  summarise,
} from "../spreadsheet/outline.ts";
import { readSheet } from "../spreadsheet/read-sheet.ts";
import type { Note, RowReading } from "../spreadsheet/row-cells.ts";
import { quoted } from "../spreadsheet/workbook.ts";
import { readShipmentRow, type ShipmentRow } from "./read-row.ts";
import { type ShipmentField, shipmentSheet } from "./sheet.ts";

/** What a sheet of shipments says. */
export interface Reading extends Outline<ShipmentField> {
  shipments: ShipmentUpdate[];
  /** References that the file lists but that have a rejected row. */
  leftOut: string[];
}

/**
 * What cannot be read at all is thrown as `Refused`. What needs a mapping or an answer first is a
 * reading that says so.
 */
export async function readShipments(
  bytes: Buffer,
  options: ReadingOptions = {},
  context: ReadingContext = {},
): Promise<Reading> {
  const request = { kind: shipmentSheet, readRow: readShipmentRow, options, context };
  const { readings, ...outline } = await readSheet(bytes, request);
  const { notes, ...gathered } = gatherShipments(readings, context.timeZone ?? "UTC");
  return { ...outline, ...gathered, warnings: [...outline.warnings, ...summarise(notes)] };
}

export function unread(format: Reading["format"]): Reading {
  return { ...blankOutline(format), shipments: [], leftOut: [] };
}

/** Why nothing of this reading can be imported, if that is so. */
export function readingRefusal(reading: Reading): Refusal | null {
  return outlineRefusal(shipmentSheet, reading, reading.shipments);
}

type Row = RowReading<ShipmentRow>;

interface Gathered {
  shipments: ShipmentUpdate[];
  rejected: RejectedRow[];
  leftOut: string[];
  notes: Note[];
}

/**
 * Rows that share a reference are the lines of one shipment. An update's lines replace the old
 * ones, so loading only its good rows would lose a line: such a shipment is left out whole.
 */
function gatherShipments(rows: Row[], workspaceZone: string): Gathered {
  const gathered: Gathered = { shipments: [], rejected: [], leftOut: [], notes: [] };
  for (const [reference, group] of groupBy(rows, ({ value }) => value.reference ?? "")) {
    const bad = group.filter(({ problems }) => problems.length > 0);
    if (bad.length > 0) {
      const hasGoodRows = reference && bad.length < group.length;
      const outcome = hasGoodRows ? [`Shipment ${quoted(reference)} is left out whole.`] : [];
      for (const { row, problems } of bad) {
        gathered.rejected.push({ row, reason: [...problems, ...outcome].join(" ") });
      }
      if (reference) gathered.leftOut.push(reference);
      continue;
    }

    const shipment = merge(reference, group, workspaceZone);
    const excess = excessOf(shipment);
    if (excess) {
      gathered.rejected.push({ row: group[0]?.row ?? 0, reason: excess });
      gathered.leftOut.push(reference);
    } else {
      gathered.shipments.push(shipment);
      gathered.notes.push(...disagreements(shipment, group));
    }
  }
  gathered.rejected.sort((a, b) => a.row - b.row);
  return gathered;
}

const sharedFields = [
  "origin",
  "destination",
  "timeZone",
  "mode",
  "carrier",
  "vessel",
  "voyage",
  "etaPlace",
] as const;

function merge(reference: string, group: Row[], workspaceZone: string): ShipmentUpdate {
  const updates = group.flatMap(({ value }) => value.update ?? []);
  const shipment: ShipmentUpdate = { reference, lines: updates.flatMap(({ lines }) => lines) };
  for (const field of sharedFields) {
    const value = updates.find((update) => update[field])?.[field];
    if (value) shipment[field] = value;
  }

  Object.assign(shipment, etasOf(updates, shipment.timeZone ?? workspaceZone));
  // The place belongs to the ETA that counts, and another row's ETA may be for another place.
  const counting = shipment.eta ?? shipment.originalEta;
  const source = updates.find(
    ({ eta, originalEta }) => counting && (eta ?? originalEta) === counting,
  );
  if (source?.etaPlace) shipment.etaPlace = source.etaPlace;

  const onwardDays = updates.flatMap((update) => update.onwardDays ?? []);
  if (onwardDays.length > 0) shipment.onwardDays = onwardDays.reduce((a, b) => Math.max(a, b));

  const identifiers = updates.flatMap((update) => update.identifiers ?? []);
  const distinct = new Map(identifiers.map((it) => [`${it.type} ${it.value}`, it]));
  if (distinct.size > 0) shipment.identifiers = [...distinct.values()];
  return shipment;
}

/** A row whose ETA is blank still stands by its original one, which may be the latest of all. */
function etasOf(rows: ShipmentUpdate[], zone: string): Pick<ShipmentUpdate, "eta" | "originalEta"> {
  const originals = rows.flatMap(({ originalEta }) => originalEta ?? []);
  const standing = rows.flatMap((row) => (row.eta === undefined ? row.originalEta : row.eta) ?? []);
  return withoutBlanks({
    eta: rows.some(({ eta }) => eta !== undefined) ? latestOf(standing, zone) : undefined,
    originalEta: latestOf(originals, zone) ?? undefined,
  });
}

function excessOf({ reference, lines, identifiers = [] }: ShipmentUpdate): string | null {
  const over = (limit: number, noun: string) =>
    `Shipment ${quoted(reference)} has more than ${limit.toLocaleString("en")} ${noun}, and is ` +
    "left out whole. Check that the reference column names one shipment.";
  const { linesMax, identifiersMax } = shipmentLimits;
  if (lines.length > linesMax) return over(linesMax, "rows");
  return identifiers.length > identifiersMax ? over(identifiersMax, "identifiers") : null;
}

function disagreements(shipment: ShipmentUpdate, group: Row[]): Note[] {
  return sharedFields.flatMap((field) => {
    const kept = shipment[field];
    const other = group.find(({ value: { update } }) => update?.[field] && update[field] !== kept);
    if (!other || !kept) return [];
    const text = `shipment ${quoted(shipment.reference)} has one ${field}, ${quoted(kept)}`;
    return [{ topic: `differing ${field}`, row: other.row, text }];
  });
}
