import { sql } from "kysely";
import type { Addressee } from "../../domain/notify/channel.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database } from "../database.ts";

export function enabledAddressees(db: Database): Promise<Addressee[]> {
  return db
    .selectFrom("users")
    .select(["id", "name", "role", "email"])
    .where("disabled", "=", false)
    .orderBy("email")
    .execute();
}

/** Quotes that expire in this span, on cases that are waiting for someone, and have had no warning. */
export async function unwarnedQuotes(db: Database, after: Instant, by: Instant) {
  // A listing is reviewed no later than its next expiry, which lets an index find the few.
  const { rows } = await sql<{ optionId: string; caseId: string }>`
    select options.id as "optionId", options.case_id as "caseId"
    from queue join options using (case_id)
    where queue.review_at <= ${by} and queue.stage in ('ready_to_propose', 'awaiting_approval')
      and (options.record ->> 'expiresAt')::timestamptz > ${after}
      and (options.record ->> 'expiresAt')::timestamptz <= ${by}
      and not exists (select from outbox where expiring_option_id = options.id)
    order by queue.review_at, options.position
  `.execute(db);
  return rows;
}
