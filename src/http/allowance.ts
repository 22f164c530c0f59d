import { EventEmitter, once } from "node:events";

export type GiveBack = () => void;

/** So many bytes, shared by the requests that are in hand. */
export class Allowance {
  #free: number;
  readonly #news = new EventEmitter<{ freed: [] }>().setMaxListeners(0);

  constructor(bytes: number) {
    this.#free = bytes;
  }

  /** How many are in line. */
  get waiting(): number {
    return this.#news.listenerCount("freed");
  }

  /** Null if there is not that much just now. Giving back twice is harmless. */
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

  /** Null if the signal comes first. A small request that fits goes ahead of a large one. */
  async waitFor(bytes: number, signal: AbortSignal): Promise<GiveBack | null> {
    while (!signal.aborted) {
      const giveBack = this.take(bytes);
      if (giveBack) return giveBack;
      await once(this.#news, "freed", { signal }).catch(() => {});
    }
    return null;
  }
}
