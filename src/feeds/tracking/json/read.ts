import { invalid, Refused } from "../../../domain/refusal.ts";
import type { TrackingFormat } from "../../../domain/tracking/event.ts";
import { aftership } from "../aftership/read.ts";
import type { Collector } from "../collector.ts";
import { dcsa } from "../dcsa/read.ts";
import { easypost } from "../easypost/read.ts";
import { nestedTooDeeply, refuseTooMany, trackingLimits, unsupportedMessage } from "../limits.ts";
import { shippo } from "../shippo/read.ts";
import { terminal49 } from "../terminal49/read.ts";
import { clipped, quoted } from "../warnings.ts";
import { isObject, objectsOf } from "./fields.ts";

const readers = [easypost, shippo, terminal49, aftership, dcsa];

export function readJson(text: string, collector: Collector): TrackingFormat {
  const parsed = parseJson(text);
  if (isEmptyEventList(parsed)) {
    collector.warn("The list of events is empty.");
    return "dcsa";
  }

  // A reader that only looks must leave no warning about a message that is not its own.
  const probes = objectsOf(parsed, "", () => {});
  const reader = readers.find(({ recognises }) => probes.some(recognises));
  if (!reader) throw unsupportedMessage("JSON of an unknown kind");
  reader.read(objectsOf(parsed, "", collector.warn), collector);
  return reader.format;
}

/** DCSA sends an empty list when it has no news. */
function isEmptyEventList(parsed: unknown): boolean {
  const list = isObject(parsed) ? parsed.events : parsed;
  return Array.isArray(list) && list.length === 0;
}

function parseJson(text: string): unknown {
  refuseOversized(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refused(invalid("malformed_json", faultIn(text, error as SyntaxError)));
  }
}

/** No string holds a line break, so a line that opens like a comment is one. */
const commentLine = /^[ \t{[]*(\/[/*].*)/m;

function faultIn(text: string, error: SyntaxError): string {
  const [, comment] = commentLine.exec(text) ?? [];
  return comment
    ? `JSON allows no comments, and the file has one: ${quoted(comment)}. Remove them all.`
    : `The JSON is broken or cut short: ${clipped(error.message)}`;
}

/** The text is measured before it is parsed, so that an oversized message is never built. */
function refuseOversized(text: string): void {
  let depth = 0;
  let objects = 0;
  let inString = false;
  for (let at = 0; at < text.length; at += 1) {
    const character = text[at];
    if (character === "\\") at += 1;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "}" || character === "]") depth -= 1;
    else if (character === "{" || character === "[") {
      depth += 1;
      objects += 1;
      if (depth > trackingLimits.nestingMax) throw nestedTooDeeply();
      refuseTooMany("objects", objects);
    }
  }
}
