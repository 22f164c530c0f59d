import { sql } from "kysely";
import type { Onward } from "../../domain/case/shipment.ts";
import { firstOnwardTimes, type OnwardTimes, onwardOn } from "../../domain/facts/defaults.ts";
import { type FactChange, type FactLog, logOf } from "../../domain/facts/statement.ts";
import { streams } from "../../domain/journal.ts";
import { groupBy } from "../../domain/lists.ts";
import { type Database, jsonb, type Transaction } from "../database.ts";

// A shipment's facts are kept once, on its stream of the journal. Its row is only their fold.

/** Each shipment's log, by reference. One that has no facts yet is left out. */
export async function readFactLogs(db: Database, references: string[]) {
  if (references.length === 0) return new Map<string, FactLog>();
  const { rows } = await sql<{ reference: string; facts: FactChange }>`
    select reference, data -> 'facts' as facts
    from unnest(${references}::text[]) as sought (reference),
      lateral (select seq, data from journal
               where stream = ${streams.shipment("")} || reference and data ? 'facts') as entry
    order by seq
  `.execute(db);
  const changes = [...groupBy(rows, ({ reference }) => reference)];
  return new Map(changes.map(([reference, all]) => [reference, logOf(all.map((it) => it.facts))]));
}

export async function readOnwardTimes(db: Database): Promise<OnwardTimes> {
  const row = await db.selectFrom("workspace").select("onward_times").executeTakeFirst();
  return row?.onward_times ?? firstOnwardTimes;
}

export async function saveOnwardTimes(tx: Transaction, times: OnwardTimes): Promise<void> {
  await tx
    .updateTable("workspace")
    .set({ onward_times: jsonb(times) })
    .execute();
}

/** Recent enough to reflect the lane as it is now. */
const deliveriesPerLane = 20;

/** By lane: its onward time as set, or as its latest deliveries took. */
export async function onwardOnLanes(db: Database, lanes: string[]): Promise<Map<string, Onward>> {
  if (lanes.length === 0) return new Map();
  const times = await readOnwardTimes(db);
  const { rows } = await sql<{ lane: string; days: number[] }>`
    select sought.lane, array(
      select onward_days_taken from shipments
      where lane = sought.lane and onward_days_taken is not null
      order by delivered_on desc, reference limit ${deliveriesPerLane}
    ) as days
    from unnest(${lanes}::text[]) as sought (lane)
  `.execute(db);
  return new Map(rows.map(({ lane, days }) => [lane, onwardOn(lane, times, days)]));
}

/** The shipments under way whose lane has another onward time than the one in their ETA. */
export async function referencesWithOldOnward(db: Database, limit: number): Promise<string[]> {
  const onLanes = db
    .selectFrom("shipments")
    .where("is_under_way", "=", true)
    .where("lane", "is not", null)
    .where("lane_onward", "is not", null);
  const inUse = await onLanes.select("lane").distinct().execute();
  const lanes = inUse.flatMap(({ lane }) => lane ?? []);
  if (lanes.length === 0) return [];

  const current = jsonb(Object.fromEntries(await onwardOnLanes(db, lanes)));
  const rows = await onLanes
    .select("reference")
    .where(sql<boolean>`lane_onward <> ${current} -> lane`)
    .orderBy("reference")
    .limit(limit)
    .execute();
  return rows.map(({ reference }) => reference);
}
