import type { Tally } from "../../store/import-tables.ts";
import type { Recorded } from "../shipments/record-shipments.ts";

export const noTally: Tally = { created: 0, updated: 0, unchanged: 0, casesOpened: 0 };

export function tallied<Counted extends Tally>(before: Counted, recorded: Recorded[]): Counted {
  const after = { ...before };
  for (const { outcome, caseOutcome } of recorded) {
    after[outcome]++;
    if (caseOutcome === "opened") after.casesOpened++;
  }
  return after;
}

export function shipmentsReached({ created, updated, unchanged }: Tally): number {
  return created + updated + unchanged;
}
