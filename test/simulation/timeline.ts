import { type Instant, instantAt } from "../../src/domain/time.ts";

interface Turn {
  atMs: number;
  /** Whether the history is unfinished until this turn has been taken. */
  isAwaited: boolean;
  take(): void;
}

/**
 * Virtual time. One task runs at a time, until it sleeps or ends, and the clock then jumps to the
 * next. So tasks interleave in an order that depends on the seed and never on the machine.
 */
export class Timeline {
  nowMs: number;
  readonly #turns: Turn[] = [];
  #endTurn = () => {};
  #fail = (_error: unknown) => {};

  constructor(start: Instant) {
    this.nowMs = Date.parse(start);
  }

  get now(): Instant {
    return instantAt(this.nowMs);
  }

  after(delayMs: number, task: () => unknown, { isAwaited = true } = {}): void {
    const take = async () => {
      try {
        await task();
        this.#endTurn();
      } catch (error) {
        this.#fail(error);
      }
    };
    this.#queue({ atMs: this.nowMs + delayMs, isAwaited, take });
  }

  /** Only the running task may call this, and never inside a transaction. */
  sleep(delayMs: number): Promise<void> {
    return new Promise((take) => {
      this.#queue({ atMs: this.nowMs + delayMs, isAwaited: true, take });
      this.#endTurn();
    });
  }

  /** Runs this task, and all that it sets going, to the end. */
  async run(task: () => unknown, afterEachTurn: () => void): Promise<void> {
    this.after(0, task);
    while (this.#turns.some(({ isAwaited }) => isAwaited)) {
      const [turn] = this.#turns.splice(0, 1) as [Turn];
      this.nowMs = turn.atMs;
      await new Promise<void>((resolve, reject) => {
        this.#endTurn = resolve;
        this.#fail = reject;
        turn.take();
      });
      afterEachTurn();
    }
    this.#turns.length = 0;
  }

  #queue(turn: Turn): void {
    this.#turns.splice(this.#turns.findLastIndex(({ atMs }) => atMs <= turn.atMs) + 1, 0, turn);
  }
}
