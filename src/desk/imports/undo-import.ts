import { needsCase, reopenCase } from "../../domain/case/case.ts";
import type { Evidence } from "../../domain/case/evidence.ts";
import { isUndone, type Shipment } from "../../domain/case/shipment.ts";
import { applyChange, openCaseOf, type ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { describeChanges } from "../../domain/facts/differences.ts";
import { emptyLog, type Statement } from "../../domain/facts/statement.ts";
import { statementsBy, withoutImport } from "../../domain/facts/undo.ts";
import { streams } from "../../domain/journal.ts";
import { inGroupsOf } from "../../domain/lists.ts";
import { conflict, found, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { dayMs, type Instant, msBetween } from "../../domain/time.ts";
import type { EventPlacement } from "../../domain/tracking/match.ts";
import type { Database, Transaction } from "../../store/database.ts";
import { readFactLogs } from "../../store/desk/facts.ts";
import { chunksOf, removeChunk, saidSince } from "../../store/import-chunks.ts";
import type { Import, Kept } from "../../store/import-tables.ts";
import {
  findImportSummary,
  keptSoFar,
  markUndone,
  noteKept,
  restoreLayout,
} from "../../store/imports.ts";
import { appendToJournal } from "../../store/journal.ts";
import { retryingDeadlocks, takeLock } from "../../store/locks.ts";
import {
  eventIdsOfImport,
  forgetImportOn,
  moveEvents,
  placementsOnlyFrom,
  removeEvents,
  returnToInbox,
} from "../../store/tracking/events.ts";
import { commitAll, type PendingChanges } from "../commit.ts";
import { readContext, type TransactionContext } from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import {
  type Loader,
  lockingLoader,
  planEdits,
  readOnlyLoader,
  type ShipmentEdit,
} from "../shipments/edit-shipments.ts";
import { caseTallyOf, type Effect, effectsOf, listsOf } from "../shipments/effects.ts";
import { listedMax } from "./upload.ts";

/** What later imports repeated is kept this long, and an undo cannot be exact without it. */
export const undoDaysMax = 30;

export function undoRefusal(done: Import, now: Instant): Refusal | null {
  if (done.undone) return conflict("import_undone", "This import has been undone already.");
  if (done.status === "running") {
    return conflict("import_running", "This import is still running. Undo it once it has ended.");
  }
  if (done.status === "rejected" && done.code !== "interrupted") {
    return conflict("nothing_to_undo", "This file was rejected, so it changed nothing.");
  }
  if (!done.fingerprint || msBetween(done.startedAt, now) > undoDaysMax * dayMs) {
    const message = "This import is too old to undo. Import a corrected file, or correct by hand.";
    return conflict("import_too_old", message);
  }
  return null;
}

/** What undoing an import would do now. It writes nothing. */
export async function previewUndo(services: CaseServices, actor: Actor, id: string) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const done = found(await findImportSummary(services.db, id), "import", id);
  const context = await readContext(services, services.db);
  refuseIf(undoRefusal(done, context.now));

  const plans: Plan[] = [];
  for (const part of await partsOf(services.db, done)) {
    plans.push(await planFor(context, part, readOnlyLoader(services.db), () => []));
  }
  return reportOn(plans, context.now);
}

/**
 * An import's facts stop counting, a part at a time, and cases follow. If it is cut short, asking
 * again finishes it. Asking once more after that changes nothing.
 */
export async function undoImport(services: CaseServices, actor: Actor, id: string, reason: string) {
  refuseIf(permissionRefusal(actor, "contribute"));
  const done = found(await findImportSummary(services.db, id), "import", id);
  const now = await services.clock.now(services.db);
  if (done.undone) return { ...reportOn([], now), kept: done.undone.kept };
  refuseIf(undoRefusal(done, now));

  const evidence = (before: Shipment, after: Shipment) => [
    enteredBy(actor, `Undid an import. ${describeChanges(before, after)}`),
    ...commentBy(actor, reason),
  ];
  const plans: Plan[] = [];
  for (const part of await partsOf(services.db, done)) {
    plans.push(
      await retryingDeadlocks(services.db, (tx) => undoPart(services, tx, actor, part, evidence)),
    );
  }

  const kept = await services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "workspace");
    const undone = { by: actorOnRecord(actor), at: now, reason, kept: await keptSoFar(tx, id) };
    if (await markUndone(tx, id, undone)) {
      await restoreLayout(tx, id);
      const entry = {
        stream: streams.workspace,
        at: now,
        actorId: actor.id,
        type: "import.undone",
      };
      await appendToJournal(tx, [{ ...entry, data: { importId: id, reason, kept: undone.kept } }]);
    }
    return undone.kept;
  });
  return { ...reportOn(plans, now), kept };
}

