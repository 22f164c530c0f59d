import { setImmediate } from "node:timers/promises";
import { groupBy } from "../../domain/lists.ts";
import type { TrackingEvent } from "../../domain/tracking/event.ts";
import { keysOf } from "../../domain/tracking/identifiers.ts";
import { type EventPlacement, matcherFor, placementOf } from "../../domain/tracking/match.ts";
import type { ReceivedEvent } from "../../domain/tracking/received-event.ts";
import { withMeanings } from "../../feeds/tracking/given-meanings.ts";
import type { Database } from "../../store/database.ts";
import type { EventTally } from "../../store/import-tables.ts";
import { retryingDeadlocks, shareLock } from "../../store/locks.ts";
import { readMeanings } from "../../store/tracking/codes.ts";
import {
  insertEvents,
  knownEventIds,
  moveEvents,
  noteRepeats,
} from "../../store/tracking/events.ts";
import { referencesWithKeys } from "../../store/tracking/keys.ts";
import { commitAll } from "../commit.ts";
import { readContext } from "../context.ts";
import type { CaseServices } from "../services.ts";
import {
  type Loader,
  lockingLoader,
  planEdits,
  readOnlyLoader,
  type ShipmentEdit,
} from "../shipments/edit-shipments.ts";
import { type Effect, effectsOf } from "../shipments/effects.ts";
import { trackNewLegs } from "./track-legs.ts";

export interface Batch {
  events: ReceivedEvent[];
  acceptTests: boolean;
  /** Set where a person has uploaded the file, and so may undo it. */
  importId?: string;
}

export interface BatchResult extends EventTally {
  /** One for each shipment that gets or loses an event. */
  effects: Effect[];
}

/** Takes in a batch in one transaction, whose number of statements does not grow with the batch. */
export async function takeEvents(
  services: CaseServices,
  actorId: string,
  batch: Batch,
): Promise<BatchResult> {
  await trackNewLegs(services);
  return retryingDeadlocks(services.db, async (tx) => {
    // This lock orders the batch against shipments being added, so neither misses the other.
    await shareLock(tx, "intake");
    const { context, drafts, fresh, moved, known, tally } = await planFor(
      services,
      tx,
      batch,
      lockingLoader(tx),
    );
    await insertEvents(tx, fresh, batch.importId);
    await noteRepeats(tx, [...known], batch.importId);
    await moveEvents(tx, moved);

    const isNews = drafts.some(({ changes }) => changes.length > 0);
    const records = isNews ? await commitAll(context, actorId, drafts) : [];
    return { ...tally, effects: effectsOf(drafts, context.now, records) };
  });
}

/** What `takeEvents` would do now. It writes nothing. */
export async function previewEvents(services: CaseServices, batch: Batch): Promise<BatchResult> {
  const { context, drafts, tally } = await planFor(
    services,
    services.db,
    batch,
    readOnlyLoader(services.db),
  );
  return { ...tally, effects: effectsOf(drafts, context.now) };
}

async function planFor<Db extends Database>(
  services: CaseServices,
  db: Db,
  batch: Batch,
  load: Loader,
) {
  const { events, acceptTests, importId } = batch;
  const keys = keysOf(events.flatMap(({ references }) => references));
  const records = await load(await referencesWithKeys(db, keys));
  const context = await readContext(services, db);

  const meanings = events.some(({ unknown }) => unknown) ? await readMeanings(db) : [];
  const distinct = new Map(events.map((event) => [event.id, withMeanings(event, meanings)]));
  // This is read under the shipments' locks, so only one of two servers finds an event new.
  const known = await knownEventIds(db, [...distinct.keys()]);
  const match = matcherFor(records.values());
  const matched = [...distinct.values()]
    .filter(({ id }) => !known.has(id))
    .map(
      (event): EventPlacement =>
        event.isTest && !acceptTests
          ? { event, status: "test", targets: [] }
          : placementOf(event, match(event)),
    );

  const reached = new Set(matched.flatMap(({ targets }) => targets.map((it) => it.reference)));
  const edits = [...reached]
    .flatMap((reference) => records.get(reference) ?? [])
    .map((record): ShipmentEdit => ({ record, type: "shipment.tracked", importId }));
  const { drafts, eventPlacements } = await planEdits(context, edits, matched, load);

  const isFresh = ({ event }: EventPlacement) => distinct.has(event.id) && !known.has(event.id);
  const fresh = eventPlacements.filter(isFresh);
  const moved = eventPlacements.filter((placement) => !isFresh(placement));
  const attached = fresh.filter(({ status }) => status === "attached").length;
  const tally = {
    attached,
    waiting: fresh.length - attached,
    repeats: events.length - fresh.length,
  };
  return { context, drafts, fresh, moved, known, tally };
}

/** A batch is small so that requests do not wait long behind its transaction. */
const batchSize = 500;

/** Events that name the same things stay together, so a hold and its release open no case. */
export async function* inBatches(events: TrackingEvent[]): AsyncGenerator<TrackingEvent[]> {
  let batch: TrackingEvent[] = [];
  for (const group of groupBy(events, ({ references }) => references[0]?.value).values()) {
    batch = batch.concat(group);
    if (batch.length < batchSize) continue;
    yield batch;
    batch = [];
    await setImmediate();
  }
  if (batch.length > 0) yield batch;
}
