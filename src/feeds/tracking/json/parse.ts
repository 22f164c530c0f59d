import { invalid, Refused } from "../../../domain/refusal.ts";
import { nestedTooDeeply, refuseTooMany, trackingLimits } from "../limits.ts";
import { clipped } from "../warnings.ts";

export function parseJson(text: string): unknown {
  refuseOversized(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = clipped((error as SyntaxError).message);
    throw new Refused(invalid("malformed_json", `The JSON is broken or cut short: ${cause}`));
  }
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
