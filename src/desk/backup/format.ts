import { createHash, type KeyObject } from "node:crypto";
import { z } from "zod";
import { instantSchema } from "../../evidence/log/checkpoint.ts";
import { notaryBackupSchema } from "../../evidence/log/notary-backup.ts";
import type { Rows } from "../../store/backup/catalog.ts";

// A backup is gzipped lines of JSON: a header, batches of rows, and an ending. Tables may come and
// go within one format, since the header names the migrations that made them.

export const backupFormat = "scx-backup/2";
/** The first format differs in holding the private key, and password hashes as they are. */
export const firstBackupFormat = "scx-backup/1";

/** Every format's header has these, so that any release can say which one to run. */
export const anyHeaderSchema = z.object({
  format: z.string().regex(/^scx-backup\/\d+$/),
  release: z.string().regex(/^[\w.+-]{1,50}$/),
});

export const headerSchema = anyHeaderSchema.extend({
  takenAt: instantSchema,
  installationId: z.string(),
  /** A restore looks in this folder, if it still exists, for access that has ended since. */
  dataDir: z.string().optional(),
  notary: notaryBackupSchema,
  layout: z.object({
    migrations: z.array(z.string()),
    tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
    sequences: z.array(
      z.object({ name: z.string(), lastValue: z.string(), isCalled: z.boolean() }),
    ),
  }),
});

export const firstHeaderSchema = headerSchema.extend({
  notary: notaryBackupSchema.omit({ publicKey: true }).extend({ signingKey: z.string() }),
});

export type Header = z.infer<typeof headerSchema> & {
  /** Only a backup in the first format has this. */
  signingKey?: KeyObject;
};

/** A later line is a batch, or the ending, which is the SHA-256 of every line before it. */
export const laterLineSchema = z.union([
  z.object({ table: z.string(), rows: z.array(z.array(z.string().nullable())) }),
  z.object({ sha256: z.string() }),
]);

export async function* linesOf(header: Header, batches: AsyncIterable<Rows>) {
  const hash = createHash("sha256");
  function hashed(content: object): Buffer {
    const line = Buffer.from(`${JSON.stringify(content)}\n`);
    hash.update(line);
    return line;
  }

  yield hashed(header);
  for await (const batch of batches) yield hashed(batch);
  yield Buffer.from(`${JSON.stringify({ sha256: hash.digest("hex") })}\n`);
}
