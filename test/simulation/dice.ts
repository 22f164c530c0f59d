import assert from "node:assert/strict";
import { createHash } from "node:crypto";

/** Every choice in a history comes from here, so its seed is all that a replay needs. */
export class Dice {
  readonly #seed: number;
  #throws = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** From 0 up to, and not including, 1. */
  #fraction(): number {
    this.#throws += 1;
    const hash = createHash("sha256").update(`${this.#seed}:${this.#throws}`).digest();
    return hash.readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.#fraction() < probability;
  }

  /** A whole number, both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.#fraction() * (most - least + 1));
  }

  /** As likely to be seconds as minutes, because races hide at every scale. */
  duration(leastMs: number, mostMs: number): number {
    return Math.round(leastMs * (mostMs / leastMs) ** this.#fraction());
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.between(0, items.length - 1)];
    assert(item !== undefined, "There is nothing to pick from.");
    return item;
  }
}
