import { sql } from "kysely";
import type { Database, Transaction } from "../database.ts";
import type { CarrierTables } from "./tables.ts";

interface Names {
  handles: string[];
  wireReferences: string[];
}

/** Among this connector's bookings alone, so that one carrier can never speak for another. */
export async function findNotified(db: Database, connector: string, names: Names) {
  const { handles, wireReferences } = names;
  const { rows } = await sql<{ id: string }>`
    select id from bookings
    where record #>> '{action,connector,name}' = ${connector}
      and (wire_reference = any(${wireReferences})
        or record #> '{dispatch,handles}' ?| ${handles}
        or record #>> '{receipt,bookingReference}' = any(${handles}))
    order by wire_reference = any(${wireReferences}) desc, position desc
    limit 1
  `.execute(db);
  return rows[0]?.id;
}

/** False for a repeat. */
export async function keepNotification(
  tx: Transaction,
  row: CarrierTables["carrier_notifications"],
) {
  const kept = await tx
    .insertInto("carrier_notifications")
    .values(row)
    .onConflict((clash) => clash.doNothing())
    .returning("digest")
    .executeTakeFirst();
  return kept !== undefined;
}
