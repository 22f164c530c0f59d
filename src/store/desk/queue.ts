import { type RawBuilder, sql } from "kysely";
import type { Case } from "../../domain/case/case.ts";
import type { ExceptionKind } from "../../domain/case/shipment.ts";
import { openClaimsOn } from "../../domain/claims/claim.ts";
import { storableMinor } from "../../domain/money.ts";
import type { Listing } from "../../domain/queue/listing.ts";
import { type CaseStage, foldingStages, ownTroubles } from "../../domain/queue/stage.ts";
import { type Actor, decidingRoles } from "../../domain/roles.ts";
import type { StepKind } from "../../domain/steps/step.ts";
import type { Instant } from "../../domain/time.ts";
import { type Database, jsonb } from "../database.ts";
import { hasParts, lookedUp, type Search } from "../find/search.ts";
import { shipmentColumns } from "../find/shipment-list.ts";
import { readSorted, type Sort, type SortColumn } from "../find/sorted-page.ts";
import { type PageRequest, readRows, withTotal } from "../page.ts";
import { rowsInto, type Write } from "../write.ts";

/** A case that was only ever there because of an import that has been undone leaves the lists. */
export function listingRows(listings: Listing[]): Write[] {
  const isUndone = (listing: Listing) => listing.case.closedBecause === "undone";
  const removal: Write = {
    rows: listings.filter(isUndone).map((listing) => ({ id: listing.case.id })),
    statementFor: (json) => `
      delete from queue where case_id = any(
        array(select id from jsonb_to_recordset(${json}) as (id text)))`,
  };
  const listed = listings.filter((listing) => !isUndone(listing));
  const rows = listed.map(({ case: current, ...listing }) => ({
    case_id: current.id,
    shipment_reference: current.shipmentReference,
    status: current.status,
    stage: listing.stage,
    step: listing.nextStep?.kind ?? null,
    deadlines: listing.deadlines,
    sort_key: listing.sortKey,
    is_snoozed: listing.isSnoozed,
    owner_id: current.owner?.id ?? null,
    exceptions: troublesOn(current),
    has_open_claim: openClaimsOn(current).length > 0,
    incident: listing.incident,
    units: current.risk.units,
    loss_minor: listing.loss && storableMinor(listing.loss.minor),
    approvers: listing.approvers,
    asks_admin: listing.asksAdmin,
    terms: listing.terms,
    policy_version: listing.policyVersion,
    review_at: listing.reviewAt,
    follow_up_at: listing.followUpAt,
  }));
  return [removal, rowsInto("queue", rows, "case_id")];
}

/** Delivered goods are at no risk, and their case is still found by what it claims for. */
function troublesOn({ risk, claims = [] }: Case): ExceptionKind[] {
  return [...new Set([...risk.exceptions, ...claims.map(({ kind }) => kind)])];
}

/** The references of shipments whose listings the clock or the policy has left behind. */
export async function staleInQueue(db: Database, now: Instant, limit: number): Promise<string[]> {
  const { rows } = await sql<{ reference: string }>`
    (select shipment_reference as reference from queue
     where review_at <= ${now} order by review_at limit ${limit})
    union
    (select shipment_reference from queue
     where stage <> 'done' and policy_version < (select max(version) from policies)
     order by policy_version limit ${limit})
  `.execute(db);
  return rows.map(({ reference }) => reference);
}

export async function dueForFollowUp(db: Database, now: Instant, limit: number): Promise<string[]> {
  const due = db.selectFrom("queue").select("case_id").where("follow_up_at", "<=", new Date(now));
  return (await due.orderBy("follow_up_at").limit(limit).execute()).map(({ case_id }) => case_id);
}

function ofShipment({ type, at }: SortColumn): SortColumn {
  return {
    type,
    at: (now) => sql`(select ${at(now)} from shipment_list where reference = shipment_reference)`,
  };
}

export const queueColumns = {
  reference: { type: "text", at: () => sql`shipment_reference` },
  daysLate: ofShipment(shipmentColumns.daysLate),
  promise: ofShipment(shipmentColumns.promise),
  goods: ofShipment(shipmentColumns.goods),
  purchaseOrder: ofShipment(shipmentColumns.purchaseOrder),
  lossOfWaiting: { type: "bigint", at: () => sql`loss_minor` },
} satisfies Record<string, SortColumn>;

export interface QueueFilter {
  status?: Case["status"];
  shipment?: string;
  needsAttention?: boolean;
  snoozed?: boolean;
  hasOpenClaim?: boolean;
  stage?: CaseStage;
  step?: StepKind;
  exception?: ExceptionKind;
  incident?: string;
  /** Null finds the cases that have no owner. */
  ownerIds?: string[] | null;
  /** `secondTo` lists the proposers beside whom this approver counts as a second person. */
  approver?: { isManager: boolean; isAdmin: boolean; secondTo: Actor[] };
  search?: Search;
  minDaysLate?: number;
  /** Left out, the most urgent come first. */
  sort?: Sort<keyof typeof queueColumns>;
  now: Instant;
}

/** An owner who has left, or may no longer decide, must not hide a case from the rest of the desk. */
export const hasNoOwner = sql<boolean>`(owner_id is null or owner_id not in (
  select id from users where not disabled and role = any(${decidingRoles})))`;

