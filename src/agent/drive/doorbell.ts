import type { Agent } from "../agent.ts";

/** A wait that news cuts short. A ring that comes between two waits is kept for the next. */
export function doorbell({ news }: Agent, signal: AbortSignal) {
  let hasRung = false;
  let answer = () => {};

  function ring(): void {
    hasRung = true;
    answer();
  }
  news.on("change", ring);
  signal.addEventListener("abort", () => {
    news.off("change", ring);
    ring();
  });

  async function wait(atMostMs?: number): Promise<void> {
    if (!hasRung && !signal.aborted) {
      const timer = atMostMs === undefined ? undefined : setTimeout(ring, atMostMs);
      await new Promise<void>((resolve) => {
        answer = resolve;
      });
      clearTimeout(timer);
    }
    hasRung = false;
  }
  return { ring, wait };
}
