import type { Agent } from "../agent.ts";

/** A change ends the current wait, or the next one if nobody is waiting yet. */
export function changeWaiter({ news }: Agent, signal: AbortSignal) {
  let isWoken = false;
  let endWait = () => {};

  function wake(): void {
    isWoken = true;
    endWait();
  }
  news.on("change", wake);
  signal.addEventListener("abort", () => {
    news.off("change", wake);
    wake();
  });

  async function wait(atMostMs?: number): Promise<void> {
    if (!isWoken && !signal.aborted) {
      const timer = atMostMs === undefined ? undefined : setTimeout(wake, atMostMs);
      await new Promise<void>((resolve) => {
        endWait = resolve;
      });
      clearTimeout(timer);
    }
    isWoken = false;
  }
  return { wake, wait };
}
