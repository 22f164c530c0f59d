import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  consistencyPath,
  inclusionPath,
  isConsistent,
  isIncluded,
} from "../../src/evidence/log/proofs.ts";
import { Frontier, hashOfSpan, leafHash, subtreesOf } from "../../src/evidence/log/tree.ts";

// RFC 9162's definitions, done the slow way and sharing no code with the log.

const sha256 = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();

function splitOf(leaves) {
  let k = 1;
  while (k * 2 < leaves.length) k *= 2;
  return [leaves.slice(0, k), leaves.slice(k)];
}

function naiveRoot(leaves) {
  if (leaves.length === 0) return sha256();
  if (leaves.length === 1) return sha256(Buffer.of(0), leaves[0]);
  return sha256(Buffer.of(1), ...splitOf(leaves).map(naiveRoot));
}

function naiveInclusion(index, leaves) {
  if (leaves.length === 1) return [];
  const [left, right] = splitOf(leaves);
  return index < left.length
    ? [...naiveInclusion(index, left), naiveRoot(right)]
    : [...naiveInclusion(index - left.length, right), naiveRoot(left)];
}

function naiveConsistency(size, leaves, isWhole = true) {
  if (size === leaves.length) return isWhole ? [] : [naiveRoot(leaves)];
  const [left, right] = splitOf(leaves);
  return size <= left.length
    ? [...naiveConsistency(size, left, isWhole), naiveRoot(right)]
    : [...naiveConsistency(size - left.length, right, false), naiveRoot(left)];
}

const hex = (hashes) => hashes.map((hash) => hash.toString("hex"));
const headOf = (leaves) => ({ size: leaves.length, root: naiveRoot(leaves).toString("hex") });

/** The log as the sealer stores it, taken up again from its stored hashes at every leaf. */
function logOf(leaves) {
  const stored = [];
  const hashOf = ({ level, last }) => stored[last][level];
  for (const leaf of leaves) {
    const edge = subtreesOf({ start: 0, end: stored.length }).map(hashOf);
    stored.push(new Frontier(stored.length, edge).add(leafHash(leaf)));
  }
  return (spans) => spans.map((span) => hashOfSpan(span, hashOf));
}

const other = "f".repeat(64);
const settings = { seed: 9162, numRuns: 300 };
const treeAndLeaf = fc
  .integer({ min: 1, max: 140 })
  .chain((size) => fc.tuple(fc.constant(size), fc.nat(size - 1), fc.uint8Array()))
  .map(([size, index, salt]) => ({
    leaves: Array.from({ length: size }, (_, each) => Buffer.concat([salt, Buffer.of(each)])),
    index,
  }));

test("the root is the RFC's at every size, the empty tree included", () => {
  const leaves = Array.from({ length: 130 }, (_, each) => Buffer.from(`leaf ${each}`));
  const frontier = new Frontier();
  for (const [size, leaf] of leaves.entries()) {
    expect(frontier.root).toBe(headOf(leaves.slice(0, size)).root);
    frontier.add(leafHash(leaf));
  }
});

test("an inclusion proof is the naive one, and holds for that leaf in that place alone", () => {
  const property = fc.property(treeAndLeaf, ({ leaves, index }) => {
    const head = headOf(leaves);
    const leaf = leafHash(leaves[index]);
    const proof = logOf(leaves)(inclusionPath(index, head.size));
    expect(proof).toEqual(hex(naiveInclusion(index, leaves)));

    const places = Array.from({ length: head.size + 2 }, (_, each) => each);
    expect(places.filter((place) => isIncluded(leaf, place, proof, head))).toEqual([index]);
    expect(isIncluded(other, index, proof, head)).toBe(false);
    expect(isIncluded(leaf, index, [...proof, other], head)).toBe(false);
    for (const step of proof.keys()) {
      expect(isIncluded(leaf, index, proof.with(step, other), head)).toBe(false);
      expect(isIncluded(leaf, index, proof.toSpliced(step, 1), head)).toBe(false);
    }
  });
  fc.assert(property, settings);
});

test("a consistency proof is the naive one, and holds only where the past is unchanged", () => {
  const property = fc.property(treeAndLeaf, fc.nat(), ({ leaves, index }, pick) => {
    const size = index + 1;
    const [earlier, later] = [headOf(leaves.slice(0, size)), headOf(leaves)];
    const path = consistencyPath(size, later.size);
    const proof = logOf(leaves)(path);
    expect(proof).toEqual(hex(naiveConsistency(size, leaves)));
    expect(isConsistent(earlier, later, proof)).toBe(true);

    const rewritten = leaves.with(pick % size, Buffer.from("rewritten"));
    expect(isConsistent(earlier, headOf(rewritten), logOf(rewritten)(path))).toBe(false);
    expect(isConsistent({ ...earlier, root: other }, later, proof)).toBe(false);
    expect(isConsistent(earlier, { ...later, root: other }, proof)).toBe(false);
    expect(isConsistent(later, earlier, proof)).toBe(size === later.size);
    for (const step of proof.keys()) {
      expect(isConsistent(earlier, later, proof.with(step, other))).toBe(false);
    }
  });
  fc.assert(property, settings);
});

test("a path through a log of more than 2^32 leaves covers every other leaf once", () => {
  const size = 2 ** 40 + 12_345;
  const index = 2 ** 33 + 7;
  const spans = [...inclusionPath(index, size), { start: index, end: index + 1 }];
  const ordered = spans.sort((a, b) => a.start - b.start);
  expect([...ordered.map(({ start }) => start), size]).toEqual([
    0,
    ...ordered.map(({ end }) => end),
  ]);
  expect(spans).toHaveLength(42);
});
