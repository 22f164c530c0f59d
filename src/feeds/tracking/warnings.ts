import { untrusted } from "../../domain/text.ts";
import { trackingLimits } from "./limits.ts";

export type Warn = (warning: string) => void;

/** Shortens text to a length, and replaces what the store cannot hold. */
export function clipped(text: string, lengthMax = trackingLimits.nameLengthMax): string {
  const shortened = text.length > lengthMax ? `${text.slice(0, lengthMax - 1)}…` : text;
  return untrusted(shortened.replaceAll("\u00A0", " ")).untrusted;
}

/** Quotes a sender's text, shortened, for use in a warning. */
export function quoted(text: string): string {
  return JSON.stringify(clipped(text, 40));
}

/** Keeps each warning once, and only counts those past the limit. */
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
