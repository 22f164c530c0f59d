import { caseUpdates, opensCase } from "../../domain/case/consequences.ts";
import { stating } from "../../domain/case/evidence.ts";
import { type Change, openCaseOf, type ShipmentFile } from "../../domain/case/file.ts";
import { currentEta, type Shipment, type ShipmentUpdate } from "../../domain/case/shipment.ts";
import { applyUpdate, type Intake } from "../../domain/case/update.ts";
import { invalid, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, isPerson, permissionRefusal } from "../../domain/roles.ts";
import { identifiersOf } from "../../domain/tracking/match.ts";
import type { Database } from "../../store/database.ts";
import { lockFiles, readFiles } from "../../store/desk/files.ts";
import { takeLock } from "../../store/locks.ts";
import { refileEvents } from "../../store/tracking/events.ts";
import { addKeys, type Key, unknownKeys } from "../../store/tracking/keys.ts";
import { commitAll, type Draft } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { type Moment, momentOn } from "../open-file.ts";
import { catchUp, keysTo } from "../tracking/catch-up.ts";
import { fileAfter, retrack } from "../tracking/retrack.ts";

export interface Recorded {
  outcome: "created" | "updated" | "unchanged";
  before: Shipment | null;
  after: Shipment;
  caseOutcome: "opened" | "updated" | "closed" | null;
  /** Null where there is no case, and in a preview for one that would open. */
  caseId: string | null;
}

/** Creates or updates shipments by reference in one transaction, and their cases with them. */
export async function recordShipments(
  desk: Desk,
  actor: Actor,
  updates: ShipmentUpdate[],
  intake: Intake,
): Promise<Recorded[]> {
  refuseIf(permissionRefusal(actor, "contribute"));
  return desk.db.transaction().execute(async (tx) => {
    const newKeys = await unknownKeys(tx, keysIn(updates));
    // Before the shipments' own locks, as everywhere.
    if (newKeys.length > 0) await takeLock(tx, "intake");
    const known = await lockFiles(tx, referencesOf(updates));
    const moment = await momentOn(desk, tx);
    const stated = updates.map((update) => draftFor(update, known, { actor, intake, moment }));

    const { drafts, filings } = await withEarlierEvents(tx, stated, newKeys);
    await addKeys(tx, newKeys);
    await refileEvents(tx, filings);

    const recorded = drafts.map((draft) => outcomeOf(draft, known, moment));
    const files = await commitAll(moment, actor.id, drafts);
    return recorded.map((each, index) => {
      const opened = openCaseOf(files[index] ?? { cases: [] });
      return { ...each, caseId: each.caseId ?? opened?.id ?? null };
    });
  });
}

/** What `recordShipments` would do now. It writes nothing. */
export async function previewShipments(
  desk: Desk,
  actor: Actor,
  updates: ShipmentUpdate[],
  intake: Intake,
): Promise<Recorded[]> {
  const known = await readFiles(desk.db, referencesOf(updates));
  const moment = await momentOn(desk, desk.db);
  const stated = updates.map((update) => draftFor(update, known, { actor, intake, moment }));
  const newKeys = await unknownKeys(desk.db, keysIn(updates));
  const { drafts } = await withEarlierEvents(desk.db, stated, newKeys);
  return drafts.map((draft) => outcomeOf(draft, known, moment));
}

function keysIn(updates: ShipmentUpdate[]): Key[] {
  return updates.flatMap((update) => keysTo(update.reference, identifiersOf(update)));
}

/** Events that were waiting for these shipments count at once, in the same version of a case. */
async function withEarlierEvents(db: Database, stated: Draft[], newKeys: Key[]) {
  const findable = new Set(newKeys.map(({ reference }) => reference));
  const files = stated.map(fileAfter).filter(({ shipment }) => findable.has(shipment.reference));
  const filings = await catchUp(db, files);
  return { filings, drafts: await retrack(db, stated, filings) };
}

function referencesOf(updates: ShipmentUpdate[]): string[] {
  const references = updates.map(({ reference }) => reference);
  if (new Set(references).size === references.length) return references;
  throw new Refused(invalid("repeated_reference", "A batch may name each shipment only once."));
}

function draftFor(
  update: ShipmentUpdate,
  known: Map<string, ShipmentFile>,
  { actor, intake, moment }: { actor: Actor; intake: Intake; moment: Moment },
): Draft {
  const file = known.get(update.reference);
  const shipment = applyUpdate(file?.shipment ?? null, update, {
    ...intake,
    now: moment.now,
    workspaceZone: moment.desk.timeZone,
  });
  if (shipment === file?.shipment) return { file, changes: [] };

  const trust = isPerson(actor) ? "operator" : "carrier_data";
  const evidence = [stating(trust, intake.source, describe(file?.shipment, shipment))];
  const change: Change = { type: "shipment.recorded", shipment, evidence };
  return { file: file ?? { shipment, cases: [], options: [], bookings: [] }, changes: [change] };
}

function describe(before: Shipment | undefined, after: Shipment): string {
  const was = before && currentEta(before)?.eta.iso;
  const is = currentEta(after)?.eta.iso;
  if (!before) return `The shipment was added, with ${is ? `an ETA of ${is}` : "no ETA"}.`;
  if (is === was) return "The shipment's details were updated.";
  return was ? `The ETA moved from ${was} to ${is}.` : `The ETA is ${is}.`;
}

function outcomeOf(draft: Draft, known: Map<string, ShipmentFile>, { now }: Moment): Recorded {
  const file = fileAfter(draft);
  const before = known.get(file.shipment.reference)?.shipment ?? null;
  const changed = draft.changes.length > 0 ? "updated" : "unchanged";
  const open = openCaseOf(file);

  function caseOutcome(): Recorded["caseOutcome"] {
    if (!open) return opensCase(file, now) ? "opened" : null;
    const reviewed = caseUpdates(file, [], now).find((update) => update.case?.id === open.id)?.case;
    if (!reviewed || reviewed.version === open.version) return null;
    return reviewed.status === "closed" ? "closed" : "updated";
  }

  return {
    outcome: before ? changed : "created",
    before,
    after: file.shipment,
    caseOutcome: caseOutcome(),
    caseId: open?.id ?? null,
  };
}
