import { sql } from "kysely";
import type { MessageStatus, TrackingMessage } from "../../domain/tracking/message.ts";
import { type Database, jsonb } from "../database.ts";

/** False if these very bytes are already kept. */
export async function keepMessage(db: Database, message: TrackingMessage, body: Buffer) {
  const inserted = await db
    .insertInto("tracking_messages")
    .values({ id: message.id, status: "received", record: jsonb(message), body })
    .onConflict((conflict) => conflict.column("id").doNothing())
    .returning("id")
    .execute();
  return inserted.length > 0;
}

export type ReadingOutcome = Partial<
  Pick<TrackingMessage, "format" | "events" | "warnings" | "reason">
>;

/** A message that was once read, or dismissed, does not come back to the inbox as unreadable. */
export async function recordReading(
  db: Database,
  id: string,
  status: MessageStatus,
  outcome: ReadingOutcome,
): Promise<void> {
  await db
    .updateTable("tracking_messages")
    .set({ status, record: sql`record || ${jsonb(outcome)}` })
    .where("id", "=", id)
    .$if(status === "unreadable", (query) => query.where("status", "=", "received"))
    .execute();
}

export function findMessage(db: Database, id: string) {
  const query = db.selectFrom("tracking_messages").select(["status", "record"]);
  return query.where("id", "=", id).executeTakeFirst();
}

export function findMessageWithBody(db: Database, id: string) {
  const query = db.selectFrom("tracking_messages").select(["record", "body"]);
  return query.where("id", "=", id).executeTakeFirst();
}

/** Claims the messages that no server finished reading, so that the others skip them for a while. */
export async function claimAbandonedMessages(db: Database, silenceMs: number): Promise<string[]> {
  const rows = await db
    .updateTable("tracking_messages")
    .set({ heard_from_at: sql`clock_timestamp()` })
    .where("status", "=", "received")
    .where("heard_from_at", "<=", sql<Date>`clock_timestamp() - ${silenceMs} * interval '1 ms'`)
    .returning("id")
    .execute();
  return rows.map(({ id }) => id);
}

/** Newest first. */
export function latestMessages(db: Database, count: number, status?: MessageStatus) {
  const query = db.selectFrom("tracking_messages").select(["status", "record"]);
  return (status ? query.where("status", "=", status) : query)
    .orderBy("position", "desc")
    .limit(count)
    .execute();
}