type EvidenceOfUndo = (before: Shipment, after: Shipment) => Evidence[];

async function undoPart(
  services: CaseServices,
  tx: Transaction,
  actor: Actor,
  part: Part,
  evidence: EvidenceOfUndo,
): Promise<Plan> {
  await takeLock(tx, "intake");
  const context = await readContext(services, tx);
  const plan = await planFor(context, part, lockingLoader(tx), evidence);
  await moveEvents(tx, plan.placements);
  await part.forget(tx, plan.withdrawn);
  await noteKept(tx, part.importId, plan.kept);

  const records = await commitAll(context, actor.id, plan.drafts);
  const gone = records.map(({ shipment }) => shipment).filter(isUndone);
  await returnToInbox(
    tx,
    gone.map(({ reference }) => reference),
  );
  return { ...plan, effects: effectsOf(plan.drafts, context.now, records) };
}

/** The share of an import that one transaction undoes. */
interface Part {
  importId: string;
  takeBack(db: Database, load: Loader): Promise<TakenBack>;
  /** Removes what was kept for the undo, so that this part is not done twice. */
  forget(tx: Transaction, withdrawn: EventPlacement[]): Promise<void>;
}

interface TakenBack {
  edits: Omit<ShipmentEdit, "type">[];
  /** The events that only this import brought. */
  withdrawn: EventPlacement[];
  kept: Kept[];
}

const eventsPerPart = 500;

async function partsOf(db: Database, { id: importId, feed }: Import): Promise<Part[]> {
  if (feed) {
    return (await chunksOf(db, importId)).map(({ position, references }) => ({
      importId,
      takeBack: (on, load) =>
        sheetTakenBack(on, load, { importId, feedId: feed.id, position, references }),
      forget: (tx) => removeChunk(tx, position),
    }));
  }
  return inGroupsOf(eventsPerPart, await eventIdsOfImport(db, importId)).map((eventIds) => ({
    importId,
    takeBack: (on, load) => eventsTakenBack(on, load, importId, eventIds),
    async forget(tx, withdrawn) {
      await removeEvents(tx, withdrawn);
      await forgetImportOn(tx, importId, eventIds);
    },
  }));
}

async function sheetTakenBack(
  db: Database,
  load: Loader,
  chunk: { importId: string; feedId: string; position: number; references: string[] },
): Promise<TakenBack> {
  const { importId, feedId, position, references } = chunk;
  const records = await load(references);
  const logs = await readFactLogs(db, references);
  const later = await saidSince(db, feedId, position, references);

  const taken: TakenBack = { edits: [], withdrawn: [], kept: [] };
  for (const [reference, record] of records) {
    const log = logs.get(reference) ?? emptyLog;
    const statements = statementsBy(importId, log);
    const kept = keptFor(record, statements);
    if (kept) taken.kept.push(kept);
    else if (statements.length > 0) {
      taken.edits.push({
        record,
        log,
        edit: withoutImport(importId, log, later.get(reference) ?? []),
      });
    }
  }
  return taken;
}

