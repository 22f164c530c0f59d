import { z } from "zod";
import type { ReliedOn } from "../../domain/case/shipment-record.ts";
import type { Assessment } from "../../domain/decision/assessment.ts";
import { attachmentLimits } from "../../domain/decision/attachment.ts";
import {
  checkpointSchema,
  hashSchema,
  instantSchema,
  signatureMembers,
} from "../log/checkpoint.ts";

// A promise: every later release reads what is described here, and renders its packet to the byte.

export const bundleFormat = "scx-bundle/2";
export const readableFormats = ["scx-bundle/1", bundleFormat] as const;

export const fileNames = {
  packet: "recovery-packet.md",
  audit: "audit.json",
  receipt: "receipt.json",
  manifest: "manifest.json",
  attachments: "attachments",
} as const;

/** Attachments have room of their own, and take none from the record. */
const attachmentBytesMax = attachmentLimits.perCaseBytesMax;

export const bundleLimits = {
  zippedBytesMax: 32_000_000 + attachmentBytesMax,
  bytesMax: 128_000_000 + attachmentBytesMax,
  filesMax: 1000,
  attachmentBytesMax,
  attachmentsMax: attachmentLimits.perCaseMax,
};

/** A bundle's files, by name. */
export type BundleFiles = Map<string, Uint8Array>;

/** Only the envelope is fixed. What an entry holds is covered by its hash, whatever its type. */
const entrySchema = z.strictObject({
  v: z.literal([1, 2]),
  stream: z.string(),
  seq: z.int().min(1),
  at: instantSchema,
  actorId: z.string(),
  type: z.string(),
  data: z.custom<object>((data) => typeof data === "object" && data !== null),
  /** Only an entry whose private parts are sealed apart has a nonce. */
  nonce: z.string().optional(),
});

const provenSchema = z.strictObject({
  entry: entrySchema,
  /** The entry's leaf in the log, from 0. */
  index: z.int().min(0),
  /** Null where a proof would give away what is withheld. The entry is then the signer's word. */
  proof: z.array(hashSchema).max(64).nullable(),
  /** The private parts of the entry that are this case's own. */
  disclosed: z.array(z.strictObject({ salt: z.string(), value: z.unknown() })).optional(),
});
export type Proven = z.infer<typeof provenSchema>;

/** How the options stood when the bundle was made, for a case whose last card does not say. */
export interface Outlook {
  reliedOn: ReliedOn;
  policyVersion: number;
  assessment: Assessment;
}

export const auditSchema = z.strictObject({
  format: z.enum(readableFormats),
  caseId: z.string(),
  madeAt: instantSchema,
  checkpoint: checkpointSchema,
  /** The case's whole stream. */
  entries: z.array(provenSchema),
  /** The shipment's facts, up to the last revision that the case names. Format 1 has none. */
  facts: z.array(provenSchema).optional(),
  /** The policy and the roles that it relied on, and any gap in the journal. */
  context: z.array(provenSchema),
  /** The paths of the attachments that the bundle holds. Format 1 has none. */
  attachments: z.array(z.string()).optional(),
  outlook: z.custom<Outlook>((outlook) => typeof outlook === "object").nullable(),
  /** The product's own sentences, carried here so that rewording them changes no old packet. */
  terms: z.strictObject({
    onDenial: z.string(),
    onLostReply: z.string(),
    /** The connectors' guarantees, by the digest of each action. */
    guarantees: z.record(hashSchema, z.array(z.string())),
  }),
});
export type Audit = z.infer<typeof auditSchema>;

export const manifestSchema = z.strictObject({
  format: z.enum(readableFormats),
  /** The versions of the rules that its decisions were made by. */
  rules: z.array(z.string()),
  caseId: z.string(),
  madeAt: instantSchema,
  entries: z.strictObject({ count: z.int().min(1), lastHash: hashSchema }),
  /** Each other file's SHA-256. */
  files: z.record(z.string(), hashSchema),
  ...signatureMembers,
});
export type Manifest = z.infer<typeof manifestSchema>;
