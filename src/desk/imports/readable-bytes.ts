import { declaredBytes } from "../../feeds/zip.ts";

/** How much there is to read in a file: its size or, for a workbook, what it unzips to. */
export async function readableBytes(file: Buffer): Promise<number> {
  return Math.max(file.length, await declaredBytes(file));
}
