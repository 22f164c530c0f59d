import { invalid, Refused } from "../../../domain/refusal.ts";
import { quoted, type Warn } from "../warnings.ts";

const space = 0x20;
const byteOrderMark = 0xfeff;

/** Past what lies between segments: line breaks, padding, and the marks of files joined up. */
export function skipGap(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= space || text.charCodeAt(at) === byteOrderMark) at += 1;
  return at;
}

/** A mainframe wraps at a fixed width, so a line may break anywhere, even inside a tag. */
export function unwrapped(text: string): string {
  return text.includes("\n") || text.includes("\r") ? text.replace(/[\r\n]/g, "") : text;
}

/** The line break that ends segments, where nothing else does. */
export function lineBreakIn(text: string): string {
  return text.includes("\n") ? "\n" : "\r";
}

/** Half a segment could pass for a whole one, with an earlier date or another shipment's number. */
export function isWholeAtEnd(rest: string, trailers: string[], warn: Warn): boolean {
  if (trailers.some((tag) => rest.startsWith(tag))) return true;
  warn(`The file ends in the middle of ${quoted(rest)}, which was left out.`);
  return false;
}

export function malformedEdi(fault: string): Refused {
  return new Refused(invalid("malformed_edi", `The EDI message cannot be read: ${fault}.`));
}
