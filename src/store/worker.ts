export type Handler = (key: string) => Promise<void>;

/** Handlers mostly wait for carriers, so many run at once. */
export const handlersMax = 64;
/** How soon a job that another server enqueued is noticed. */
const pollMs = 500;

/**
 * Takes only as many keys as it has room for, leaving the rest to other servers. pg-boss's own
 * worker would wait for the slowest job of each batch before taking more.
 */
export class Worker {
  readonly #take: (count: number) => Promise<string[]>;
  readonly #handler: Handler;
  readonly #onError: (error: unknown) => void;
  readonly #loop: Promise<void>;
  readonly #running = new Map<string, Promise<void>>();
  readonly #runAgain = new Set<string>();
  #stopping = false;
  #endPause = () => {};

  constructor(
    take: (count: number) => Promise<string[]>,
    handler: Handler,
    onError: (error: unknown) => void,
  ) {
    this.#take = take;
    this.#handler = handler;
    this.#onError = onError;
    this.#loop = this.#takeUntilStopped();
  }

  wake(): void {
    this.#endPause();
  }

  /** Resolves when the handler is done, or at once if there is no room for it. */
  async runNow(key: string): Promise<void> {
    if (this.#stopping || this.#running.size >= handlersMax) return;
    this.#start(key);
    await this.#running.get(key);
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    this.wake();
    await this.#loop;
    await Promise.all(this.#running.values());
  }

  async #takeUntilStopped(): Promise<void> {
    while (!this.#stopping) {
      // Made before looking, so that a wake-up during the look is not lost.
      const pause = new Promise<void>((resolve) => {
        this.#endPause = resolve;
      });
      const timer = setTimeout(this.#endPause, pollMs);
      const moreMayWait = await this.#fill();
      if (!moreMayWait) await pause;
      clearTimeout(timer);
    }
  }

  async #fill(): Promise<boolean> {
    const room = handlersMax - this.#running.size;
    if (room <= 0) return false;
    try {
      const keys = await this.#take(room);
      for (const key of keys) this.#start(key);
      return keys.length === room;
    } catch (error) {
      this.#onError(error);
      return false;
    }
  }

  /** A slow key that keeps being enqueued takes one place, and runs once more when it ends. */
  #start(key: string): void {
    if (this.#running.has(key)) {
      this.#runAgain.add(key);
      return;
    }
    const run = Promise.resolve(key).then(this.#handler).catch(this.#onError);
    this.#running.set(
      key,
      run.finally(() => this.#finish(key)),
    );
  }

  #finish(key: string): void {
    const wasFull = this.#running.size >= handlersMax;
    this.#running.delete(key);
    if (this.#runAgain.delete(key) && !this.#stopping) this.#start(key);
    else if (wasFull) this.wake();
  }
}
