import { sql } from "kysely";
import { sum } from "../../domain/lists.ts";
import type { Database } from "../database.ts";

interface MailCounts {
  /** Replies that wait for a person. */
  toRead: number;
  /** Messages for a person to send, where there is no mail server. */
  toSend: number;
  undelivered: number;
  asked: number;
  answered: number;
}

/** Counts the mail of several cases at once, and returns a way to add up any of them. */
export async function countMail(db: Database, caseIds: string[]) {
  const { rows } = await sql<MailCounts & { caseId: string }>`
    select wanted.id as "caseId", waiting.*, stuck.*, requests.*
    from unnest(${[...new Set(caseIds)]}::text[]) as wanted (id),
    lateral (
      select count(*)::int as "toRead" from replies where case_id = wanted.id and needs_person
    ) as waiting,
    lateral (
      select count(*) filter (where record ->> 'status' = 'by_hand')::int as "toSend",
             count(*) filter (where record ->> 'status' <> 'by_hand')::int as undelivered
      from outgoing_mail where case_id = wanted.id and is_undelivered
    ) as stuck,
    lateral (
      select count(*)::int as asked,
             coalesce(sum((select 1 from replies where rfq_id = rfqs.id and is_answer limit 1)), 0)::int
               as answered
      from rfqs where case_id = wanted.id
    ) as requests
  `.execute(db);

  const byCase = new Map(rows.map((row) => [row.caseId, row]));
  return (ids: string[]): MailCounts => {
    const total = (what: keyof MailCounts) => sum(ids.map((id) => byCase.get(id)?.[what] ?? 0));
    return {
      toRead: total("toRead"),
      toSend: total("toSend"),
      undelivered: total("undelivered"),
      asked: total("asked"),
      answered: total("answered"),
    };
  };
}
