import { found } from "../../domain/refusal.ts";
import type { Instant } from "../../domain/time.ts";
import { shipmentSheet } from "../../feeds/shipments/sheet.ts";
import { fieldsOf } from "../../feeds/spreadsheet/kind.ts";
import type { Import } from "../../store/import-tables.ts";
import { findImport, latestImports } from "../../store/imports.ts";
import { wholeList } from "../../store/page.ts";
import type { Services } from "../services.ts";
import { giveUpSilentImports, progressOf } from "./run-import.ts";
import { undoRefusal } from "./undo-import.ts";
import type { Findings } from "./upload.ts";

const recentCount = 50;

export async function viewImport(services: Pick<Services, "db" | "clock">, id: string) {
  await giveUpSilentImports(services);
  const report = found(await findImport<Findings>(services.db, id), "import", id);
  return shown(report, await services.clock.now(services.db));
}

/** Newest first. */
export async function recentImports(services: Pick<Services, "db" | "clock">) {
  await giveUpSilentImports(services);
  const now = await services.clock.now(services.db);
  return wholeList((await latestImports(services.db, recentCount)).map((each) => shown(each, now)));
}

function shown<Summary extends Import>(summary: Summary, now: Instant) {
  return { ...summary, progress: progressOf(summary), canUndo: undoRefusal(summary, now) === null };
}

// The API's schemas need these lists, and may not import the feeds or the store directly.

export { mappingSources } from "../../feeds/spreadsheet/mapping.ts";
export { dateOrders, decimalMarks } from "../../feeds/spreadsheet/options.ts";
export { askableOptions } from "../../feeds/spreadsheet/questions.ts";
export { importStatuses } from "../../store/import-tables.ts";

export const fieldNames = fieldsOf(shipmentSheet);
