import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { coalesceRuns, twoAtATime } from "../../src/desk/concurrency.ts";

test("callers share a run, but never one that began before they asked", async () => {
  const runs = [];
  const ask = coalesceRuns(() => new Promise((resolve, reject) => runs.push({ resolve, reject })));
  const first = [ask(), ask()];
  await nextTurn();

  const answered = [];
  const second = [ask(), ask()].map((asked, at) => asked.then(() => answered.push(at)));
  runs[0].reject(new Error("The store is away."));
  for (const asked of first) await expect(asked).rejects.toThrow("away");
  await nextTurn();
  expect([runs.length, answered]).toEqual([2, []]);

  runs[1].resolve();
  await Promise.all(second);
  expect([runs.length, answered]).toEqual([2, [0, 1]]);
});

test("two at a time keeps the order, and a failure leaves nothing running", async () => {
  const seen = [];
  async function* items() {
    yield* [1, 2, 3, 4, 5];
  }
  async function work(item) {
    seen.push(`start ${item}`);
    if (item === 3) throw new Error("Three.");
    await nextTurn();
    seen.push(`end ${item}`);
    return item;
  }

  const results = [];
  async function drain() {
    for await (const result of twoAtATime(items(), work)) results.push(result);
  }
  await expect(drain()).rejects.toThrow("Three.");
  expect(results).toEqual([1, 2]);
  expect(seen).toEqual(["start 1", "start 2", "end 1", "start 3", "end 2", "start 4", "end 4"]);
});
