import assert from "node:assert/strict";
import { hourMs, type Instant, secondMs } from "../domain/time.ts";
import type { Database } from "./database.ts";
import { runPrepared } from "./prepared.ts";

export interface Clock {
  /** Inside a transaction, pass the transaction. `justRead` saves asking the database again. */
  now(db: Database, justRead?: Date): Promise<Instant>;
  stopwatch: Stopwatch;
}

/** A smaller difference is drift, or the time that a reading took to arrive. */
const stepMsMin = 2 * secondMs;
/** Doubt must end, since a step may be a wrong clock put right, or a suspended machine waking. */
const stepDoubtedMs = hourMs;
const marksMax = 100_000;

/** Measures the time that this process has seen pass, which nobody can set. */
export class Stopwatch {
  readonly #readMs: () => number;
  readonly #startMs: number;
  readonly #marks = new Map<string, number>();
  /** What the wall clock showed at the start, going by the readings that agreed with this one. */
  #wallAtStartMs: number | null = null;
  #doubted: { direction: number; sinceMs: number } | null = null;

  constructor(readMonotonicMs: () => number) {
    this.#readMs = readMonotonicMs;
    this.#startMs = readMonotonicMs();
  }

  runningMs(): number {
    return this.#readMs() - this.#startMs;
  }

  /** The time since this was first asked with that key. A forgotten key starts again from zero. */
  sinceFirstSeenMs(key: string): number {
    const nowMs = this.runningMs();
    const seenMs = this.#marks.get(key) ?? nowMs;
    this.#marks.set(key, seenMs);
    const [oldest] = this.#marks.keys();
    if (oldest !== undefined && this.#marks.size > marksMax) this.#marks.delete(oldest);
    return nowMs - seenMs;
  }

  /** How far a fresh reading of the wall clock has been stepped: forward if above zero. */
  stepMs(wall: Instant): number {
    const runningMs = this.runningMs();
    const wallAtStartMs = Date.parse(wall) - runningMs;
    const stepMs = Math.round(wallAtStartMs - (this.#wallAtStartMs ?? wallAtStartMs));

    if (Math.abs(stepMs) < stepMsMin) {
      // A late reading seems behind, so only one that is ahead moves the start by much.
      this.#wallAtStartMs = Math.max(wallAtStartMs, (this.#wallAtStartMs ?? wallAtStartMs) - 1);
    } else {
      const direction = Math.sign(stepMs);
      if (this.#doubted?.direction !== direction) this.#doubted = { direction, sinceMs: runningMs };
      if (runningMs - this.#doubted.sinceMs < stepDoubtedMs) return stepMs;
      this.#wallAtStartMs = wallAtStartMs;
    }
    this.#doubted = null;
    return 0;
  }
}

/** The one time that every server agrees on. Unlike `now()`, it moves on while a lock is awaited. */
export const databaseClock: Clock = {
  async now(db, justRead) {
    if (justRead) return justRead.toISOString();
    const [reading] = await runPrepared<{ now: Date }>(db, "select clock_timestamp() as now");
    assert(reading);
    return reading.now.toISOString();
  },
  stopwatch: new Stopwatch(() => performance.now()),
};
