import { conflict, Refused } from "../../domain/refusal.ts";
import type { Checkpoint } from "../../evidence/log/checkpoint.ts";
import type { Notary } from "../../evidence/log/notary.ts";
import { consistencyPath, isConsistent, type TreeHead } from "../../evidence/log/proofs.ts";
import { hashOfSpan, type Span, type SubtreeHashes, subtreesOf } from "../../evidence/log/tree.ts";
import type { Database } from "../../store/database.ts";
import { hashesAt, logAround } from "../../store/evidence/leaves.ts";
import type { Services } from "../services.ts";

// The Merkle log as the database has it. Each question reads a few dozen rows, at any size.

export function notaryOf({ notary }: Pick<Services, "notary">): Notary {
  if (notary) return notary;
  throw new Refused(conflict("no_signing_key", "This workspace has no key to sign evidence with."));
}

export function journalDamaged(): Refused {
  const message = "The journal's log is damaged. `scx journal verify` says where.";
  return new Refused(conflict("journal_damaged", message));
}

/** Every stored hash that these spans are made of. Null if one is missing. */
export async function readHashes(db: Database, spans: Span[]): Promise<SubtreeHashes | null> {
  const subtrees = spans.flatMap(subtreesOf);
  const stored = await hashesAt(
    db,
    subtrees.map(({ last }) => last),
  );
  const hashOf: SubtreeHashes = ({ level, last }) => stored.get(last)?.[level] ?? "";
  return subtrees.every(hashOf) ? hashOf : null;
}

export type Divergence = "behind" | "rewritten";

/** The log's head if the log has only grown since the checkpoint, or else how it diverged. */
export async function headSince(db: Database, earlier: Checkpoint): Promise<TreeHead | Divergence> {
  const { size, hasEntry } = await logAround(db, earlier.size - 1);
  if (!hasEntry) return "behind";

  const whole = { start: 0, end: size };
  const path = consistencyPath(earlier.size, size);
  const hashOf = await readHashes(db, [whole, ...path]);
  if (!hashOf) return "rewritten";

  const head = { size, root: hashOfSpan(whole, hashOf) };
  const proof = path.map((span) => hashOfSpan(span, hashOf));
  return isConsistent(earlier, head, proof) ? head : "rewritten";
}
