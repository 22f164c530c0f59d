import { streams } from "../journal.ts";
import type { StatedTime } from "../time.ts";
import type { Case } from "./case.ts";
import type { Risk } from "./risk.ts";
import { type Change, type ChangeData, caseIdOf } from "./shipment-record.ts";

/** A case less the list of its units at risk, which follows from the shipment and can be long. */
export interface JournaledCase extends Omit<Case, "risk"> {
  risk: Omit<Risk, "exposures"> & { firstPromise: StatedTime | null };
}

/** What a journal entry on a shipment or a case holds. */
export interface EntryData extends Omit<ChangeData, "shipment" | "case"> {
  case?: JournaledCase;
  /** On a case's entry: the revision of the shipment that it was written at. */
  revision?: number;
}

interface Place {
  reference: string;
  revision: number;
  openCaseId: string | undefined;
}

/** Facts go on the shipment's stream, which outlives its cases. The rest goes on the case's. */
export function entriesOf(change: Change, { reference, revision, openCaseId }: Place) {
  const { type, shipment: _, case: changed, facts, ...rest } = change;
  const caseId = caseIdOf(change) ?? openCaseId;
  const entry = (stream: string, data: EntryData) => ({ stream, type, data });
  if (!caseId) return [entry(streams.shipment(reference), { ...rest, facts })];

  const onCase = { ...rest, case: changed && journaled(changed), revision };
  return [
    ...(facts ? [entry(streams.shipment(reference), { facts, importId: rest.importId })] : []),
    entry(streams.case(caseId), onCase),
  ];
}

export function journaled({ risk: { exposures, ...risk }, ...rest }: Case): JournaledCase {
  return { ...rest, risk: { ...risk, firstPromise: exposures[0]?.promisedBy ?? null } };
}
