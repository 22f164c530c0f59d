import { setTimeout as sleep } from "node:timers/promises";
import { secondMs } from "../../domain/time.ts";
import { databaseClock } from "../../store/clock.ts";
import type { Database } from "../../store/database.ts";

const patienceMs = 3 * secondMs;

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
