import { found } from "../../domain/refusal.ts";
import type { Instant } from "../../domain/time.ts";
import type { Import } from "../../store/import-tables.ts";
import { findImport, latestImports } from "../../store/imports.ts";
import { wholeList } from "../../store/page.ts";
import type { Desk } from "../desk.ts";
import { giveUpSilentImports } from "./run-import.ts";
import { progressOf } from "./tally.ts";
import { undoRefusal } from "./undo-import.ts";
import type { Findings } from "./upload.ts";

const recentCount = 50;

export async function viewImport(desk: Desk, id: string) {
  await giveUpSilentImports(desk);
  const report = found(await findImport<Findings>(desk.db, id), "import", id);
  return shown(report, await desk.clock.now(desk.db));
}

/** Newest first. */
export async function recentImports(desk: Desk) {
  await giveUpSilentImports(desk);
  const now = await desk.clock.now(desk.db);
  return wholeList((await latestImports(desk.db, recentCount)).map((each) => shown(each, now)));
}

function shown<Summary extends Import>(summary: Summary, now: Instant) {
  return { ...summary, progress: progressOf(summary), canUndo: undoRefusal(summary, now) === null };
}
