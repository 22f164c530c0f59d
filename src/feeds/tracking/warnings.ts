import { untrusted } from "../../domain/text.ts";
import { trackingLimits } from "./limits.ts";

export type Warn = (warning: string) => void;

/** Cut to a length, and fit to be stored. */
export function clipped(text: string, lengthMax = trackingLimits.nameLengthMax): string {
  return untrusted(text.length > lengthMax ? `${text.slice(0, lengthMax - 1)}…` : text).untrusted;
}

/** A sender's words inside a sentence of ours. */
export function quoted(text: string): string {
  return JSON.stringify(clipped(text, 40));
}

/** Says each thing once, and keeps a badly broken file from burying its reader. */
export function collectWarnings(): { warn: Warn; list: () => string[] } {
  const kept = new Set<string>();
  let unlisted = 0;
  return {
    warn(warning) {
      if (kept.size < trackingLimits.warningsMax) kept.add(warning);
      else if (!kept.has(warning)) unlisted += 1;
    },
    list: () => [...kept, ...(unlisted > 0 ? [`And ${unlisted.toLocaleString("en")} more.`] : [])],
  };
}
