import type { Instant } from "../time.ts";

// Ids are made to be read out over the phone. The case number never restarts, so each is unique.

/** "SCX-2026-071". */
export function caseIdFor(number: number, openedAt: Instant): string {
  return `SCX-${openedAt.slice(0, 4)}-${String(number).padStart(3, "0")}`;
}

const kindsWithin = ["OPT", "PRP", "BKG", "ATT", "CLM", "DSP"] as const;

/** "OPT-071-B", "PRP-071-2", "BKG-071-1", "ATT-071-1". */
export function idWithin(
  caseId: string,
  kind: (typeof kindsWithin)[number],
  suffix: string | number,
) {
  return `${kind}-${caseId.split("-").at(-1)}-${suffix}`;
}

/** The "071" of such an id, in any letter case. */
export function caseNumberIn(id: string): string | undefined {
  return new RegExp(`^(?:${kindsWithin.join("|")})-(\\d+)-\\w+$`, "i").exec(id)?.[1];
}
