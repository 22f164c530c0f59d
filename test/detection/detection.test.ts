import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { filesWithout } from "../simulation/guards.ts";
import { playBatch } from "./batch.ts";
import { faults } from "./faults.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

test("late goods have one case and others have none, whether a seed plays alone or in a batch", async () => {
  const seeds = Array.from({ length: 20 }, (_, index) => index + 1);
  const { histories, counts, journalFindings } = await playBatch(seeds);
  for (const { breach, trace } of histories) expect(breach, trace.join("\n")).toBeNull();
  expect(journalFindings).toEqual([]);
  expect(counts.late).toBeGreaterThan(counts.checks / 4);
  expect(counts.inDoubt).toBeLessThan(counts.checks / 10);

  expect((await playBatch([7])).histories).toEqual([histories[6]]);
});

test("late goods stay in a case after an undo, an echo of a replay or a look-alike line", async () => {
  const { histories } = await playBatch([7063, 8777, 8809]);
  for (const { breach, trace } of histories) expect(breach, trace.join("\n")).toBeNull();
});

test.each(faults)("the patches that put back fault $name still apply", async (fault) => {
  expect((await filesWithout(fault, root)).size).toBeGreaterThan(0);
});
