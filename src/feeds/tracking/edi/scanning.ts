import { invalid, Refused } from "../../../domain/refusal.ts";
import { trackingLimits } from "../limits.ts";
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

/** Only these may lack their terminator, since they say nothing of a shipment. */
const trailer = /^(IEA|GE|SE|UNZ|UNE|UNT)/;

/** Half a segment could pass for a whole one, with an earlier date or another shipment's number. */
export function isUsable(segment: string, isTerminated: boolean, warn: Warn): boolean {
  if (segment.length > trackingLimits.segmentLengthMax) {
    const limit = trackingLimits.segmentLengthMax.toLocaleString("en");
    throw malformedEdi(`the segment ${quoted(segment)} does not end within ${limit} characters`);
  }
  if (!isTerminated && !trailer.test(segment)) {
    warn(`The file ends in the middle of ${quoted(segment)}, which was left out.`);
    return false;
  }
  return true;
}

export function malformedEdi(fault: string): Refused {
  return new Refused(invalid("malformed_edi", `The EDI message cannot be read: ${fault}.`));
}
