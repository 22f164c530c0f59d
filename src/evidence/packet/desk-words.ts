import type { Audit } from "../bundle/format.ts";

/** The desk's word for each that the first format's packets have, and must keep to verify. */
const deskWords: Record<string, string> = {
  detected: "open",
  "`APPROVE`": "no concerns",
  "`NEEDS_CHANGES`": "has concerns",
  "None. The last check stopped it, and nothing was sent.":
    "None. Its approval no longer held, so nothing was sent.",
};

export function inDeskWords(text: string, format: Audit["format"]): string {
  return format === "scx-bundle/1" ? text : (deskWords[text] ?? text);
}
