import { setTimeout as sleep } from "node:timers/promises";
import { machineFaultIn } from "../../domain/machine-fault.ts";
import { secondMs } from "../../domain/time.ts";
import { databaseClock } from "../../store/clock.ts";
import type { Database } from "../../store/database.ts";
import { probeFolder, probeStore, writeWatches } from "../../store/health/writes.ts";

const patienceMs = 3 * secondMs;
/** Anybody may ask, so a flood of questions must not become a flood of writes. */
const answerLastsMs = 250;
const probeBytes = 256 * 1024;

export interface WriteTrouble {
  code: string;
  message: string;
}

const hanging = { code: "writes_hang", message: "The store is not finishing its writes." };
const unavailable = { code: "store_unavailable", message: "The store cannot be written to." };

/** The probe says why changes cannot be saved, or null. Callers share one, so none pile up. */
export function writeProbe(dataDir?: string): (db: Database) => Promise<WriteTrouble | null> {
  let answer: Promise<WriteTrouble | null> = Promise.resolve(null);
  let staleAt = 0;

  async function probe(db: Database): Promise<WriteTrouble | null> {
    try {
      if (dataDir) await probeFolder(dataDir, probeBytes);
      await probeStore(db);
      return null;
    } catch (error) {
      return machineFaultIn(error) ?? unavailable;
    } finally {
      staleAt = performance.now() + answerLastsMs;
    }
  }

  return async (db) => {
    if (performance.now() >= staleAt) {
      staleAt = Infinity;
      answer = Promise.race([probe(db), sleep(patienceMs, hanging, { ref: false })]);
    }
    const writes = writeWatches.get(db);
    return (await answer) ?? writes?.recentFault ?? (writes?.isHanging ? hanging : null);
  };
}

/** Callers share the question that is under way, so none pile up behind a store that hangs. */
export function storeProbe(): (db: Database) => Promise<boolean> {
  let asking: Promise<boolean> | undefined;

  async function ask(db: Database): Promise<boolean> {
    const answer = await databaseClock.now(db).catch(() => null);
    asking = undefined;
    return answer !== null;
  }

  return (db) => {
    asking ??= Promise.race([ask(db), sleep(patienceMs, false, { ref: false })]);
    return asking;
  };
}
