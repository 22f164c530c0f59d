import { randomUUID } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { type MachineFault, machineFaultIn } from "../../domain/machine-fault.ts";
import { secondMs } from "../../domain/time.ts";
import type { Database } from "../database.ts";
import { changesRows, type Query } from "../prepared.ts";

/** On a full disk small writes go on succeeding, so one success does not show that it is over. */
const faultLastsMs = 10 * secondMs;
const hangMs = 10 * secondMs;

/** Tracks which of a store's recent writes have failed or are hanging. */
export class WriteWatch {
  readonly #running = new Set<{ text: string; since: number }>();
  #last: { fault: MachineFault; at: number } | null = null;

  watch(query: Query): Query {
    return async (text, values) => {
      const statement = { text, since: performance.now() };
      this.#running.add(statement);
      try {
        return await query(text, values);
      } catch (error) {
        const fault = machineFaultIn(error);
        if (fault) this.#last = { fault, at: performance.now() };
        throw error;
      } finally {
        this.#running.delete(statement);
      }
    };
  }

  get recentFault(): MachineFault | null {
    return this.#last && performance.now() - this.#last.at < faultLastsMs ? this.#last.fault : null;
  }

  get isHanging(): boolean {
    const longAgo = performance.now() - hangMs;
    return [...this.#running].some(({ text, since }) => since < longAgo && changesRows(text));
  }
}

export const writeWatches = new WeakMap<Database, WriteWatch>();

export async function probeStore(db: Database): Promise<void> {
  await sql`
    insert into write_probe (at) values (now()) on conflict (only_row) do update set at = now()
  `.execute(db);
}

/** Writes for real, since a count of free space knows nothing of quotas or of limits on a file. */
export async function probeFolder(folder: string, bytes: number): Promise<void> {
  const path = join(folder, `.room-${randomUUID()}`);
  await writeFile(path, Buffer.alloc(bytes)).finally(() => rm(path, { force: true }));
}