async function eventsTakenBack(db: Database, load: Loader, importId: string, eventIds: string[]) {
  const placements = await placementsOnlyFrom(db, importId, eventIds);
  const records = await load(
    placements.flatMap(({ targets }) => targets.map((it) => it.reference)),
  );
  const logs = await readFactLogs(db, [...records.keys()]);
  const ids = new Set(placements.map(({ event }) => event.id));

  const kept = [...records].flatMap(([reference, record]) => {
    const { statements } = logs.get(reference) ?? emptyLog;
    const fromThem = statements.filter(({ eventId }) => eventId && ids.has(eventId));
    return keptFor(record, fromThem) ?? [];
  });
  const stays = (reference: string) => kept.some((it) => it.reference === reference);
  const withdrawn = placements
    .filter(({ targets }) => !targets.some(({ reference }) => stays(reference)))
    .map(({ event }): EventPlacement => ({ event, status: "dismissed", targets: [] }));
  const edits = [...records].flatMap(([reference, record]) =>
    stays(reference) ? [] : { record, log: logs.get(reference) },
  );
  return { edits, withdrawn, kept };
}

/** An approval that came after one of these statements may rest on it. */
function keptFor({ shipment, bookings }: ShipmentRecord, statements: Statement[]): Kept | null {
  const booking = bookings.find(({ cover }) =>
    statements.some(({ revision }) => cover && revision <= cover.revision),
  );
  if (!booking) return null;
  const { reference } = shipment;
  const message =
    `${reference} stays as it is, because booking ${booking.id} was approved on what this import ` +
    "said. Bookings and approvals are never undone. Correct the shipment by hand.";
  return { reference, bookingId: booking.id, message };
}

interface Plan extends Omit<TakenBack, "edits"> {
  drafts: PendingChanges[];
  placements: EventPlacement[];
  effects: Effect[];
}

async function planFor(
  context: TransactionContext,
  { importId, takeBack }: Part,
  load: Loader,
  evidenceOf: EvidenceOfUndo,
): Promise<Plan> {
  const { edits: taken, withdrawn, kept } = await takeBack(context.db, load);
  const edits = taken.map((edit): ShipmentEdit => {
    const before = edit.record.shipment;
    const evidence = (after: Shipment) =>
      after.revision === before.revision ? [] : evidenceOf(before, after);
    return { ...edit, type: "shipment.undone", importId, evidence };
  });
  const planned = await planEdits(context, edits, withdrawn, load);
  const drafts = planned.drafts.map((draft) => withCaseReopened(draft, importId, context.now));
  const effects = effectsOf(drafts, context.now);
  return { drafts, placements: planned.eventPlacements, withdrawn, kept, effects };
}

/** A case that the import closed comes back as itself, with its quotes and its owner. */
function withCaseReopened(
  { record, changes }: PendingChanges,
  importId: string,
  now: Instant,
): PendingChanges {
  const after = { ...changes.reduce(applyChange, record), now };
  const closed = record.cases.findLast(({ closedByImport }) => closedByImport === importId);
  if (!closed || openCaseOf(record) || !needsCase(after)) return { record, changes };
  return {
    record,
    changes: [...changes, { type: "case.reopened", case: reopenCase(closed, after) }],
  };
}

function reportOn(plans: Plan[], now: Instant) {
  const effects = plans.flatMap((plan) => plan.effects);
  const removed = effects.filter(({ outcome }) => outcome === "removed");
  return {
    restored: effects.filter(({ outcome }) => outcome === "updated").length,
    removed: removed.length,
    removedReferences: removed.slice(0, listedMax).map(({ record }) => record.shipment.reference),
    eventsRemoved: plans.flatMap(({ withdrawn }) => withdrawn).length,
    ...caseTallyOf(effects),
    ...listsOf(effects, now),
    kept: plans.flatMap(({ kept }) => kept),
  };
}
