import { setTimeout as sleep } from "node:timers/promises";

/**
 * Lets callers who come together share one run. Each waits for a run that starts after it asked,
 * so none is given an answer older than its question.
 */
export function coalesceRuns(run: () => Promise<void>): () => Promise<void> {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | null = null;

  return () => {
    next ??= current.then(() => {
      next = null;
      const started = run();
      current = started.catch(() => {});
      return started;
    });
    return next;
  };
}

/** Results in order. While the database is busy with one item, this process works on the next. */
export async function* twoAtATime<Item, Result>(
  items: AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  let ahead: Promise<Result> | undefined;
  try {
    for await (const item of items) {
      const behind = ahead;
      ahead = work(item);
      ahead.catch(() => {}); // It is thrown in its turn.
      if (behind) yield await behind;
    }
    if (ahead) yield await ahead;
  } finally {
    await Promise.allSettled([ahead]);
  }
}

/** Results in order. Between two items, this thread does whatever else it has to do. */
export async function* oneAtATime<Item, Result>(
  items: AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  let isFirst = true;
  for await (const item of items) {
    if (!isFirst) await letOthersFinish();
    isFirst = false;
    yield await work(item);
  }
}

const glanceMs = 2;
const pauseMsMax = 100;

/**
 * Pauses long work while this thread has anything else to do. The embedded store runs on it too,
 * and a single turn would let a request make only one of its statements.
 */
export async function letOthersFinish(): Promise<void> {
  const until = performance.now() + pauseMsMax;
  let busyShare: number;
  do {
    const before = performance.eventLoopUtilization();
    await sleep(glanceMs);
    busyShare = performance.eventLoopUtilization(before).utilization;
  } while (busyShare > 0.5 && performance.now() < until);
}
