import { type Instant, instantAt } from "../domain/time.ts";
import { type Clock, Stopwatch } from "../store/clock.ts";

/** A clock that stands still until it is moved, or set running. It never goes back. */
export class ControlledClock implements Clock {
  #epochMs: number;
  #runningSinceMs: number | null = null;

  readonly stopwatch: Stopwatch;

  constructor(start: Instant) {
    this.#epochMs = Date.parse(start);
    this.stopwatch = new Stopwatch(() => Date.parse(this.read()));
  }

  readonly read = (): Instant => {
    const elapsedMs = this.#runningSinceMs === null ? 0 : performance.now() - this.#runningSinceMs;
    return instantAt(this.#epochMs + Math.floor(elapsedMs));
  };

  async now(): Promise<Instant> {
    return this.read();
  }

  advance(ms: number): void {
    this.#epochMs += Math.max(0, ms);
  }

  advanceTo(instant: Instant): void {
    this.advance(Date.parse(instant) - Date.parse(this.read()));
  }

  run(): void {
    this.#runningSinceMs ??= performance.now();
  }
}
