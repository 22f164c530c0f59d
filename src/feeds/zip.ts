import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { invalid, Refused } from "../domain/refusal.ts";
import { fileLimits, unzipsTooLarge } from "./limits.ts";

const entriesMax = 5000;

/** Yields one entry at a time. yauzl stops any entry that outgrows the size that it declared. */
export async function* unzip(bytes: Buffer): AsyncGenerator<{ name: string; content: Buffer }> {
  if ((await declaredBytes(bytes)) > fileLimits.unzippedBytesMax) throw unzipsTooLarge();
  try {
    for (const { zip, entry } of await directoryOf(bytes)) {
      if (entry.isEncrypted()) throw passwordProtected();
      const content = await buffer(await zip.openReadStreamPromise(entry));
      if (crc32(content) !== entry.crc32) throw new Error("a checksum does not match");
      yield { name: entry.fileName, content };
    }
  } catch (error) {
    throw damaged(error);
  }
}

/** The size that a zip declares for its content, or 0 for a file that `unzip` would not open. */
export async function declaredBytes(bytes: Buffer): Promise<number> {
  const directory = await directoryOf(bytes).catch(() => []);
  return directory.reduce((total, { entry }) => total + entry.uncompressedSize, 0);
}

async function directoryOf(bytes: Buffer) {
  const zip = await yauzl.fromBufferPromise(bytes);
  if (zip.entryCount > entriesMax) throw new Error(`it holds over ${entriesMax} files`);
  const directory = [];
  for await (const entry of zip.eachEntry()) directory.push({ zip, entry });
  return directory;
}

function passwordProtected(): Refused {
  const message = "The file is password-protected. Save a copy with no password.";
  return new Refused(invalid("password_protected", message));
}

/** Turns a library's error into a refusal. An error that is a refusal already stays as it is. */
export function damaged(cause: unknown): Refused {
  if (cause instanceof Refused) return cause;
  const detail = cause instanceof Error ? cause.message : String(cause);
  const message = `The workbook is damaged or cut short (${detail}). Save or download it again.`;
  return new Refused(invalid("file_damaged", message));
}
