import { type RawBuilder, sql } from "kysely";
import type { Shipment } from "../../domain/case/shipment.ts";
import { groupBy } from "../../domain/lists.ts";
import type { Instant } from "../../domain/time.ts";
import type { AfterReply, Tracker, TrackingRequest } from "../../domain/tracking/request.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";

/** The index `shipments_to_request` has this same expression. */
const whatIsRequested = sql`md5(
  (record ->> 'identifiers') || coalesce(record ->> 'carrier', '') || coalesce(record ->> 'mode', '')
  || coalesce(record #>> '{eta,eta,iso}', '')
  || jsonb_path_query_array(record, '$.lines[*].promisedBy.iso')::text)`;

export const awaitsRequests = sql`is_under_way and requested_for is distinct from ${whatIsRequested}`;

/** Has every shipment looked at again if the trackers, or the carriers that they cover, have changed. */
export async function enrolTrackers(db: Database, trackers: Tracker[]): Promise<void> {
  if (trackers.length === 0) return;
  const coverage = JSON.stringify(trackers.map(({ name, carriers }) => [name, carriers]));
  const rows = trackers.map(({ name }) => ({ name, coverage }));
  await db.transaction().execute(async (tx) => {
    const { rows: changed } = await sql`
      insert into trackers (name, coverage, resumes_at)
      select name, coverage, to_timestamp(0) from jsonb_populate_recordset(null::trackers, ${jsonb(rows)})
      on conflict (name) do update set coverage = excluded.coverage
      where trackers.coverage <> excluded.coverage returning name
    `.execute(tx);
    if (changed.length > 0) await planAgain(tx, sql`is_under_way`);
  });
}

/** Rows are locked in the order that every other writer uses. */
async function planAgain(tx: Transaction, condition: RawBuilder<unknown>): Promise<void> {
  await sql`
    update shipments set requested_for = null where reference in (
      select reference from shipments where ${condition} order by reference for update)
  `.execute(tx);
}

export function planShipmentsOfAgain(tx: Transaction, requestId: string): Promise<void> {
  return planAgain(
    tx,
    sql`reference in (
      select shipment_reference from tracking_request_links where request_id = ${requestId})`,
  );
}

/** Marks some shipments as dealt with, which the caller must do before it commits. */
export async function takeShipmentsToPlan(tx: Transaction, limit: number): Promise<Shipment[]> {
  // This keeps a request from being dropped while a shipment is being linked to it.
  await sql`select from trackers order by name for update`.execute(tx);
  const { rows } = await sql<{ record: Shipment }>`
    update shipments set requested_for = ${whatIsRequested} where reference = any(array(
      select reference from shipments where ${awaitsRequests}
      order by reference limit ${limit} for update skip locked))
    returning record
  `.execute(tx);
  return rows.map(({ record }) => record);
}

/** By shipment reference. Those of a tracker that is no longer configured are included. */
export async function requestsOn(db: Database, references: string[]) {
  const rows = await db
    .selectFrom("tracking_request_links")
    .innerJoin("tracking_requests", "id", "request_id")
    .select(["shipment_reference", "record"])
    .where(sql<boolean>`shipment_reference = any(${references})`)
    .orderBy("id")
    .execute();
  const byShipment = [...groupBy(rows, (row) => row.shipment_reference)];
  return new Map(byShipment.map(([reference, own]) => [reference, own.map((it) => it.record)]));
}

/** Replaces the requests of these shipments. One that exists stays as it is, and is shared. */
export async function linkRequests(
  tx: Transaction,
  wanted: Map<string, TrackingRequest[]>,
): Promise<void> {
  const requests = [...wanted.values()].flat().map((record) => ({
    id: record.id,
    tracker: record.tracker,
    due_at: record.createdAt,
    record,
  }));
  const links = [...wanted].flatMap(([shipment_reference, own]) =>
    own.map(({ id }) => ({ shipment_reference, request_id: id })),
  );
  await sql`
    insert into tracking_requests
    select * from jsonb_populate_recordset(null::tracking_requests, ${jsonb(requests)})
    order by id on conflict do nothing
  `.execute(tx);
  await sql`
    delete from tracking_request_links where shipment_reference = any(${[...wanted.keys()]})
  `.execute(tx);
  await sql`
    insert into tracking_request_links
    select * from jsonb_populate_recordset(null::tracking_request_links, ${jsonb(links)})
    on conflict do nothing
  `.execute(tx);
}

/** Finds the request that has waited longest, if the tracker may be called, and keeps others out. */
export async function lockNextRequest(tx: Transaction, tracker: string, now: Instant) {
  const free = await tx
    .selectFrom("trackers")
    .select("name")
    .where("name", "=", tracker)
    .where("resumes_at", "<=", new Date(now))
    .forUpdate()
    .executeTakeFirst();
  if (!free) return undefined;
  return tx
    .selectFrom("tracking_requests")
    .select(["record", "due_at"])
    .where("tracker", "=", tracker)
    .where("due_at", "<=", new Date(now))
    .$narrowType<{ due_at: Date }>()
    .orderBy("due_at")
    .orderBy("id")
    .limit(1)
    .executeTakeFirst();
}

export async function shipmentsOf(db: Database, requestId: string): Promise<Shipment[]> {
  const rows = await db
    .selectFrom("tracking_request_links")
    .innerJoin("shipments", "reference", "shipment_reference")
    .select("record")
    .where("request_id", "=", requestId)
    .execute();
  return rows.map(({ record }) => record);
}

export async function saveRequest(tx: Transaction, { request, dueAt, resumesAt }: AfterReply) {
  await tx
    .updateTable("trackers")
    .set({ resumes_at: new Date(resumesAt) })
    .where("name", "=", request.tracker)
    .execute();
  await tx
    .updateTable("tracking_requests")
    .set({ record: jsonb(request), due_at: dueAt === null ? null : new Date(dueAt) })
    .where("id", "=", request.id)
    .execute();
}

/** Its shipments ask for it again if they turn out to be under way after all. */
export async function dropRequest(tx: Transaction, id: string): Promise<void> {
  await planShipmentsOfAgain(tx, id);
  await tx.deleteFrom("tracking_request_links").where("request_id", "=", id).execute();
  await tx.deleteFrom("tracking_requests").where("id", "=", id).execute();
}
