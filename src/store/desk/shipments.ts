import { sql } from "kysely";
import { hasMissedPromise, nextPromisePasses } from "../../domain/case/risk.ts";
import { isUndone, type Shipment, undeliveredLines } from "../../domain/case/shipment.ts";
import { laneOf, onwardDaysTaken } from "../../domain/facts/defaults.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database } from "../database.ts";
import { type PageRequest, readPage } from "../page.ts";
import { rowsInto, type Write } from "../write.ts";

export function shipmentRows(shipments: Shipment[], now: Instant): Write {
  const rows = shipments.map((shipment) => ({
    record: shipment,
    listed_in: shipment.listedIn,
    is_undone: isUndone(shipment),
    lane: laneOf(shipment),
    onward_days_taken: onwardDaysTaken(shipment),
    delivered_on: shipment.deliveredAt?.iso.slice(0, 10) ?? null,
    is_under_way: undeliveredLines(shipment).length > 0,
    missed_promise: hasMissedPromise(shipment, now),
    review_at: nextPromisePasses(shipment, now),
  }));
  return rowsInto("shipments", rows, "reference");
}

export interface ShipmentFilter extends PageRequest {
  missedPromise?: boolean;
  /** The start of a reference. */
  reference?: string;
}

export function pageOfShipments(db: Database, filter: ShipmentFilter) {
  const { missedPromise, reference } = filter;
  let query = db.selectFrom("shipments").select("reference").where("is_undone", "=", false);
  if (missedPromise !== undefined) query = query.where("missed_promise", "=", missedPromise);
  if (reference !== undefined) query = query.where("reference", "^@", reference);
  return readPage(db, query, "reference", filter);
}

/** The shipments still under way that this feed lists. */
export async function referencesListedIn(db: Database, feedId: string): Promise<string[]> {
  const rows = await db
    .selectFrom("shipments")
    .select("reference")
    .where("is_under_way", "=", true)
    .where(sql<boolean>`${feedId} = any(listed_in)`)
    .orderBy("reference")
    .execute();
  return rows.map(({ reference }) => reference);
}

export async function referencesToReview(db: Database, now: Instant, limit: number) {
  const rows = await db
    .selectFrom("shipments")
    .select("reference")
    .where("review_at", "<=", new Date(now))
    .orderBy("review_at")
    .limit(limit)
    .execute();
  return rows.map(({ reference }) => reference);
}
