import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { type Zippable, zipSync } from "fflate";
import yauzl from "yauzl";
import { sum } from "../../domain/lists.ts";
import { invalid, type Refusal, Refused, refuseIf, tooLarge } from "../../domain/refusal.ts";
import { type BundleFiles, bundleLimits, fileNames } from "./format.ts";

/** A bundle is made under the same limits as it is read, so that every bundle can be verified. */
export function zipBundle(files: BundleFiles): Buffer {
  refuseIf(sizeRefusal(sum([...files.values()].map((bytes) => bytes.length)), "bytesMax"));
  // Attachments are mostly compressed already, and deflating them again would hold up the server.
  const entries: Zippable = {};
  for (const [name, bytes] of files) {
    entries[name] = name.startsWith(`${fileNames.attachments}/`) ? [bytes, { level: 0 }] : bytes;
  }
  const zipped = Buffer.from(zipSync(entries));
  refuseIf(sizeRefusal(zipped.length, "zippedBytesMax"));
  return zipped;
}

export function sizeRefusal(bytes: number, limit: "bytesMax" | "zippedBytesMax"): Refusal | null {
  if (bytes <= bundleLimits[limit]) return null;
  const state = limit === "bytesMax" ? "unzipped" : "zipped";
  const message = `This is over ${bundleLimits[limit] / 1e6} MB ${state}, the limit for a bundle.`;
  return tooLarge("bundle_too_large", message);
}

/** What a file manager leaves behind in a folder that it has shown or zipped. */
export function isLitter(name: string): boolean {
  return /^__MACOSX\/|(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/.test(name);
}

/** Sizes are checked before anything is inflated, and yauzl stops a file that outgrows its own. */
export async function unzipBundle(zipped: Buffer): Promise<BundleFiles> {
  refuseIf(sizeRefusal(zipped.length, "zippedBytesMax"));
  try {
    const zip = await yauzl.fromBufferPromise(zipped);
    if (zip.entryCount > bundleLimits.filesMax) {
      const message = `This holds over ${bundleLimits.filesMax} files, the limit for a bundle.`;
      throw new Refused(tooLarge("bundle_too_large", message));
    }

    const files: BundleFiles = new Map();
    let bytes = 0;
    for await (const entry of zip.eachEntry()) {
      const name = entry.fileName;
      if (name.endsWith("/") || isLitter(name)) continue;
      // Another program might show the reader one of the two, while the other was checked here.
      if (files.has(name)) throw new Error("two files have the same name");
      if (entry.isEncrypted()) throw new Error("it is password-protected");
      bytes += entry.uncompressedSize;
      refuseIf(sizeRefusal(bytes, "bytesMax"));

      const content = await buffer(await zip.openReadStreamPromise(entry));
      if (crc32(content) !== entry.crc32) throw new Error("a checksum does not match");
      files.set(name, content);
    }
    return withoutFolder(files);
  } catch (error) {
    if (error instanceof Refused) throw error;
    const cause = (error as Error).message.replace(/\.? Either not a zip.*/, "");
    const message = `This is not a zip, or it is damaged or cut short (${cause}). Get the bundle again.`;
    throw new Refused(invalid("bundle_damaged", message));
  }
}

/** A bundle that was unzipped and zipped again has its files in a folder. */
function withoutFolder(files: BundleFiles): BundleFiles {
  const names = [...files.keys()];
  const manifest = names.find((name) => name.endsWith(`/${fileNames.manifest}`));
  const folder = manifest?.slice(0, -fileNames.manifest.length);
  if (!folder || !names.every((name) => name.startsWith(folder))) return files;
  return new Map([...files].map(([name, bytes]) => [name.slice(folder.length), bytes]));
}
