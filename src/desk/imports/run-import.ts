import { streams } from "../../domain/journal.ts";
import { type Actor, systemActorId } from "../../domain/roles.ts";
import { counted } from "../../domain/text.ts";
import { dayMs, minuteMs, plusMs } from "../../domain/time.ts";
import { pruneChunks } from "../../store/import-chunks.ts";
import type { Import } from "../../store/import-tables.ts";
import { silentImports, updateRunningImport } from "../../store/imports.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { CaseServices, Services } from "../services.ts";
import { type StartedImport, startImport } from "./start-import.ts";
import { undoDaysMax } from "./undo-import.ts";
import type { Upload } from "./upload.ts";

/** A running import reports after each chunk, which takes about a second at worst. */
const silenceMsMax = minuteMs;

/** Carries out a started import, until all of it is in or `stop` is signalled. */
export async function runImport(
  services: Pick<Services, "db" | "clock" | "log">,
  actor: Actor,
  { summary, steps }: StartedImport,
  stop: AbortSignal,
): Promise<void> {
  let progress = summary;
  try {
    for await (progress of steps) {
      if (!(await updateRunningImport(services.db, progress))) return;
      const { done, total } = progressOf(progress);
      if (stop.aborted && done < total) {
        return await interrupt(services, progress, "The server was shut down");
      }
    }
    await finish(services, actor.id, "import.finished", { ...progress, status: "done" });
  } catch (error) {
    services.log.error({ err: error, importId: summary.id }, "import interrupted");
    await interrupt(services, progress, "The server met an error, which is in its log,");
  }
}

/** The file lived only in the memory of a server that has died, so nobody can carry on with it. */
export async function giveUpSilentImports(services: Pick<Services, "db" | "clock">): Promise<void> {
  for (const silent of await silentImports(services.db, silenceMsMax)) {
    await interrupt(services, silent, "The server stopped");
  }
}

function interrupt(
  services: Pick<Services, "db" | "clock">,
  progress: Import,
  cause: string,
): Promise<void> {
  const { done, total } = progressOf(progress);
  const whole = counted(total, progress.tracking ? "event" : "shipment");
  const reason =
    `${cause} after ${done.toLocaleString("en")} of ${whole}. ` +
    "What was recorded stays. Import the file again to finish: that is safe.";
  const ended: Import = { ...progress, status: "rejected", code: "interrupted", reason };
  return finish(services, systemActorId, "import.interrupted", ended);
}

function finish(
  services: Pick<Services, "db" | "clock">,
  actorId: string,
  type: string,
  ended: Import,
): Promise<void> {
  return services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    const at = await services.clock.now(tx);
    const data = { import: { ...ended, finishedAt: at } };
    if (!(await updateRunningImport(tx, data.import))) return;
    if (ended.feed) await pruneChunks(tx, ended.feed.id, plusMs(at, -undoDaysMax * dayMs));
    await appendToJournal(tx, [{ stream: streams.workspace, at, actorId, type, data }]);
  });
}

/** An import's progress is counted in shipments or, for a tracking file, in events. */
export function progressOf({ tracking, rows, shipments, created, updated, unchanged }: Import) {
  return tracking
    ? { done: tracking.attached + tracking.waiting + tracking.repeats, total: rows }
    : { done: created + updated + unchanged, total: shipments };
}

/** Runs imports in the background of this process. */
export interface Importer {
  /** Answers with the import's id once the file is read, before its shipments are recorded. */
  start(actor: Actor, upload: Upload): Promise<string>;
  /** Resolves when this process holds the import no longer. */
  ended(id: string): Promise<void>;
  /** Ends each running import after its current chunk, and waits for that. */
  stop(): Promise<void>;
}

export function createImporter(
  services: CaseServices & Pick<Services, "tracking" | "partners">,
): Importer {
  const running = new Map<string, Promise<void>>();
  const stopping = new AbortController();

  return {
    async start(actor, upload) {
      const started = await startImport(services, actor, upload);
      const { id, status } = started.summary;
      if (status === "running" && !started.isRepeat) {
        const run = runImport(services, actor, started, stopping.signal)
          .catch((err) => services.log.error({ err, importId: id }, "import could not be ended"))
          .finally(() => running.delete(id));
        running.set(id, run);
      }
      return id;
    },

    ended: async (id) => running.get(id),

    async stop() {
      stopping.abort();
      await Promise.all(running.values());
    },
  };
}
