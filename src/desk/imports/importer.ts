import type { Actor } from "../../domain/roles.ts";
import type { Services } from "../services.ts";
import { runImport } from "./run-import.ts";
import { startImport } from "./start-import.ts";
import type { Upload } from "./upload.ts";

/** Runs imports in the background of this process. */
export interface Importer {
  /** Answers with the import's id once the file is read, before its shipments are recorded. */
  start(actor: Actor, upload: Upload): Promise<string>;
  /** Resolves when this process holds the import no longer. */
  ended(id: string): Promise<void>;
  /** Ends each running import after its current chunk, and waits for that. */
  stop(): Promise<void>;
}

export function createImporter(services: Services): Importer {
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
