import { dirname } from "node:path";
import { createPgConfig } from "@electric-sql/pglite/node-postgres";
import pg from "pg";
import { secondMs } from "../../domain/time.ts";
import { columnTypes } from "../connect.ts";
import { probeFolder } from "../health/writes.ts";
import { SyncingFS, startDurably } from "./durable.ts";

/** Recovery may need a new file of write-ahead log, and room to replay into. */
const recoveryBytes = 20 * 1024 * 1024;
const restartEveryMs = 2 * secondMs;

export interface Engine {
  query(statement: pg.QueryConfig): Promise<pg.QueryResult>;
  /** This is the error that stopped the engine, if it has stopped. */
  crash: Error | null;
  close(): Promise<void>;
}

class StoreStopped extends Error {
  readonly code = "store_stopped";

  constructor(cause: unknown) {
    super("The embedded store has stopped.", { cause });
  }
}

/** PostgreSQL gives up when it cannot write its log. PGlite would then never answer again. */
async function startEngine(folder: string): Promise<Engine> {
  const files = new SyncingFS(folder);
  const pglite = await startDurably(folder, files).catch((error) => {
    files.abandon();
    throw error;
  });
  const config: object = createPgConfig(pglite);
  const client = new pg.Client({ ...config, ssl: false, types: columnTypes });
  await client.connect();

  function giveUp(cause: unknown): void {
    engine.crash ??= new StoreStopped(cause);
  }
  client.on("error", giveUp);

  const engine: Engine = {
    crash: null,
    async query(statement) {
      if (engine.crash) throw engine.crash;
      return client.query(statement).catch((error) => {
        if (["PANIC", "FATAL"].includes(error.severity)) giveUp(error);
        throw engine.crash ?? error;
      });
    },
    async close() {
      if (engine.crash) return files.abandon();
      await client.end();
      await pglite.close();
    },
  };
  return engine;
}

/** Keeps an engine on the folder. After a crash, a new one recovers from the log once there is room. */
export async function keepEngine(folder: string) {
  let engine = await startEngine(folder);
  let triedAt = -Infinity;

  return {
    /** Only one caller may ask at a time. If the engine cannot restart, its queries say why. */
    async current(): Promise<Engine> {
      if (!engine.crash || performance.now() - triedAt < restartEveryMs) return engine;
      try {
        await engine.close();
        await probeFolder(dirname(folder), recoveryBytes);
        engine = await startEngine(folder);
      } catch (error) {
        engine.crash = new StoreStopped(error);
      }
      triedAt = performance.now();
      return engine;
    },
    close: () => engine.close(),
  };
}
