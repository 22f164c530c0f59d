import assert from "node:assert/strict";
import type { Instant } from "../domain/time.ts";
import type { Database } from "./database.ts";
import { runPrepared } from "./prepared.ts";

export interface Clock {
  /** Inside a transaction, pass the transaction. `justRead` saves asking the database again. */
  now(db: Database, justRead?: Date): Promise<Instant>;
}

/** The one time that every server agrees on. Unlike `now()`, it moves on while a lock is awaited. */
export const databaseClock: Clock = {
  async now(db, justRead) {
    if (justRead) return justRead.toISOString();
    const [reading] = await runPrepared<{ now: Date }>(db, "select clock_timestamp() as now");
    assert(reading);
    return reading.now.toISOString();
  },
};
