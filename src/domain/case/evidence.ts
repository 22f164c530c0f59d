import { readsLikeInstruction, type UntrustedText } from "../text.ts";

export const trustLevels = ["system", "operator", "carrier_data", "untrusted"] as const;
export type Trust = (typeof trustLevels)[number];

/** Something known about a case. Its time is that of the journal entry that carries it. */
export type Evidence = (
  | { trust: Exclude<Trust, "untrusted">; source: string; statement: string }
  | { trust: "untrusted"; source: string; quotation: UntrustedText; flagged: boolean }
) & {
  /** The raw tracking message that it was read from. */
  message?: { id: string; sha256: string };
};

export function statedEvidence(
  trust: Exclude<Trust, "untrusted">,
  source: string,
  statement: string,
): Evidence {
  return { trust, source, statement };
}

export function quotedEvidence(source: string, quotation: UntrustedText): Evidence {
  return { trust: "untrusted", source, quotation, flagged: readsLikeInstruction(quotation) };
}

export function isFlagged(evidence: Evidence): boolean {
  return evidence.trust === "untrusted" && evidence.flagged;
}
