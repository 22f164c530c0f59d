import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { invalid, Refused } from "../domain/refusal.ts";
import { fileLimits, unzipsTooLarge } from "./limits.ts";

export type ZipEntries = Map<string, Buffer>;

const entriesMax = 5000;

/** The entries whose names are wanted. yauzl stops any that outgrows the size it declared. */
export async function unzip(bytes: Buffer, wanted: RegExp): Promise<ZipEntries> {
  const entries: ZipEntries = new Map();
  let unzippedBytes = 0;
  try {
    const zip = await yauzl.fromBufferPromise(bytes);
    if (zip.entryCount > entriesMax) throw new Error(`it holds over ${entriesMax} files`);

    for await (const entry of zip.eachEntry()) {
      if (!wanted.test(entry.fileName)) continue;
      if (entry.isEncrypted()) throw passwordProtected();
      unzippedBytes += entry.uncompressedSize;
      if (unzippedBytes > fileLimits.unzippedBytesMax) throw unzipsTooLarge();

      const content = await buffer(await zip.openReadStreamPromise(entry));
      if (crc32(content) !== entry.crc32) throw new Error("a checksum does not match");
      entries.set(entry.fileName, content);
    }
  } catch (error) {
    throw error instanceof Refused ? error : damaged(error);
  }
  return entries;
}

/** What a zip says that it holds, with nothing unzipped. 0 for whatever `unzip` would not open. */
export async function declaredBytes(bytes: Buffer): Promise<number> {
  try {
    const zip = await yauzl.fromBufferPromise(bytes);
    if (zip.entryCount > entriesMax) return 0;
    let total = 0;
    for await (const entry of zip.eachEntry()) total += entry.uncompressedSize;
    return total;
  } catch {
    return 0;
  }
}

export function passwordProtected(): Refused {
  const message = "The file is password-protected. Save a copy with no password.";
  return new Refused(invalid("password_protected", message));
}

export function damaged(cause: unknown): Refused {
  const detail = cause instanceof Error ? cause.message : String(cause);
  const message = `The workbook is damaged or cut short (${detail}). Save or download it again.`;
  return new Refused(invalid("file_damaged", message));
}
