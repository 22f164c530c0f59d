import { sql } from "kysely";
import type { Instant } from "../../domain/time.ts";
import type { CodeMeaning, FeedCode } from "../../domain/tracking/feed-code.ts";
import type { ReceivedEvent } from "../../domain/tracking/received-event.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";

/** One row for each unknown code of each event. */
const codesInEvents = sql`(
  select id, position, record, record ->> 'source' as source, record ->> 'format' as format, kind,
    record ->> (case kind when 'status' then 'code' else 'reasonCode' end) as code
  from tracking_events, jsonb_array_elements_text(record -> 'unknown') as kind
  where record -> 'unknown' is not null
) as seen`;

export interface SeenCode extends CodeMeaning {
  events: number;
  lastReceivedAt: Instant;
  latest: ReceivedEvent;
}

/** Those with no meaning come first, and among them the most frequent. */
export async function countUnknownCodes(db: Database, limit: number): Promise<SeenCode[]> {
  const { rows } = await sql<SeenCode>`
    select source, format, kind, code, meaning, events, "lastReceivedAt",
      (select record from tracking_events where id = latest_id) as latest
    from (
      select source, format, kind, code, count(*)::integer as events,
        max(record ->> 'receivedAt') as "lastReceivedAt",
        (array_agg(id order by position desc))[1] as latest_id
      from ${codesInEvents} group by source, format, kind, code
    ) as counted left join code_meanings using (source, format, kind, code)
    order by meaning is not null, events desc, source, code limit ${limit}
  `.execute(db);
  return rows;
}

const isCode = ({ source, format, kind, code }: FeedCode) =>
  sql<boolean>`(source, format, kind, code) = (${source}, ${format}, ${kind}, ${code})`;

export async function hasSeenCode(db: Database, code: FeedCode): Promise<boolean> {
  const { rows } = await sql`select from ${codesInEvents} where ${isCode(code)} limit 1`.execute(
    db,
  );
  return rows.length > 0;
}

export function readMeanings(db: Database) {
  return db.selectFrom("code_meanings").selectAll().execute();
}

export async function saveMeaning(tx: Transaction, meaning: CodeMeaning, actorId: string) {
  const row = { ...meaning, given_by: actorId, is_applied: false };
  await tx
    .insertInto("code_meanings")
    .values(row)
    .onConflict((conflict) =>
      conflict.columns(["source", "format", "kind", "code"]).doUpdateSet(row),
    )
    .execute();
}

/** The events that have this code, and do not yet have its present meaning. */
export async function eventIdsBehind(db: Database, given: CodeMeaning, limit: number) {
  const { rows } = await sql<{ id: string }>`
    select id from ${codesInEvents}
    where ${isCode(given)} and record -> 'explained' -> 'by' ->> kind is distinct from ${given.meaning}
    order by position limit ${limit}
  `.execute(db);
  return rows.map(({ id }) => id);
}

export async function markApplied(tx: Transaction, code: FeedCode): Promise<void> {
  await tx.updateTable("code_meanings").set({ is_applied: true }).where(isCode(code)).execute();
}

export async function rewriteEvents(tx: Transaction, events: ReceivedEvent[]): Promise<void> {
  await sql`
    update tracking_events set record = event
    from jsonb_array_elements(${jsonb(events)}) as event where id = event ->> 'id'
  `.execute(tx);
}
