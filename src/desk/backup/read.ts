import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { conflict, invalid, Refused } from "../../domain/refusal.ts";
import { parseSigningKey } from "../../evidence/log/key-file.ts";
import { publicKeyOf } from "../../evidence/log/signing.ts";
import type { Rows } from "../../store/backup/catalog.ts";
import {
  anyHeaderSchema,
  backupFormat,
  firstBackupFormat,
  firstHeaderSchema,
  type Header,
  headerSchema,
  laterLineSchema,
} from "./format.ts";

/** The largest upload, in hex, is less than half of this. */
const lineBytesMax = 256 * 1024 * 1024;
const newline = 0x0a;

export interface BackupFile {
  path: string;
  /** Error messages call the file by this name. */
  name: string;
}

/** Reads the backup to its end, and refuses it unless it is whole. */
export async function checkBackup(file: BackupFile): Promise<Header & { rows: number }> {
  let rows = 0;
  const header = await withBackup(file, async (header, batches) => {
    for await (const batch of batches) rows += batch.rows.length;
    return header;
  });
  return { ...header, rows };
}

/** The batches end only if the file is whole. Otherwise they throw, perhaps after the last one. */
export async function withBackup<Result>(
  file: BackupFile,
  use: (header: Header, batches: AsyncIterable<Rows>) => Promise<Result>,
): Promise<Result> {
  const lines = linesIn(file);
  try {
    const { value: first = Buffer.alloc(0) } = await lines.next();
    return await use(headerIn(first, file), batchesAfter(first, lines, file));
  } finally {
    await lines.return(undefined);
  }
}

function headerIn(line: Buffer, file: BackupFile): Header {
  const json = jsonIn(line);
  const { format, release } = anyHeaderSchema.safeParse(json).data ?? {};
  if (!release) throw notABackup(file);
  if (format === firstBackupFormat) return firstHeaderIn(json, file);
  if (format !== backupFormat) throw tooNew(file, release);

  const header = headerSchema.safeParse(json).data;
  if (!header) throw damaged(file);
  return header;
}

function firstHeaderIn(json: unknown, file: BackupFile): Header {
  const header = firstHeaderSchema.safeParse(json).data;
  if (!header) throw damaged(file);
  const { signingKey: pem, ...holdings } = header.notary;
  const signingKey = parseSigningKey(pem, "The backup's key");
  return { ...header, signingKey, notary: { ...holdings, publicKey: publicKeyOf(signingKey) } };
}

async function* batchesAfter(first: Buffer, lines: AsyncGenerator<Buffer>, file: BackupFile) {
  const hash = createHash("sha256").update(first);
  for await (const line of lines) {
    const content = laterLineSchema.safeParse(jsonIn(line)).data;
    if (!content) break;
    if ("sha256" in content) {
      const isWhole = content.sha256 === hash.digest("hex") && (await lines.next()).done;
      if (isWhole) return;
      break;
    }
    hash.update(line);
    yield content;
  }
  throw damaged(file);
}

function jsonIn(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

/** Yields each line with its newline. `readline` would also break at U+2028, which JSON allows. */
async function* linesIn(file: BackupFile): AsyncGenerator<Buffer, undefined> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  for await (let chunk of unzipped(file)) {
    for (let end = chunk.indexOf(newline) + 1; end > 0; end = chunk.indexOf(newline) + 1) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]);
      [chunk, pieces, bytes] = [chunk.subarray(end), [], 0];
    }
    pieces.push(chunk);
    bytes += chunk.length;
    if (bytes > lineBytesMax) throw damaged(file);
  }
  if (bytes > 0) yield Buffer.concat(pieces);
}

async function* unzipped(file: BackupFile): AsyncGenerator<Buffer> {
  try {
    // Reading the last stream throws whatever the callback would be told.
    yield* pipeline(createReadStream(file.path), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    throw message === "incorrect header check" ? notABackup(file) : damaged(file);
  }
}

function notABackup({ name }: BackupFile): Refused {
  const message = `${name} is not a backup as \`scx backup\` writes it, which is a gzip file.`;
  return new Refused(invalid("not_a_backup", message));
}

function damaged({ name }: BackupFile): Refused {
  return new Refused(invalid("backup_damaged", `${name} is damaged or cut short.`));
}

export function tooNew({ name }: BackupFile, release: string): Refused {
  const message = `${name} was written by a newer release. Run ${release} or later.`;
  return new Refused(conflict("backup_too_new", message));
}
