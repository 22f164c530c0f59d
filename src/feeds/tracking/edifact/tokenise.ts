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
  component: string;
  element: string;
  /** This character makes the next one plain text. It is null where the sender uses none. */
  release: string | null;
  segment: string;
}

const usual: Delimiters = { component: ":", element: "+", release: "?", segment: "'" };
/** The defaults of syntax level B, which are control characters. */
const levelB: Delimiters = { component: "\x1F", element: "\x1D", release: null, segment: "\x1C" };

/** No UNB is longer than this. */
const headerLengthMax = 400;

/** Splits EDIFACT into segments, with escapes undone. Each UNA of a file sets new delimiters. */
export function tokeniseEdifact(text: string, warn: Warn): Segment[] {
  const segments: Segment[] = [];
  let at = skipGap(text, 0);
  let delimiters = defaultDelimiters(text.slice(at, at + headerLengthMax));

  while (at < text.length) {
    const advice = text[at] === "U" ? serviceAdvice(text, at) : null;
    if (advice) {
      delimiters = advice.delimiters;
      at = skipGap(text, advice.end);
      continue;
    }
    if (text.startsWith("UNB+", at) && delimiters.element !== "+") delimiters = usual;

    const found = indexOfUnreleased(text, delimiters.segment, at, delimiters.release);
    const end = found === -1 ? text.length : found;
    const segment = unwrapped(text.slice(at, end));
    if (segment !== "" && isUsable(segment, found !== -1, warn)) {
      segments.push(elementsOf(segment, delimiters));
    }
    refuseTooMany("segments", segments.length);
    at = skipGap(text, end + 1);
  }
  return segments;
}

function defaultDelimiters(opening: string): Delimiters {
  if (opening[3] === levelB.element) return levelB;
  const hasOnlyLines = !opening.includes(usual.segment) && /[\r\n]/.test(opening);
  return hasOnlyLines ? { ...usual, segment: lineBreakIn(opening) } : usual;
}

/** "UNA" and six characters. The sixth is never padding, and a line break only before a tag. */
const advicePattern =
  /U[\r\n]*N[\r\n]*A((?:[\r\n]*[^\r\n]){5})(?:[\r\n]*([^\r\nU ])| *([\r\n]+))?/y;

function serviceAdvice(text: string, at: number) {
  advicePattern.lastIndex = at;
  const [whole, marks = "", terminator, lineBreak = ""] = advicePattern.exec(text) ?? [];
  if (!whole) return null;

  const [component = "", element = "", , release = "", reserved = ""] = unwrapped(marks).split("");
  // Editors and mail strip the reserved space, which moves the terminator up by one.
  const isShort = !terminator && reserved === usual.segment;
  const segment = terminator ?? (isShort ? reserved : lineBreakIn(lineBreak));
  const chosen = [component, element, release, segment];
  if (new Set(chosen).size < chosen.length || /[A-Z0-9]/.test(chosen.join(""))) {
    throw malformedEdi("its UNA does not give four different delimiters");
  }
  const delimiters = { component, element, release: release === " " ? null : release, segment };
  return { delimiters, end: at + whole.length };
}

/** A delimiter is released by an odd number of release characters, even across a wrapped line. */
function indexOfUnreleased(text: string, mark: string, from: number, release: string | null) {
  const isWrap = (character?: string) =>
    character !== mark && (character === "\n" || character === "\r");
  let found = text.indexOf(mark, from);
  while (found !== -1) {
    let releases = 0;
    for (let at = found - 1; at >= from && (text[at] === release || isWrap(text[at])); at -= 1) {
      if (text[at] === release) releases += 1;
    }
    if (releases % 2 === 0) break;
    found = text.indexOf(mark, found + 1);
  }
  return found;
}

function elementsOf(segment: string, { element, component, release }: Delimiters): Segment {
  if (release === null || !segment.includes(release)) {
    const split = (each: string) =>
      each.includes(component) ? each.split(component, partsMax) : each;
    return segment.split(element, partsMax).map(split);
  }
  return splitUnreleased(segment, element, release).map((each) =>
    splitUnreleased(each, component, release).map((part) => unescaped(part, release)),
  );
}

function splitUnreleased(text: string, mark: string, release: string): string[] {
  const parts: string[] = [];
  for (let at = 0; at <= text.length && parts.length < partsMax; ) {
    const found = indexOfUnreleased(text, mark, at, release);
    const end = found === -1 ? text.length : found;
    parts.push(text.slice(at, end));
    at = end + 1;
  }
  return parts;
}

/** Senders also release characters that need none. */
function unescaped(text: string, release: string): string {
  let plain = "";
  let at = 0;
  for (let found = text.indexOf(release); found !== -1; found = text.indexOf(release, found + 2)) {
    plain += text.slice(at, found);
    at = found + 1;
  }
  return plain + text.slice(at);
}
