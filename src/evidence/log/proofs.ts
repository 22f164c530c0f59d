import { type Hash, levelWithin, nodeHash, type Span } from "./tree.ts";

// A proof is the hashes of some spans, and which spans follows from the sizes alone. So making one
// and checking one walk the same path.

export interface TreeHead {
  size: number;
  root: Hash;
}

function halves({ start, end }: Span): [Span, Span] {
  const middle = start + 2 ** levelWithin(end - start - 1);
  return [
    { start, end: middle },
    { start: middle, end },
  ];
}

/** The siblings on the way from a leaf up to the root. */
export function inclusionPath(index: number, size: number): Span[] {
  const path: Span[] = [];
  for (let span = { start: 0, end: size }; span.end - span.start > 1; ) {
    const [left, right] = halves(span);
    path.unshift(index < left.end ? right : left);
    span = index < left.end ? left : right;
  }
  return path;
}

export function isIncluded(leaf: Hash, index: number, proof: Hash[], head: TreeHead): boolean {
  if (index >= head.size) return false;
  const path = inclusionPath(index, head.size);
  if (proof.length !== path.length) return false;

  const root = proof.reduce(
    (below, sibling, step) =>
      endsBy(path[step], index) ? nodeHash(sibling, below) : nodeHash(below, sibling),
    leaf,
  );
  return root === head.root;
}

/** The spans that prove a tree has only grown, as in RFC 9162, section 2.1.4. */
export function consistencyPath(earlierSize: number, size: number): Span[] {
  if (earlierSize === 0) return [];
  const path: Span[] = [];
  let span = { start: 0, end: size };
  while (span.end > earlierSize) {
    const [left, right] = halves(span);
    path.unshift(earlierSize <= left.end ? right : left);
    span = earlierSize <= left.end ? left : right;
  }
  return span.start === 0 ? path : [span, ...path];
}

/** Whether the later tree is the earlier one with leaves added, and nothing else changed. */
export function isConsistent(earlier: TreeHead, later: TreeHead, proof: Hash[]): boolean {
  if (earlier.size > later.size) return false;
  const path = consistencyPath(earlier.size, later.size);
  if (proof.length !== path.length) return false;
  if (earlier.size === 0) return true;

  const startsInProof = path[0]?.end === earlier.size;
  let earlierRoot = (startsInProof && proof[0]) || earlier.root;
  let laterRoot = earlierRoot;
  for (const [step, sibling] of proof.entries()) {
    if (step === 0 && startsInProof) continue;
    const isOld = endsBy(path[step], earlier.size);
    if (isOld) earlierRoot = nodeHash(sibling, earlierRoot);
    laterRoot = isOld ? nodeHash(sibling, laterRoot) : nodeHash(laterRoot, sibling);
  }
  return earlierRoot === earlier.root && laterRoot === later.root;
}

function endsBy(span: Span | undefined, index: number): boolean {
  return span !== undefined && span.end <= index;
}