/** Its columns name no table, so that it means the same inside a subquery. */
function matching(filter: QueueFilter): RawBuilder<boolean> {
  const conditions = [
    given(filter.status, (status) => sql`status = ${status}`),
    given(filter.shipment, (reference) => sql`shipment_reference = ${reference}`),
    given(filter.needsAttention, (needs) => (needs ? sql`stage <> 'done'` : sql`stage = 'done'`)),
    given(filter.snoozed, (snoozed) => sql`is_snoozed = ${snoozed}`),
    given(filter.hasOpenClaim, (has) => (has ? sql`has_open_claim` : sql`not has_open_claim`)),
    given(filter.stage, (stage) => sql`stage = ${stage}`),
    given(filter.step, (step) => sql`step = ${step}`),
    given(filter.exception, (kind) => sql`${kind} = any(exceptions)`),
    given(filter.incident, (incident) => sql`incident = ${incident}`),
    given(filter.ownerIds, (ids) => (ids ? sql`owner_id in (${sql.join(ids)})` : hasNoOwner)),
    given(filter.approver, (approver) =>
      approver.isAdmin ? sql`(asks_admin or (${hasCardFor(approver)}))` : hasCardFor(approver),
    ),
    given(filter.minDaysLate, (days) => sql`${queueColumns.daysLate.at(filter.now)} >= ${days}`),
    given(filter.search, isFoundBy),
  ];
  return sql`(${sql.join([sql`true`, ...conditions.flat()], sql` and `)})`;
}

function given<Value>(value: Value | undefined, condition: (value: Value) => RawBuilder<unknown>) {
  return value === undefined ? [] : [condition(value)];
}

function hasCardFor({ isManager, secondTo }: NonNullable<QueueFilter["approver"]>) {
  return sql`approvers <> '[]' and exists (
    select from jsonb_to_recordset(approvers) as card ("needsManager" boolean, proposer jsonb)
    where (${isManager} or not "needsManager")
      and (proposer is null or proposer in (select jsonb_array_elements(${jsonb(secondTo)}))))`;
}

/** Lists the proposers of the ready cards that need a second person. */
export async function proposersAwaitingSecond(db: Database): Promise<Actor[]> {
  const { rows } = await sql<{ proposer: Actor }>`
    select distinct proposer from queue, jsonb_to_recordset(approvers) as card (proposer jsonb)
    where approvers <> '[]' and proposer is not null
  `.execute(db);
  return rows.map(({ proposer }) => proposer);
}

/** With more matching shipments than this, it is quicker to read the cases' own terms. */
const lookedUpMax = 2000;

function isFoundBy(search: Search) {
  const hasTerms = hasParts(search);
  if (search.share * search.shipments > lookedUpMax) return hasTerms;
  const references = sql`array(select reference from ${lookedUp(search)} as found)`;
  return sql`shipment_reference = any(${references}) and ${hasTerms}`;
}

function selectQueue(db: Database, filter: QueueFilter, fold: boolean) {
  const isFolding = sql`(stage = any(${foldingStages}) and not exceptions && ${ownTroubles})`;
  const isUnfolded = sql<boolean>`(incident is null or not ${isFolding} or not exists (
    select from queue as earlier
    where earlier.incident = queue.incident and earlier.sort_key < queue.sort_key
      and ${isFolding} and ${matching(filter)}))`;

  return db
    .selectFrom("queue")
    .select(["case_id", "shipment_reference", "stage", "exceptions", "incident"])
    .where(matching(filter))
    .$if(fold, (all) => all.where(isUnfolded));
}

export function rowsOfQueue(db: Database, filter: QueueFilter, request: PageRequest, fold = false) {
  const { sort, now } = filter;
  const query = selectQueue(db, filter, fold);
  if (!sort) return readRows(db, query, "sort_key", request);
  return readSorted(db, query, { sort, columns: queueColumns, tie: "case_id", now }, request);
}

export async function pageOfQueue(
  db: Database,
  filter: QueueFilter,
  request: PageRequest,
  fold = false,
) {
  const rows = await rowsOfQueue(db, filter, request, fold);
  return withTotal(db, selectQueue(db, filter, fold), rows, request);
}

interface IncidentTotals {
  name: string;
  cases: number;
  units: number;
  /** Null unless it is known for every case. */
  lossMinor: number | null;
}

export async function incidentTotals(db: Database, names: string[], filter: QueueFilter) {
  if (names.length === 0) return [];
  const { rows } = await sql<IncidentTotals & { caseIds: string[] }>`
    select incident as name, count(*)::integer as cases, sum(units)::float8 as units,
      case when count(loss_minor) = count(*) then sum(loss_minor)::float8 end as "lossMinor",
      jsonb_agg(case_id) as "caseIds"
    from queue where incident = any(${names}) and ${matching(filter)} group by incident
  `.execute(db);
  return rows;
}

/** A resolved case counts too, since it comes back if its goods do not arrive. */
export async function unfinishedCasesOf(db: Database, ownerId: string): Promise<string[]> {
  const rows = await db
    .selectFrom("queue")
    .select("case_id")
    .where("owner_id", "=", ownerId)
    .where((row) => row.or([row("status", "<>", "closed"), row("step", "is not", null)]))
    .execute();
  return rows.map(({ case_id }) => case_id);
}
