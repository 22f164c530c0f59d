import { sql } from "kysely";
import type { Instant } from "../domain/time.ts";
import type { Database } from "./database.ts";

export interface Clock {
  /** Inside a transaction, pass the transaction. */
  now(db: Database): Promise<Instant>;
}

/** The one time that every server agrees on. Unlike `now()`, it moves on while a lock is awaited. */
export const databaseClock: Clock = {
  async now(db) {
    const reading = sql<Date>`clock_timestamp()`;
    const { now } = await db.selectNoFrom(reading.as("now")).executeTakeFirstOrThrow();
    return now.toISOString();
  },
};
