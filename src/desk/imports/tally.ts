import type { Import, Tally } from "../../store/import-tables.ts";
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

/** In shipments or, for a tracking file, in events. */
export function progressOf({ tracking, rows, shipments, created, updated, unchanged }: Import) {
  return tracking
    ? { done: tracking.attached + tracking.waiting + tracking.repeats, total: rows }
    : { done: created + updated + unchanged, total: shipments };
}
