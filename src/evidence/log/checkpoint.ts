import type { KeyObject } from "node:crypto";
import { z } from "zod";
import { invalid, Refused } from "../../domain/refusal.ts";
import type { Instant } from "../../domain/time.ts";
import type { TreeHead } from "./proofs.ts";
import { signed } from "./signing.ts";

const format = "scx-checkpoint/1";

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/, "must be a SHA-256 hash, in hex");
export const instantSchema = z.iso.datetime({ precision: 3 });
export const signatureMembers = { key: z.base64().max(200), signature: z.base64().max(200) };

export const checkpointSchema = z.strictObject({
  format: z.literal(format),
  /** The installation whose journal this is. */
  log: z.string().max(200),
  size: z.int().min(1),
  root: hashSchema,
  at: instantSchema,
  ...signatureMembers,
});

/** A signed statement of all that the journal held at one time. */
export type Checkpoint = z.infer<typeof checkpointSchema>;

export function signCheckpoint(log: string, head: TreeHead, at: Instant, key: KeyObject) {
  return signed({ format, log, size: head.size, root: head.root, at } as const, key);
}

export function parseCheckpoint(bytes: Uint8Array, name: string): Checkpoint {
  try {
    return checkpointSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    const message = `${name} is not a checkpoint as \`scx journal checkpoint\` writes it.`;
    throw new Refused(invalid("not_a_checkpoint", message));
  }
}
