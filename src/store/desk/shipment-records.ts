import type { ShipmentRecord } from "../../domain/case/shipment-record.ts";
import type { Database, Transaction } from "../database.ts";
import { takeLock } from "../locks.ts";
import { runOnce, runPrepared } from "../prepared.ts";
import { type WorkspaceNow, workspaceNow } from "./workspace.ts";

/** The id of a shipment, or of something that belongs to one. */
export interface Locator {
  kind: "shipment" | "case" | "proposal" | "booking";
  id: string;
}

const referenceOf: Record<Locator["kind"], string> = {
  // As a subquery, its value cannot tempt the planner to plan again for each one.
  shipment: "(select $1::text)",
  case: "(select shipment_reference from cases where id = $1)",
  booking: "(select shipment_reference from bookings where id = $1)",
  proposal: `(select shipment_reference from cases
              where id = (select case_id from proposals where id = $1))`,
};

// One statement is one snapshot, so a record is whole even when it is read without the lock.
const wholeRecord = `
  shipments.record as shipment,
  (select coalesce(json_agg(record order by record ->> 'openedAt', id), '[]') from cases
   where shipment_reference = shipments.reference) as cases,
  (select coalesce(json_agg(options.record order by position), '[]')
   from cases join options on options.case_id = cases.id
   where shipment_reference = shipments.reference) as options,
  (select coalesce(json_agg(record order by position), '[]') from bookings
   where shipment_reference = shipments.reference) as bookings`;

export interface RecordAndWorkspace extends WorkspaceNow {
  record: ShipmentRecord;
}

/** Reads a shipment's record, with the current time and policy. */
export async function readShipmentRecord(
  db: Database,
  { kind, id }: Locator,
): Promise<RecordAndWorkspace | undefined> {
  const [row] = await runPrepared<ShipmentRecord & WorkspaceNow>(
    db,
    `select ${wholeRecord}, workspace.* from shipments, (${workspaceNow}) as workspace
     where reference = ${referenceOf[kind]}`,
    id,
  );
  if (!row) return undefined;
  const { shipment, cases, options, bookings, ...workspace } = row;
  return { ...workspace, record: { shipment, cases, options, bookings } };
}

/** By reference. Those that do not exist are left out. */
export async function readShipmentRecords(db: Database, references: string[]) {
  const query = `select ${wholeRecord} from shipments where reference = any($1)`;
  const records = references.length > 0 ? await runOnce<ShipmentRecord>(db, query, references) : [];
  return new Map(records.map((record) => [record.shipment.reference, record]));
}

/** The read is a second statement so that it sees what the lock's last holder committed. */
export async function lockShipment(tx: Transaction, { kind, id }: Locator) {
  const lock = `select reference from shipments where reference = ${referenceOf[kind]} for update`;
  const [locked] = await runPrepared<{ reference: string }>(tx, lock, id);
  return locked && readShipmentRecord(tx, { kind: "shipment", id: locked.reference });
}

/** Locks the shipments that exist, and stops other transactions from creating those that do not. */
export async function lockShipments(tx: Transaction, references: string[]) {
  const existing = "select reference from shipments where reference = any($1)";

  // A missing row cannot be locked, so creators queue. That lock comes first, and rows in order
  // of reference, so that no two transactions wait for each other.
  const isAnyNew = (await runOnce(tx, existing, references)).length < new Set(references).size;
  if (isAnyNew) await takeLock(tx, "intake");
  const lock = `${existing} order by reference for update`;
  const locked = await runOnce<{ reference: string }>(tx, lock, references);
  return readShipmentRecords(
    tx,
    locked.map(({ reference }) => reference),
  );
}
