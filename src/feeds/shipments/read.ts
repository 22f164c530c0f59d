import type { ShipmentUpdate } from "../../domain/case/shipment.ts";
import type { Refusal } from "../../domain/refusal.ts";
import type { ReadingContext, ReadingOptions } from "../spreadsheet/options.ts";
import { blankOutline, type Outline, outlineRefusal, summarise } from "../spreadsheet/outline.ts";
import { readSheet } from "../spreadsheet/read-sheet.ts";
import { gatherShipments } from "./gather.ts";
import { readShipmentRow } from "./read-row.ts";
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
