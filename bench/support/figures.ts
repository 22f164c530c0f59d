/** One line of the report. Each has its baseline from the same run, or a fixed limit. */
export interface Figure {
  work: string;
  measured: string;
  target?: { text: string; isMet: boolean };
}

export async function timed(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export const whole = (value: number) => Math.round(value).toLocaleString("en");
export const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;
export const times = (ratio: number) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

export function atMost(limit: number, ratio: number): Figure["target"] {
  return { text: `${times(ratio)}, against at most ${limit}×`, isMet: ratio <= limit };
}

export function atLeast(limit: number, ratio: number): Figure["target"] {
  return { text: `${times(ratio)}, against at least ${limit}×`, isMet: ratio >= limit };
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** Works through the items, so many at a time. */
export async function inLanes<Item>(items: Item[], lanes: number, work: (item: Item) => unknown) {
  const waiting = items.values();
  await Promise.all(
    range(lanes).map(async () => {
      for (const item of waiting) await work(item);
    }),
  );
}
