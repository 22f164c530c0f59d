import { isOrder, isUndelivered, type OutgoingMail } from "../../domain/mail/outgoing.ts";
import { nameKey } from "../../domain/names.ts";
import type { Instant } from "../../domain/time.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";

/** The caller holds the lock of the case's shipment. */
export async function saveOutgoing(tx: Transaction, mail: OutgoingMail): Promise<void> {
  const row = { record: jsonb(mail), due_at: mail.dueAt, is_undelivered: isUndelivered(mail) };
  await tx
    .insertInto("outgoing_mail")
    .values(row)
    .onConflict((clash) => clash.column("id").doUpdateSet(row))
    .execute();
}

const records = (db: Database) => db.selectFrom("outgoing_mail").select("record");

/** Oldest first. */
export async function outgoingBy(
  db: Database,
  column: "id" | "case_id" | "message_id",
  values: string[],
): Promise<OutgoingMail[]> {
  if (values.length === 0) return [];
  const rows = await records(db).where(column, "in", values).orderBy("position").execute();
  return rows.map(({ record }) => record);
}

export async function findOutgoing(db: Database, id: string): Promise<OutgoingMail | undefined> {
  return (await outgoingBy(db, "id", [id]))[0];
}

/** The orders that went out under these wire references, and their cancellations, oldest first. */
export async function ordersNaming(db: Database, references: string[]): Promise<OutgoingMail[]> {
  if (references.length === 0) return [];
  const rows = await records(db)
    .where(
      "case_id",
      "in",
      db.selectFrom("bookings").select("case_id").where("wire_reference", "in", references),
    )
    .orderBy("position")
    .execute();
  const isNamed = ({ subject }: OutgoingMail) => references.some((each) => subject.includes(each));
  return rows.map(({ record }) => record).filter((mail) => isOrder(mail) && isNamed(mail));
}

export async function dueOutgoing(db: Database, now: Instant, limit: number) {
  const due = records(db)
    .where("due_at", "<=", new Date(now))
    .orderBy("due_at")
    .orderBy("position");
  return (await due.limit(limit).execute()).map(({ record }) => record);
}

/** Newest first. */
export async function undeliveredOutgoing(db: Database, limit: number): Promise<OutgoingMail[]> {
  const query = records(db).where("is_undelivered", "=", true).orderBy("position", "desc");
  return (await query.limit(limit).execute()).map(({ record }) => record);
}

export async function rememberCustomerAddress(tx: Transaction, customer: string, address: string) {
  await tx
    .insertInto("customer_addresses")
    .values({ customer_key: nameKey(customer), address })
    .onConflict((clash) => clash.column("customer_key").doUpdateSet({ address }))
    .execute();
}

export async function customerAddress(db: Database, customer: string): Promise<string | null> {
  const query = db.selectFrom("customer_addresses").select("address");
  const row = await query.where("customer_key", "=", nameKey(customer)).executeTakeFirst();
  return row?.address ?? null;
}
