import { gatherShipments } from "../shipments/gather.ts";
import { readShipmentRow } from "../shipments/read-row.ts";
import { shipmentSheet } from "../shipments/sheet.ts";
import type { ReadingContext, ReadingOptions } from "./options.ts";
import { summarise } from "./outline.ts";
import { readWorkbook } from "./read-sheet.ts";
import type { Workbook } from "./workbook.ts";

export async function readSpreadsheet(
  workbook: Workbook,
  options: ReadingOptions,
  context: ReadingContext,
) {
  const request = { kind: shipmentSheet, readRow: readShipmentRow, options, context };
  const { readings, ...outline } = await readWorkbook(workbook, request);
  const { notes, ...gathered } = gatherShipments(readings, context.timeZone ?? "UTC");
  return { ...outline, ...gathered, warnings: [...outline.warnings, ...summarise(notes)] };
}
