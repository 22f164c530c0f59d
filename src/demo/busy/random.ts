import { createHash } from "node:crypto";

export type Dice = ReturnType<typeof seededRandom>;

/** The same seed gives the same numbers, on any machine. */
export function seededRandom(seed: string) {
  let throws = 0;

  /** The range includes both `low` and `high`. */
  function between(low: number, high: number): number {
    throws += 1;
    const drawn = createHash("sha256").update(`${seed} ${throws}`).digest().readUInt32BE();
    return low + (drawn % (high - low + 1));
  }

  return {
    between,
    percent: (chance: number) => between(1, 100) <= chance,
    pick: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)] as Item,
  };
}
