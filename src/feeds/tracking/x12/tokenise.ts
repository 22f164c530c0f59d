import {
  isUsable,
  lineBreakIn,
  malformedEdi,
  partsMax,
  type Segment,
  skipGap,
  unwrapped,
} from "../edi/segment.ts";
import { refuseTooMany } from "../limits.ts";
import type { Warn } from "../warnings.ts";

interface Delimiters {
  element: string;
  segment: string;
}

/** An ISA is 106 characters. This leaves room for wrapping, and for the segment after it. */
const headerLengthMax = 400;

/** Splits X12 into segments. Each interchange of a file sets its own delimiters. */
export function tokeniseX12(text: string, warn: Warn): Segment[] {
  const segments: Segment[] = [];
  let at = skipGap(text, 0);
  let delimiters = interchangeDelimiters(text, at) ?? fragmentDelimiters(text, at);

  while (at < text.length) {
    if (text[at] === "I") delimiters = interchangeDelimiters(text, at) ?? delimiters;
    const found = text.indexOf(delimiters.segment, at);
    const end = found === -1 ? text.length : found;
    const segment = unwrapped(text.slice(at, end));
    if (segment !== "" && isUsable(segment, found !== -1, warn)) {
      segments.push(segment.split(delimiters.element, partsMax));
    }
    refuseTooMany("segments", segments.length);
    at = skipGap(text, end + 1);
  }
  return segments;
}

/**
 * Reads the delimiters of an ISA that starts here, if any. Senders drop its padding, so positions
 * vary.
 */
function interchangeDelimiters(text: string, at: number): Delimiters | null {
  const element = /^ISA([^A-Za-z0-9 ])/.exec(unwrapped(text.slice(at, at + 8)))?.[1];
  if (!element) return null;

  // From the control number on, nothing is free text, so the next two letters are the next tag.
  const tail = text
    .slice(at, at + headerLengthMax)
    .split(element)
    .slice(13)
    .join(element);
  const [, gap, next = ""] = /([^A-Za-z0-9]+)([A-Z][\r\n]*[A-Z][^\r\n]*)/.exec(tail) ?? [];
  const ending = gap?.slice(gap.lastIndexOf(element) + 1) ?? "";
  const [first, second] = ending.replace(/[ \r\n]/g, "");

  // A lone mark before a line break is the component separator, unless it ends the next line too.
  const endsAtLineBreak = /[\r\n]/.test(ending) && !(first && next.trimEnd().endsWith(first));
  const segment = second ?? (endsAtLineBreak ? lineBreakIn(ending) : first);
  if (!segment) throw malformedEdi("its ISA is cut short, or has no segment terminator");
  return { element, segment };
}

/** A set that was saved without its ISA shows its delimiters in its first segment. */
function fragmentDelimiters(text: string, at: number): Delimiters {
  const opening = text.slice(at, at + headerLengthMax);
  const [, element, ending] = /^(?:GS|ST)(\W)(?:[\w .-]|\1)*(\r\n|\W)/.exec(opening) ?? [];
  if (!element || !ending || ending === element) throw malformedEdi("it does not start with ISA");
  return { element, segment: ending === "\r\n" ? "\n" : ending };
}
