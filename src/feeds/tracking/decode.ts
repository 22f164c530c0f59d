import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { unwrapped } from "./edi/scanning.ts";
import type { Warn } from "./warnings.ts";

/** The character sets that a UNB can declare, other than UTF-8 and parts of ASCII. */
const declaredSets = new Map([
  ["UNOC", "iso-8859-1"],
  ["UNOD", "iso-8859-2"],
  ["UNOE", "iso-8859-5"],
  ["UNOF", "iso-8859-7"],
  ["UNOG", "iso-8859-3"],
  ["UNOH", "iso-8859-4"],
  ["UNOI", "iso-8859-6"],
  ["UNOJ", "iso-8859-8"],
  ["UNOK", "iso-8859-9"],
]);

const openingBytes = 1024;

/** Enough of the text to tell its syntax by, with what precedes it and any wrapping removed. */
export function openingOf(bytes: Buffer): string {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
  return unwrapped(decoder.decode(bytes.subarray(0, openingBytes))).replace(/^[\s\p{Cc}]+/u, "");
}

/**
 * A byte-order mark decides, then the user, then the UNB, and otherwise it is UTF-8. A bad byte
 * in a street name must not cost a file its statuses, so it is marked, with a warning.
 */
export function decodeMessage(bytes: Buffer, chosen: string | undefined, warn: Warn): string {
  const level = /^(?:UNA.{5,8})?UNB.(UNO[A-Z])/.exec(openingOf(bytes))?.[1] ?? "";
  const declared = declaredSets.get(level);
  const known = getBOMEncoding(bytes) ?? chosen;
  const encoding = known ?? declared ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);

  if (text.includes("\uFFFD")) {
    warn(
      `Some bytes are not valid ${encoding.toUpperCase()}, and read as "\uFFFD". Give the file's encoding.`,
    );
  } else if (!known && declared && !isAscii(bytes) && isUtf8(bytes)) {
    warn(
      `The file declares ${level} but looks like UTF-8. If names are garbled, give its encoding.`,
    );
  }
  return text;
}
