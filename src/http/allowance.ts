import { EventEmitter, once } from "node:events";

export type GiveBack = () => void;

/** An allowance is a number of bytes that the requests in progress share. */
export class Allowance {
  #free: number;
  readonly #news = new EventEmitter<{ freed: [] }>().setMaxListeners(0);

  constructor(bytes: number) {
    this.#free = bytes;
  }

  /** Counts the requests that are waiting for bytes. */
  get waiting(): number {
    return this.#news.listenerCount("freed");
  }

  /** Returns null if too few bytes are free. Giving them back twice is harmless. */
  take(bytes: number): GiveBack | null {
    if (bytes > this.#free) return null;
    this.#free -= bytes;
    let held = bytes;
    return () => {
      this.#free += held;
      held = 0;
      this.#news.emit("freed");
    };
  }

  /** Returns null if the signal comes first. A small request that fits goes ahead of a large one. */
  async waitFor(bytes: number, signal: AbortSignal): Promise<GiveBack | null> {
    while (!signal.aborted) {
      const giveBack = this.take(bytes);
      if (giveBack) return giveBack;
      await once(this.#news, "freed", { signal }).catch(() => {});
    }
    return null;
  }
}
