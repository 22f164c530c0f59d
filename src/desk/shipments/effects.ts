import { recoveriesBy } from "../../domain/booking/booking.ts";
import { type CaseOutcome, caseOutcomeOf } from "../../domain/case/consequences.ts";
import { assessRisk } from "../../domain/case/risk.ts";
import {
  isUndone,
  type Shipment,
  undeliveredLines,
  unitsAwaited,
} from "../../domain/case/shipment.ts";
import { applyChange, openCaseOf, type ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { differences } from "../../domain/facts/differences.ts";
import { compareText, sum } from "../../domain/lists.ts";
import type { Instant } from "../../domain/time.ts";
import type { CaseTally, Tally } from "../../store/import-tables.ts";
import type { PendingChanges } from "../commit.ts";
import { listedMax } from "../imports/upload.ts";

/** What a change does, or would do, to one shipment and its case. */
export interface Effect {
  outcome: "created" | "updated" | "unchanged" | "removed";
  before: Shipment | null;
  record: ShipmentRecord;
  caseOutcome: CaseOutcome | null;
  /** Null where there is no case, and in a preview for one that would open. */
  caseId: string | null;
}

/** `committed` are the drafts' records once saved, which have the ids of new cases. */
export function effectsOf(
  drafts: PendingChanges[],
  now: Instant,
  committed: ShipmentRecord[] = [],
): Effect[] {
  return drafts.map(({ record: known, changes }, place) => {
    const record = changes.reduce(applyChange, known);
    const before = isUndone(known.shipment) ? null : known.shipment;
    return {
      outcome: outcomeOf(before, record.shipment),
      before,
      record,
      caseOutcome: caseOutcomeOf(known, changes, now),
      caseId: (openCaseOf(known) ?? openCaseOf(committed[place] ?? record))?.id ?? null,
    };
  });
}

function outcomeOf(before: Shipment | null, after: Shipment): Effect["outcome"] {
  if (before?.revision === after.revision) return "unchanged";
  if (isUndone(after)) return before ? "removed" : "unchanged";
  return before ? "updated" : "created";
}

export const noTally: Tally = {
  ...{ created: 0, updated: 0, unchanged: 0 },
  ...{ casesOpened: 0, casesWorsened: 0, casesClosed: 0 },
};

export function caseTallyOf(effects: Effect[], before: CaseTally = noTally): CaseTally {
  const count = (outcome: CaseOutcome) => effects.filter((it) => it.caseOutcome === outcome).length;
  return {
    casesOpened: before.casesOpened + count("opened"),
    casesWorsened: before.casesWorsened + count("worsened"),
    casesClosed: before.casesClosed + count("closed"),
  };
}

/** Only the first `listed` effects are on shipments that the file lists. Every case counts. */
export function tallyOf(effects: Effect[], listed: number, before = noTally): Tally {
  const count = (outcome: Effect["outcome"]) =>
    effects.slice(0, listed).filter((it) => it.outcome === outcome).length;
  return {
    created: before.created + count("created"),
    updated: before.updated + count("updated"),
    unchanged: before.unchanged + count("unchanged"),
    ...caseTallyOf(effects, before),
  };
}

/** The changes and the cases, as a preview lists them. */
export function listsOf(effects: Effect[], now: Instant) {
  const changesThat = (change: "created" | "updated") =>
    effects
      .filter(({ outcome }) => outcome === change)
      .slice(0, listedMax)
      .map(({ before, record: { shipment }, caseOutcome }) => ({
        reference: shipment.reference,
        change,
        opensCase: caseOutcome === "opened",
        fields: differences(before, shipment),
      }));
  const casesThat = (outcome: CaseOutcome) =>
    effects
      .filter(({ caseOutcome }) => caseOutcome === outcome)
      .slice(0, listedMax)
      .map(({ before, record: { shipment, bookings }, caseId }) => ({
        ...summaryOfShipment(
          undeliveredLines(shipment).length > 0 ? shipment : (before ?? shipment),
        ),
        caseId,
        unitsAtRisk: assessRisk(shipment, recoveriesBy(bookings), now).units,
      }));

  return {
    changes: [...changesThat("updated"), ...changesThat("created")],
    cases: casesThat("opened"),
    casesToWorsen: casesThat("worsened"),
    casesToClose: casesThat("closed"),
    ordersToStop: effects.flatMap(ordersStoppedBy).slice(0, listedMax),
  };
}

/** An approval is for one version of its case, so the next stops an order that has not gone out. */
function ordersStoppedBy({ caseOutcome, caseId, record }: Effect) {
  if (!caseOutcome) return [];
  return record.bookings
    .filter((booking) => booking.caseId === caseId && booking.status === "authorized")
    .map(({ caseId, action: { provider, cost } }) => ({
      ...{ caseId, provider, cost },
      reference: record.shipment.reference,
    }));
}

export function summaryOfShipment(shipment: Shipment) {
  const lines = undeliveredLines(shipment);
  const promises = lines.map(({ promisedBy }) => promisedBy);
  return {
    reference: shipment.reference,
    destination: shipment.destination ?? null,
    units: sum(lines.map(unitsAwaited)),
    promisedBy: promises.sort((a, b) => compareText(a.iso, b.iso))[0] ?? null,
    eta: shipment.eta?.eta ?? null,
  };
}
