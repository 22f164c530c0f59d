import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { declarations } from "./declarations.ts";
import { filesWithout, guards } from "./guards.ts";
import { playHistory } from "./history.ts";
import { Tally } from "./report.ts";
import { openStage } from "./stage.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const stage = await openStage();
afterAll(stage.close);

const historiesEach = 4;

// Seeds take the connectors in turn.
test.each(declarations.map(([name], index) => [name, index]))(
  "every promise holds with this connector: %s",
  async (name, index) => {
    for (let round = 1; round <= historiesEach; round += 1) {
      const { breaches, trace, reached } = await playHistory(
        stage,
        round * declarations.length + index,
      );
      expect(breaches, trace.join("\n")).toEqual([]);
      expect(reached.get(`connector: ${name}`)).toBe(1);
    }
  },
);

test("a seed replays its history line for line, whatever was played in between", async () => {
  const first = await playHistory(stage, 7);
  const other = await playHistory(stage, 8);
  const again = await playHistory(stage, 7);

  expect(first.trace.join("\n")).toContain("FAULT");
  expect(again.trace).toEqual(first.trace);
  expect(other.trace).not.toEqual(first.trace);
});

test("a run names what it never reached", async () => {
  const tally = new Tally();
  tally.add(await playHistory(stage, declarations.length));
  expect(tally.neverReached()).toContain("connector: manual");
  expect(tally.neverReached()).not.toContain(`connector: ${declarations[0][0]}`);
});

test.each(guards)("the patches that take out $name still apply", async (guard) => {
  expect((await filesWithout(guard, root)).size).toBeGreaterThan(0);
});

test("a patch that no longer applies is an error, and never a guard that passed", async () => {
  const patches = [{ file: "src/desk/commit.ts", find: "no such line", put: "" }];
  const stale = filesWithout({ name: "a guard", patches, breach: "" }, root);
  await expect(stale).rejects.toThrow("The patch that removes a guard no longer applies.");
});
