// The numbers that the product puts on orders, receipts, letters and plans are not among a shipment's
// terms. Each is looked up whole, and stands for something that is.

import { sql } from "kysely";
import { caseNumberIn } from "../../domain/case/ids.ts";
import { wireReferencesIn } from "../../domain/decision/action.ts";
import type { Database } from "../database.ts";

/** The ids of the booking or the cases that a number of ours in this text stands for. */
export async function idsNamedIn(db: Database, text: string): Promise<string[]> {
  const found = await queryFor(text.trim())?.execute(db);
  return found?.rows.map(({ id }) => id) ?? [];
}

function queryFor(text: string) {
  type Row = { id: string };
  const [order] = wireReferencesIn(text);
  if (order) return sql<Row>`select id from bookings where wire_reference = ${order}`;

  if (/^rcpt_[0-9a-f]{20}$/i.test(text)) {
    return sql<Row>`
      select id from bookings where record #>> '{receipt,id}' = ${text.toLowerCase()}`;
  }
  if (/^PLN-\w+$/i.test(text)) {
    return sql<Row>`select unnest(case_ids) as id from plans where id = ${text.toUpperCase()}`;
  }
  const number = caseNumberIn(text);
  if (number) return sql<Row>`select id from cases where id like ${`SCX-____-${number}`}`;
  return undefined;
}
