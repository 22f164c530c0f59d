import { streams } from "../../domain/journal.ts";
import { type Actor, systemActorId } from "../../domain/roles.ts";
import { counted } from "../../domain/text.ts";
import { dayMs, minuteMs, plusMs } from "../../domain/time.ts";
import { pruneChunks } from "../../store/import-chunks.ts";
import type { Import } from "../../store/import-tables.ts";
import { silentImports, updateRunningImport } from "../../store/imports.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Desk } from "../desk.ts";
import type { StartedImport } from "./start-import.ts";
import { progressOf } from "./tally.ts";
import { undoDaysMax } from "./undo-import.ts";

/** A running import reports after each chunk, which takes about a second at worst. */
const silenceMsMax = minuteMs;

/** Carries out a started import, until all of it is in or `stop` is signalled. */
export async function runImport(
  desk: Desk,
  actor: Actor,
  { summary, steps }: StartedImport,
  stop: AbortSignal,
): Promise<void> {
  let progress = summary;
  try {
    for await (progress of steps) {
      if (!(await updateRunningImport(desk.db, progress))) return;
      const { done, total } = progressOf(progress);
      if (stop.aborted && done < total) {
        return await interrupt(desk, progress, "The server was shut down");
      }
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
  const { done, total } = progressOf(progress);
  const whole = counted(total, progress.tracking ? "event" : "shipment");
  const reason =
    `${cause} after ${done.toLocaleString("en")} of ${whole}. ` +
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
    if (ended.feed) await pruneChunks(tx, ended.feed.id, plusMs(at, -undoDaysMax * dayMs));
    await appendToJournal(tx, [{ stream: streams.workspace, at, actorId, type, data }]);
  });
}
