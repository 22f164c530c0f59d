import { type RawBuilder, sql } from "kysely";
import type { ShipmentFile } from "../../domain/case/file.ts";
import type { Database, Transaction } from "../database.ts";
import { takeLock } from "../locks.ts";

/** Anything that leads to one shipment. */
export interface Locator {
  kind: "shipment" | "case" | "proposal" | "booking";
  id: string;
}

function referenceAt({ kind, id }: Locator): RawBuilder<string> {
  switch (kind) {
    case "shipment":
      return sql`${id}`;
    case "case":
      return sql`(select shipment_reference from cases where id = ${id})`;
    case "booking":
      return sql`(select shipment_reference from bookings where id = ${id})`;
    case "proposal":
      return sql`(select shipment_reference from cases
                  where id = (select case_id from proposals where id = ${id}))`;
  }
}

// One statement is one snapshot, so a file is whole even when it is read without the lock.
async function filesWhere(db: Database, condition: RawBuilder<unknown>): Promise<ShipmentFile[]> {
  const { rows } = await sql<ShipmentFile>`
    select shipments.record as shipment,
      (select coalesce(jsonb_agg(record order by record ->> 'openedAt', id), '[]') from cases
       where shipment_reference = shipments.reference) as cases,
      (select coalesce(jsonb_agg(options.record order by position), '[]')
       from cases join options on options.case_id = cases.id
       where shipment_reference = shipments.reference) as options,
      (select coalesce(jsonb_agg(record order by position), '[]') from bookings
       where shipment_reference = shipments.reference) as bookings
    from shipments where ${condition}
  `.execute(db);
  return rows;
}

export async function readFile(db: Database, locator: Locator): Promise<ShipmentFile | undefined> {
  const [file] = await filesWhere(db, sql`reference = ${referenceAt(locator)}`);
  return file;
}

/** By reference. Those that do not exist are left out. */
export async function readFiles(db: Database, references: string[]) {
  const files = await filesWhere(db, sql`reference = any(${references})`);
  return new Map(files.map((file) => [file.shipment.reference, file]));
}

/** The read is a second statement so that it sees what the lock's last holder committed. */
export async function lockFile(tx: Transaction, locator: Locator) {
  const locked = await tx
    .selectFrom("shipments")
    .select("reference")
    .where("reference", "=", referenceAt(locator))
    .forUpdate()
    .executeTakeFirst();
  return locked && readFile(tx, { kind: "shipment", id: locked.reference });
}

/** Also holds the right to create those that do not exist. */
export async function lockFiles(tx: Transaction, references: string[]) {
  const existing = tx
    .selectFrom("shipments")
    .select("reference")
    .where(sql<boolean>`reference = any(${references})`);

  // A missing row cannot be locked, so creators queue. That lock comes first, and rows in order
  // of reference, so that no two transactions wait for each other.
  const isAnyNew = (await existing.execute()).length < new Set(references).size;
  if (isAnyNew) await takeLock(tx, "intake");
  await existing.orderBy("reference").forUpdate().execute();
  return readFiles(tx, references);
}
