import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { canonicalJson } from "../../domain/canonical.ts";
import type { SaltedEntry } from "../../domain/journal.ts";
import { sealedForm } from "./sealed-form.ts";

// The Merkle tree of RFC 9162, section 2.1. Sizes may pass 2^31, so nothing here shifts bits.

/** SHA-256, in hex. */
export type Hash = string;

/** The leaves from `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** A full subtree of 2^level leaves. Its hash is known, and stored, once leaf `last` is added. */
export interface Subtree {
  level: number;
  last: number;
}

export type SubtreeHashes = (subtree: Subtree) => Hash;

const emptyRoot = createHash("sha256").digest("hex");

export function leafHash(content: string | Uint8Array): Hash {
  return createHash("sha256").update("\x00").update(content).digest("hex");
}

/** An entry with no salt is hashed as it is: one of the oldest, or one in its sealed form already. */
export function entryHash(entry: SaltedEntry): Hash {
  return leafHash(canonicalJson(entry.salt ? sealedForm(entry, entry.salt).entry : entry));
}

export function nodeHash(left: Hash, right: Hash): Hash {
  return createHash("sha256").update(`01${left}${right}`, "hex").digest("hex");
}

/** The level of the largest full subtree that so many leaves can fill. */
export function levelWithin(leaves: number): number {
  return leaves.toString(2).length - 1;
}

/** The full subtrees that make up a span of the tree, largest first. */
export function subtreesOf({ start, end }: Span): Subtree[] {
  if (start === end) return [];
  const level = levelWithin(end - start);
  const next = start + 2 ** level;
  return [{ level, last: next - 1 }, ...subtreesOf({ start: next, end })];
}

export function hashOfSpan(span: Span, hashOf: SubtreeHashes): Hash {
  return joined(subtreesOf(span).map(hashOf));
}

function joined(hashes: Hash[]): Hash {
  if (hashes.length === 0) return emptyRoot;
  return hashes.reduceRight((right, left) => nodeHash(left, right));
}

/** A tree's right edge, which is all that adding to it needs: one hash for each bit of its size. */
export class Frontier {
  #size: number;
  readonly #edge: Hash[];

  constructor(size = 0, edge: Hash[] = []) {
    this.#size = size;
    this.#edge = [...edge];
  }

  get size(): number {
    return this.#size;
  }

  get root(): Hash {
    return joined(this.#edge);
  }

  /** Returns the hashes of the subtrees that this leaf completes, by level: its own comes first. */
  add(leaf: Hash): Hash[] {
    const completed = [leaf];
    let top = leaf;
    for (let count = this.#size; count % 2 === 1; count = (count - 1) / 2) {
      const left = this.#edge.pop();
      assert(left, "The edge is too short for the tree's size");
      top = nodeHash(left, top);
      completed.push(top);
    }
    this.#edge.push(top);
    this.#size += 1;
    return completed;
  }
}
