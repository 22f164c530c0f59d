import { type RawBuilder, sql } from "kysely";
import { compareText, groupBy } from "../../domain/lists.ts";
import { keysOf } from "../../domain/tracking/identifiers.ts";
import type { EventPlacement } from "../../domain/tracking/match.ts";
import type { EventStatus, InboxDecision } from "../../domain/tracking/received-event.ts";
import type { AttachedEvent } from "../../domain/tracking/statements.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";
import { type PageRequest, readPage } from "../page.ts";

export async function knownEventIds(db: Database, ids: string[]): Promise<Set<string>> {
  const query = db.selectFrom("tracking_events").select("id");
  const rows = await query.where(sql<boolean>`id = any(${ids})`).execute();
  return new Set(rows.map(({ id }) => id));
}

export async function insertEvents(
  tx: Transaction,
  placements: EventPlacement[],
  importId?: string,
) {
  if (placements.length === 0) return;
  // Rows are sorted by id so that two servers with the same events cannot deadlock.
  const rows = placements
    .map(({ event, status }) => ({
      id: event.id,
      status,
      keys: keysOf(event.references),
      record: event,
      import_ids: importId ? [importId] : null,
    }))
    .sort((a, b) => compareText(a.id, b.id));
  await sql`
    insert into tracking_events (id, status, keys, record, import_ids)
    select id, status, keys, record, import_ids
    from jsonb_populate_recordset(null::tracking_events, ${jsonb(rows)})
    on conflict do nothing
  `.execute(tx);
  await addLinks(tx, placements);
}

/** Notes who else has brought these events, so that undoing one import takes only what was its alone. */
export async function noteRepeats(tx: Transaction, eventIds: string[], importId?: string) {
  if (eventIds.length === 0) return;
  await sql`
    update tracking_events set import_ids = ${importId ? sql`import_ids || ${importId}::text` : null}
    where id = any(${eventIds}) and import_ids is not null
  `.execute(tx);
}

export async function eventIdsOfImport(db: Database, importId: string): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from tracking_events where import_ids @> array[${importId}::text] order by keys, id
  `.execute(db);
  return rows.map(({ id }) => id);
}

export function placementsOnlyFrom(db: Database, importId: string, eventIds: string[]) {
  return filingsWhere(db, sql`id = any(${eventIds}) and import_ids <@ array[${importId}::text]`);
}

export async function forgetImportOn(tx: Transaction, importId: string, eventIds: string[]) {
  await sql`
    update tracking_events set import_ids = nullif(array_remove(import_ids, ${importId}), '{}')
    where id = any(${eventIds})
  `.execute(tx);
}

/** Puts back in the inbox the events that a person had assigned to shipments now undone. */
export async function returnToInbox(tx: Transaction, references: string[]): Promise<void> {
  if (references.length === 0) return;
  await sql`
    with loosed as (
      delete from tracking_links where shipment_reference = any(${references}) returning event_id)
    update tracking_events set status = 'unmatched', decision = null
    where id in (select event_id from loosed) and not exists (
      select from tracking_links where event_id = id and shipment_reference <> all(${references}))
  `.execute(tx);
}

/** The message that brought them stays, and so do the journal's entries on what they said. */
export async function removeEvents(tx: Transaction, placements: EventPlacement[]): Promise<void> {
  const eventIds = placements.map(({ event }) => event.id);
  await removeLinks(tx, eventIds);
  await sql`delete from tracking_events where id = any(${eventIds})`.execute(tx);
}

/** Gives events that are already stored a new status and new targets. */
export async function moveEvents(
  tx: Transaction,
  placements: EventPlacement[],
  decision?: InboxDecision,
) {
  if (placements.length === 0) return;
  const rows = placements.map(({ event, status }) => ({ id: event.id, status, decision }));
  await sql`
    update tracking_events set status = refiled.status, decision = refiled.decision
    from jsonb_populate_recordset(null::tracking_events, ${jsonb(rows)}) as refiled
    where tracking_events.id = refiled.id
  `.execute(tx);
  const eventIds = rows.map(({ id }) => id);
  await removeLinks(tx, eventIds);
  await addLinks(tx, placements);
}

async function addLinks(tx: Transaction, placements: EventPlacement[]): Promise<void> {
  const rows = placements.flatMap(({ event, targets }) =>
    targets.map(({ reference, bookingId }) => ({
      shipment_reference: reference,
      event_id: event.id,
      booking_id: bookingId ?? "",
    })),
  );
  if (rows.length === 0) return;
  await sql`
    insert into tracking_links
    select * from jsonb_populate_recordset(null::tracking_links, ${jsonb(rows)})
    on conflict do nothing
  `.execute(tx);
}

async function removeLinks(tx: Transaction, eventIds: string[]): Promise<void> {
  await sql`delete from tracking_links where event_id = any(${eventIds})`.execute(tx);
}

/** By shipment reference. */
export async function eventsOn(
  db: Database,
  references: string[],
): Promise<Map<string, AttachedEvent[]>> {
  if (references.length === 0) return new Map();
  const { rows } = await sql<AttachedEvent & { reference: string }>`
    select shipment_reference as reference, nullif(booking_id, '') as "bookingId",
      (select record from tracking_events where id = event_id) as event
    from tracking_links where shipment_reference = any(${references})
  `.execute(db);
  return groupBy(rows, ({ reference }) => reference);
}

export type StoredPlacement = EventPlacement & { decision: InboxDecision | null };

async function filingsWhere(db: Database, condition: RawBuilder<unknown>) {
  const { rows } = await sql<StoredPlacement>`
    select record as event, status, decision,
      (select coalesce(jsonb_agg(jsonb_build_object(
         'reference', shipment_reference, 'bookingId', nullif(booking_id, ''))), '[]')
       from tracking_links where event_id = id) as targets
    from tracking_events where ${condition}
  `.execute(db);
  return rows;
}

export function findPlacements(db: Database, eventIds: string[]): Promise<StoredPlacement[]> {
  return filingsWhere(db, sql`id = any(${eventIds})`);
}

/** The events that name any of these keys, and that the rules may still move. */
export function undecidedPlacements(db: Database, keys: string[]): Promise<StoredPlacement[]> {
  // Keys are looked up one at a time, or the planner compares every event with the whole list.
  return filingsWhere(
    db,
    sql`decision is null and status <> 'test' and id = any(array(
      select found.id from unnest(${keys}::text[]) as sought (key),
        lateral (select id from tracking_events where keys @> array[sought.key] offset 0) as found
    ))`,
  );
}

/** The newest first. */
export function pageOfThreads(db: Database, statuses: EventStatus[], request: PageRequest) {
  const query = db.selectFrom("tracking_threads").select(["status", "size", "event_ids"]);
  return readPage(db, query.where("status", "in", statuses), "newest_first", request);
}
