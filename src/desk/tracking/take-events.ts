import { setImmediate } from "node:timers/promises";
import type { ShipmentFile } from "../../domain/case/file.ts";
import { groupBy } from "../../domain/lists.ts";
import type { TrackingEvent } from "../../domain/tracking/event.ts";
import type { HeardEvent } from "../../domain/tracking/heard.ts";
import { keysOf } from "../../domain/tracking/identifiers.ts";
import { type Filing, filingOf, matcherFor } from "../../domain/tracking/match.ts";
import type { Database } from "../../store/database.ts";
import { lockFiles, readFiles } from "../../store/desk/files.ts";
import type { EventTally } from "../../store/import-tables.ts";
import { shareLock } from "../../store/locks.ts";
import { insertEvents, knownEventIds } from "../../store/tracking/events.ts";
import { referencesWithKeys } from "../../store/tracking/keys.ts";
import { commitAll, type Draft } from "../commit.ts";
import type { Desk } from "../desk.ts";
import { momentOn } from "../open-file.ts";
import { retrack } from "./retrack.ts";
import { trackNewLegs } from "./track-legs.ts";

export interface Batch {
  events: HeardEvent[];
  acceptTests: boolean;
}

export interface Plan extends EventTally {
  filings: Filing[];
  /** One for each shipment that gets an event. */
  drafts: Draft[];
}

/** One transaction, and the same few statements for one event as for a thousand. */
export async function takeEvents(desk: Desk, actorId: string, batch: Batch) {
  await trackNewLegs(desk);
  return desk.db.transaction().execute(async (tx) => {
    // A shipment that is being added waits for these events, or they for it. Neither is missed.
    await shareLock(tx, "intake");
    const plan = await planFor(tx, batch, (references) => lockFiles(tx, references));
    await insertEvents(tx, plan.filings);

    const changed = plan.drafts.filter(({ changes }) => changes.length > 0);
    if (changed.length === 0) return { ...plan, casesOpened: 0 };
    const files = await commitAll(await momentOn(desk, tx), actorId, changed);
    const opened = files.filter((file, at) => file.cases.length !== changed[at]?.file.cases.length);
    return { ...plan, casesOpened: opened.length };
  });
}

/** What `takeEvents` would do now. It writes nothing. */
export function previewEvents(desk: Desk, batch: Batch): Promise<Plan> {
  return planFor(desk.db, batch, (references) => readFiles(desk.db, references));
}

async function planFor(
  db: Database,
  { events, acceptTests }: Batch,
  load: (references: string[]) => Promise<Map<string, ShipmentFile>>,
): Promise<Plan> {
  const keys = keysOf(events.flatMap(({ references }) => references));
  const files = await load(await referencesWithKeys(db, keys));

  // Asked once the shipments are locked, so that of two servers with one event, one finds it known.
  const distinct = new Map(events.map((event) => [event.id, event]));
  const known = await knownEventIds(db, [...distinct.keys()]);
  const match = matcherFor(files.values());
  const filings = [...distinct.values()]
    .filter(({ id }) => !known.has(id))
    .map(
      (event): Filing =>
        event.isTest && !acceptTests
          ? { event, status: "test", targets: [] }
          : filingOf(event, match(event)),
    );

  const reached = new Set(filings.flatMap(({ targets }) => targets.map((it) => it.reference)));
  const drafts = [...reached].flatMap((reference) => files.get(reference) ?? []);
  const attached = filings.filter(({ status }) => status === "attached").length;
  return {
    filings,
    drafts: await retrack(
      db,
      drafts.map((file) => ({ file, changes: [] })),
      filings,
    ),
    attached,
    waiting: filings.length - attached,
    repeats: events.length - filings.length,
  };
}

/** Small enough that a request waiting behind one batch's transaction hardly notices. */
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
