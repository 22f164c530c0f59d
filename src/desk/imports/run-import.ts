import { streams } from "../../domain/journal.ts";
import { type Actor, systemActorId } from "../../domain/roles.ts";
import { counted } from "../../domain/text.ts";
import { minuteMs } from "../../domain/time.ts";
import type { Import } from "../../store/import-tables.ts";
import { silentImports, updateRunningImport } from "../../store/imports.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Desk } from "../desk.ts";
import { recordShipments } from "../shipments/record-shipments.ts";
import { inChunks } from "./chunks.ts";
import type { StartedImport } from "./start-import.ts";
import { shipmentsReached, tallied } from "./tally.ts";

/** A running import reports after each chunk, which takes about a second at worst. */
const silenceMsMax = minuteMs;

/** Records a started import's shipments, until they are all in or `stop` is signalled. */
export async function runImport(
  desk: Desk,
  actor: Actor,
  { summary, reading }: StartedImport,
  stop: AbortSignal,
): Promise<void> {
  const intake = { source: "spreadsheet", listedIn: reading.layout ?? undefined } as const;
  let progress = summary;
  try {
    for await (const chunk of inChunks(reading.shipments)) {
      if (stop.aborted) return await interrupt(desk, progress, "The server was shut down");
      progress = tallied(progress, await recordShipments(desk, actor, chunk, intake));
      if (!(await updateRunningImport(desk.db, progress))) return;
    }
    await finish(desk, actor.id, "import.finished", { ...progress, status: "done" });
  } catch (error) {
    desk.log.error({ err: error, importId: summary.id }, "import interrupted");
    await interrupt(desk, progress, "The server met an error, which is in its log,");
  }
}

/** The file lived only in the memory of a server that has died, so nobody can carry on with it. */
export async function giveUpSilentImports(desk: Desk): Promise<void> {
  for (const silent of await silentImports(desk.db, silenceMsMax)) {
    await interrupt(desk, silent, "The server stopped");
  }
}

function interrupt(desk: Desk, progress: Import, cause: string): Promise<void> {
  const reached = shipmentsReached(progress).toLocaleString("en");
  const reason =
    `${cause} after ${reached} of ${counted(progress.shipments, "shipment")}. ` +
    "What was recorded stays. Import the file again to finish: that is safe.";
  const ended: Import = { ...progress, status: "rejected", code: "interrupted", reason };
  return finish(desk, systemActorId, "import.interrupted", ended);
}

function finish(desk: Desk, actorId: string, type: string, ended: Import): Promise<void> {
  return desk.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    const at = await desk.clock.now(tx);
    const data = { import: { ...ended, finishedAt: at } };
    if (!(await updateRunningImport(tx, data.import))) return;
    await appendToJournal(tx, [{ stream: streams.workspace, at, actorId, type, data }]);
  });
}
