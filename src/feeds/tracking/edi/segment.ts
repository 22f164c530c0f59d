import { invalid, Refused } from "../../../domain/refusal.ts";
import { trackingLimits } from "../limits.ts";
import { quoted, type Warn } from "../warnings.ts";

/** A tag, then its elements, so that `segment[3]` is the standard's element 03. */
export type Segment = readonly (string | readonly string[])[];

/** No segment of a status message defines more elements or components than this. */
export const partsMax = 100;

/** Gives a value without its padding, or "" where the segment leaves it out. */
export function valueAt(segment: Segment | undefined, element: number, component = 0): string {
  const value = segment?.[element] ?? "";
  if (typeof value === "string") return component === 0 ? value.trim() : "";
  return value[component]?.trim() ?? "";
}

export function tagOf(segment: Segment | undefined): string {
  return valueAt(segment, 0);
}

export function tagged(segments: Segment[], ...tags: string[]): Segment[] {
  return segments.filter((segment) => tags.includes(tagOf(segment)));
}

export function firstTagged(segments: Segment[], tag: string): Segment | undefined {
  return segments.find((segment) => tagOf(segment) === tag);
}

/** Splits segments into loops that start with one of these tags. `head` comes before the first. */
export function loopsOf(segments: Segment[], ...tags: string[]) {
  const head: Segment[] = [];
  const loops: Segment[][] = [];
  for (const segment of segments) {
    if (tags.includes(tagOf(segment))) loops.push([]);
    (loops.at(-1) ?? head).push(segment);
  }
  return { head, loops };
}

const space = 0x20;
const byteOrderMark = 0xfeff;

/**
 * Skips what lies between segments: line breaks, padding, and the byte-order marks of joined
 * files.
 */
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

/** Only a trailer may lack its terminator, since it says nothing of a shipment. */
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
