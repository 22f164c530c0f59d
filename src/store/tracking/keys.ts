import { sql } from "kysely";
import type { Database, Transaction } from "../database.ts";

/** One spelling of an identifier, and a shipment that it leads to. None is ever taken away. */
export interface Key {
  key: string;
  reference: string;
}

function tableOf(keys: Key[]) {
  const [spellings, references] = [keys.map((it) => it.key), keys.map((it) => it.reference)];
  return sql`unnest(${spellings}::text[], ${references}::text[]) as given (key, reference)`;
}

export async function unknownKeys(db: Database, keys: Key[]): Promise<Key[]> {
  const { rows } = await sql<Key>`
    select key, reference from ${tableOf(keys)}
    where (select 1 from tracking_keys known
           where known.key = given.key and known.shipment_reference = given.reference) is null
  `.execute(db);
  return rows;
}

/** The caller holds the `intake` lock, so that no event looks for a key that is on its way. */
export async function addKeys(tx: Transaction, keys: Key[]): Promise<void> {
  if (keys.length === 0) return;
  await sql`
    insert into tracking_keys (key, shipment_reference)
    select key, reference from ${tableOf(keys)} on conflict do nothing
  `.execute(tx);
}

export async function referencesWithKeys(db: Database, keys: string[]): Promise<string[]> {
  const rows = await db
    .selectFrom("tracking_keys")
    .select("shipment_reference")
    .distinct()
    .where(sql<boolean>`key = any(${keys})`)
    .execute();
  return rows.map((row) => row.shipment_reference);
}

export const hasUntrackedReceipt = sql`
  status = 'booked' and tracked_receipt is distinct from md5(record ->> 'receipt')
`;

export async function referencesWithNewLegs(db: Database, limit: number): Promise<string[]> {
  const { rows } = await sql<{ reference: string }>`
    select distinct shipment_reference as reference from bookings
    where ${hasUntrackedReceipt} limit ${limit}
  `.execute(db);
  return rows.map(({ reference }) => reference);
}

export async function markLegsTracked(tx: Transaction, references: string[]): Promise<void> {
  await sql`
    update bookings set tracked_receipt = md5(record ->> 'receipt')
    where shipment_reference = any(${references}) and ${hasUntrackedReceipt}
  `.execute(tx);
}
