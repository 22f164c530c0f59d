import type { SaltedEntry } from "../../domain/journal.ts";
import { entryHash, Frontier, type Hash } from "../log/tree.ts";
import type { Find } from "./findings.ts";
import { nameOf } from "./integrity.ts";

export interface StoredLeaf {
  index: number;
  hashes: Hash[];
  entry: SaltedEntry | null;
}

/** Builds the whole tree again, a leaf at a time, holding only its right edge. */
export class LogWalk {
  readonly #find: Find;
  readonly #roots: Map<number, Hash | null>;
  /** Null once a leaf is missing, since no later hash can then be worked out. */
  #frontier: Frontier | null = new Frontier();
  #next = 0;

  constructor(sizesOfInterest: number[], find: Find) {
    this.#roots = new Map(sizesOfInterest.map((size) => [size, null]));
    this.#find = find;
  }

  /** The index of the leaf that it expects. */
  get next(): number {
    return this.#next;
  }

  rootAt(size: number): Hash | null {
    return this.#roots.get(size) ?? null;
  }

  visit({ index, hashes, entry }: StoredLeaf): void {
    if (index !== this.#next) {
      this.#find("leaf_missing", `The log lacks leaves ${this.#next} to ${index - 1}.`);
      this.#frontier = null;
    }
    this.#next = index + 1;

    const [sealed = ""] = hashes;
    if (!entry) {
      this.#find("entry_missing", `The entry that was sealed as leaf ${index} is gone.`);
    } else if (entryHash(entry) !== sealed) {
      this.#find("entry_altered", `${nameOf(entry)} is not what was sealed as leaf ${index}.`);
    }

    // The tree goes on from the sealed hash, so that one altered entry is one finding.
    if (!this.#frontier) return;
    if (this.#frontier.add(sealed).join() !== hashes.join()) {
      this.#find(
        "tree_altered",
        `The hashes stored at leaf ${index} do not follow from the leaves.`,
      );
    }
    if (this.#roots.has(this.#next)) this.#roots.set(this.#next, this.#frontier.root);
  }
}
