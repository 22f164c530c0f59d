import { found } from "../../domain/refusal.ts";
import type { Import } from "../../store/import-tables.ts";
import { findImport, latestImports } from "../../store/imports.ts";
import { wholeList } from "../../store/page.ts";
import type { Desk } from "../desk.ts";
import { giveUpSilentImports } from "./run-import.ts";
import { progressOf } from "./tally.ts";
import type { Findings } from "./upload.ts";

const recentCount = 50;

export async function viewImport(desk: Desk, id: string) {
  await giveUpSilentImports(desk);
  return withProgress(found(await findImport<Findings>(desk.db, id), "import", id));
}

/** Newest first. */
export async function recentImports(desk: Desk) {
  await giveUpSilentImports(desk);
  return wholeList((await latestImports(desk.db, recentCount)).map(withProgress));
}

function withProgress<Summary extends Import>(summary: Summary) {
  return { ...summary, progress: progressOf(summary) };
}
