import { invalid, Refused } from "../../../domain/refusal.ts";
import { nestedTooDeeply, refuseTooMany, trackingLimits } from "../limits.ts";
import { clipped, quoted } from "../warnings.ts";

export function parseJson(text: string): unknown {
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

/** Measured on the text, so that nothing is built from a message that will be refused. */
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
