import { sql } from "kysely";
import { firstOnwardTimes, type OnwardTimes } from "../../domain/facts/defaults.ts";
import { type FactChange, type FactLog, logOf } from "../../domain/facts/statement.ts";
import { streams } from "../../domain/journal.ts";
import { groupBy } from "../../domain/lists.ts";
import type { Database, Transaction } from "../database.ts";
import { jsonb } from "../json.ts";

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

/** By lane: the days that its latest deliveries took from the last stop to the door. */
export async function daysTakenOn(db: Database, lanes: string[]): Promise<Map<string, number[]>> {
  const { rows } = await sql<{ lane: string; days: number[] }>`
    select sought.lane, array(
      select onward_days_taken from shipments
      where lane = sought.lane and onward_days_taken is not null
      order by delivered_on desc, reference limit ${deliveriesPerLane}
    ) as days
    from unnest(${lanes}::text[]) as sought (lane)
  `.execute(db);
  return new Map(rows.map(({ lane, days }) => [lane, days]));
}

/** The shipments under way whose ETA is for a place on the way. */
export async function referencesOnLanes(db: Database): Promise<string[]> {
  const rows = await db
    .selectFrom("shipments")
    .select("reference")
    .where("is_under_way", "=", true)
    .where("lane", "is not", null)
    .orderBy("reference")
    .execute();
  return rows.map(({ reference }) => reference);
}
