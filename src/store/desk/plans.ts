import { sql } from "kysely";
import type { Money } from "../../domain/money.ts";
import type { Plan, Presentation } from "../../domain/plan/plan.ts";
import type { Actor } from "../../domain/roles.ts";
import { type Database, json, jsonb, type Transaction } from "../database.ts";

export async function insertPlan(db: Database, plan: Plan): Promise<void> {
  const caseIds = plan.choices.map(({ caseId }) => caseId);
  await db
    .insertInto("plans")
    .values({ id: plan.id, case_ids: caseIds, record: json(plan) })
    .execute();
}

function planWithId(db: Database, id: string) {
  return db.selectFrom("plans").select(["record as plan", "presentation"]).where("id", "=", id);
}

export function findPlan(db: Database, id: string) {
  return planWithId(db, id).executeTakeFirst();
}

/** A plan says which shipments to lock, so its own lock comes before theirs. */
export function lockPlan(tx: Transaction, id: string) {
  return planWithId(tx, id).forUpdate().executeTakeFirst();
}

export async function savePresentation(tx: Transaction, id: string, presentation: Presentation) {
  const change = { presentation: jsonb(presentation) };
  await tx.updateTable("plans").set(change).where("id", "=", id).execute();
}

/**
 * What other plans have booked for the same rescue: on this plan's cases, on the shipments of their
 * vessels, and on the cases of any waiting or denied plan that has one of them.
 */
export async function spendOfEarlierPlans(db: Database, planId: string): Promise<number> {
  const { rows } = await sql<{ total: number }>`
    with own as (select case_ids from plans where id = ${planId}),
    selected as (
      select shipment_reference as reference from cases where id in (
        select unnest(plans.case_ids) from plans, own
        where plans.case_ids && own.case_ids
          and (plans.id = ${planId} or presentation ->> 'status' <> 'approved')
      )
    ),
    aboard as (
      select reference from shipments where is_under_way and incident in (
        select incident from shipments join cases on cases.shipment_reference = reference
        where cases.id in (select unnest(case_ids) from own)
      )
    )
    select coalesce(sum(spend_minor), 0)::float8 as total from bookings
    where shipment_reference in (table selected union table aboard)
      and record #>> '{action,plan,id}' <> ${planId}
  `.execute(db);
  return rows[0]?.total ?? 0;
}

/** The latest approved plan that weighed this case, if it has no card for it. */
export async function planLeavingOut(db: Database, caseId: string) {
  const { rows } = await sql<{ id: string; total: Money; hasCard: boolean }>`
    select id, presentation -> 'total' as total,
      presentation -> 'cards' @> ${jsonb([{ caseId }])} as "hasCard"
    from plans
    where case_ids @> array[${caseId}] and presentation ->> 'status' = 'approved'
    order by position desc limit 1
  `.execute(db);
  const [plan] = rows;
  return plan && !plan.hasCard ? { id: plan.id, total: plan.total } : null;
}

const listedMax = 10;

/** The latest plan with any of these cases, and those that were put up for approval, newest first. */
export async function plansOn(db: Database, caseIds: string[]) {
  const hasAny = sql<boolean>`case_ids && ${caseIds}::text[]`;
  const latest = sql<number>`(select max(position) from plans where ${hasAny})`;
  return db
    .selectFrom("plans")
    .select([
      "id",
      sql<Actor>`record -> 'madeBy'`.as("madeBy"),
      sql<string>`record ->> 'madeAt'`.as("madeAt"),
      sql<Money>`record -> 'spend'`.as("spend"),
      sql<Presentation["status"] | null>`presentation ->> 'status'`.as("presented"),
    ])
    .where(hasAny)
    .where(sql<boolean>`(presentation is not null or position = ${latest})`)
    .orderBy("position", "desc")
    .limit(listedMax)
    .execute();
}
