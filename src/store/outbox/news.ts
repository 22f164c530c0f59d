import { sql } from "kysely";
import type { QueuedCase } from "../../domain/notify/bulletin.ts";
import type { NearDeadline } from "../../domain/notify/deadlines.ts";
import { gathering, type News, type NewsItem } from "../../domain/notify/news.ts";
import type { Instant } from "../../domain/time.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";
import { hasNoOwner } from "../desk/queue.ts";
import { rowsInto, type Write } from "../write.ts";

/** One row, however many cases, to go in the statement that writes them. */
export function newsRows(items: NewsItem[], actorId: string, at: Instant): Write {
  return rowsInto("news", items.length > 0 ? [{ at, actor_id: actorId, items }] : []);
}

const interval = (ms: number) => sql.lit(`${ms} ms`);

/** When what has been gathered is to be told, or null if there is nothing. */
export const newsDueAt = sql<{ at: Date | null }>`
  select case when (select min(heard_from_at) from imports where status = 'running') is null
    then least(max(at) + interval ${interval(gathering.quietMs)},
               min(at) + interval ${interval(gathering.longestMs)})
    else min(at) + interval ${interval(gathering.longestInImportMs)} end as at
  from news`;

/** All the gathered news, oldest first, if it is due. */
export async function dueNews(db: Database, now: Instant) {
  const rows = await db
    .selectFrom("news")
    .select(["position", "actor_id", "items"])
    .where(sql<boolean>`(${newsDueAt}) <= ${now}`)
    .orderBy("position")
    .execute();
  return {
    positions: rows.map(({ position }) => position),
    news: rows.flatMap(({ actor_id: actorId, items }) =>
      items.map((item): News => ({ ...item, actorId })),
    ),
  };
}

/** Takes all of these rows, or none and returns false if another server has taken any. */
export async function takeNews(tx: Transaction, positions: number[]): Promise<boolean> {
  const these = sql<boolean>`position = any(${positions})`;
  const query = tx.selectFrom("news").select("position").where(these).orderBy("position");
  if ((await query.forUpdate().execute()).length < positions.length) return false;
  await tx.deleteFrom("news").where(these).execute();
  return true;
}

function selectQueued(db: Database) {
  return db
    .selectFrom("queue")
    .select(["case_id as id", "shipment_reference as reference", "stage", "sort_key as sortKey"])
    .select(["is_snoozed as isSnoozed", "incident", "approvers"])
    .select(sql<string | null>`case when not ${hasNoOwner} then owner_id end`.as("ownerId"))
    .select(["deadlines", sql<number>`units::float8`.as("units")]);
}

export function queuedWithIds(db: Database, ids: string[]): Promise<QueuedCase[]> {
  return selectQueued(db).where(sql<boolean>`case_id = any(${ids})`).execute();
}

export function queuedNeedingAttention(db: Database): Promise<QueuedCase[]> {
  return selectQueued(db).where("stage", "<>", "done").execute();
}

export const hasUntoldDeadline = sql`not deadlines_told @> deadlines`;

/** Marks a batch of near deadlines as told. A case that is being changed is left for the next. */
export async function takeUntoldDeadlines(tx: Transaction, limit: number) {
  const { rows } = await sql<{ caseId: string; untold: NearDeadline[] }>`
    with due as (
      select case_id, (select jsonb_agg(deadline) from jsonb_array_elements(deadlines) as deadline
                       where not deadlines_told @> jsonb_build_array(deadline)) as untold
      from queue where ${hasUntoldDeadline} order by case_id limit ${limit} for update skip locked
    )
    update queue set deadlines_told = deadlines_told || untold
    from due where queue.case_id = due.case_id returning queue.case_id as "caseId", untold
  `.execute(tx);
  return rows;
}

/** Returns false if it has been told already. */
export async function markTold(tx: Transaction, caseId: string, deadline: NearDeadline) {
  const { rows } = await sql`
    update queue set deadlines_told = deadlines_told || ${jsonb([deadline])}
    where case_id = ${caseId} and not deadlines_told @> ${jsonb([deadline])} returning case_id
  `.execute(tx);
  return rows.length > 0;
}
