// One narrow row for each shipment, with all that its lists are searched, filtered and sorted by.
import { sql } from "kysely";
import { hasMissedPromise } from "../../domain/case/risk.ts";
import { isUndone } from "../../domain/case/shipment.ts";
import type { ShipmentRecord } from "../../domain/case/shipment-record.ts";
import {
  lateFrom,
  nextPromise,
  overviewOf,
  type ShipmentState,
  sortKeyOfName,
  stateOf,
} from "../../domain/find/overview.ts";
import { findablesOf, termsOf } from "../../domain/find/terms.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database } from "../database.ts";
import { type Page, type PageRequest, readRows, withTotal } from "../page.ts";
import { rowsInto, type Write } from "../write.ts";
import { hasParts, isRareFor, isUncommon, lookedUp, type Search } from "./search.ts";
import { readSorted, type Sort, type SortColumn } from "./sorted-page.ts";

/** Most news changes nothing here, and then the row is left alone. */
export function shipmentListRows(records: ShipmentRecord[], now: Instant): Write {
  const rows = records.map((record) => {
    const { shipment } = record;
    const { daysLate, goods, purchaseOrders } = overviewOf(record, now);
    return {
      reference: shipment.reference,
      state: isUndone(shipment) ? null : stateOf(shipment),
      missed_promise: hasMissedPromise(shipment, now),
      days_late: daysLate,
      late_from: lateFrom(record, now),
      promised_by: nextPromise(shipment.lines),
      goods: sortKeyOfName(goods[0]),
      purchase_order: sortKeyOfName(purchaseOrders[0]),
      terms: termsOf(findablesOf(record)),
    };
  });
  const { statementFor } = rowsInto("shipment_list", rows, "reference");
  return {
    rows,
    statementFor: (json) => `${statementFor(json)} where shipment_list is distinct from excluded`,
  };
}

/** The shipments that an earlier release stored, and that have not been listed since. */
export async function referencesToList(db: Database, limit: number): Promise<string[]> {
  const query = db.selectFrom("shipment_list").select("reference").where("terms", "is", null);
  const rows = await query.orderBy("reference").limit(limit).execute();
  return rows.map(({ reference }) => reference);
}

export const shipmentColumns = {
  reference: { type: "text", at: () => sql`reference` },
  daysLate: {
    type: "bigint",
    at: (now) => sql`greatest(days_late, case when late_from < ${now}::timestamptz
      then ceil(date_part('epoch', ${now}::timestamptz - late_from) / 86400)::int end)`,
  },
  promise: { type: "text", at: () => sql`promised_by` },
  goods: { type: "text", at: () => sql`goods` },
  purchaseOrder: { type: "text", at: () => sql`purchase_order` },
} satisfies Record<string, SortColumn>;

export interface ShipmentFilter {
  search?: Search;
  state?: ShipmentState;
  missedPromise?: boolean;
  minDaysLate?: number;
  /** The start of a reference. */
  reference?: string;
  sort?: Sort<keyof typeof shipmentColumns>;
  now: Instant;
}

function matching(db: Database, filter: ShipmentFilter, byIndex: (search: Search) => boolean) {
  const { search, state, missedPromise, minDaysLate, reference, now } = filter;
  const isLookedUp = search !== undefined && byIndex(search);
  // The rows that the index lists have the table's columns, and so stand in for it.
  const source = isLookedUp ? lookedUp(search).as("shipment_list") : "shipment_list";
  let query = db
    .selectFrom(source as "shipment_list")
    .select("reference")
    .where("state", "is not", null);
  if (search && !isLookedUp) query = query.where(hasParts(search));
  if (state) query = query.where("state", "=", state);
  if (missedPromise !== undefined) query = query.where("missed_promise", "=", missedPromise);
  if (minDaysLate) query = query.where(shipmentColumns.daysLate.at(now), ">=", minDaysLate);
  if (reference !== undefined) query = query.where("reference", "^@", reference);
  return query;
}

export function rowsOfShipments(db: Database, filter: ShipmentFilter, request: PageRequest) {
  const { sort = "reference", now } = filter;
  if (sort === "reference") {
    const query = matching(db, filter, (search) => isRareFor(search, request.limit));
    return readRows(db, query, "reference", request);
  }
  const order = { sort, columns: shipmentColumns, tie: "reference", now };
  return readSorted(db, matching(db, filter, isUncommon), order, request);
}

export async function pageOfShipments(
  db: Database,
  filter: ShipmentFilter,
  request: PageRequest,
): Promise<Page<{ reference: string }>> {
  const rows = await rowsOfShipments(db, filter, request);
  return withTotal(db, matching(db, filter, isUncommon), rows, request);
}
