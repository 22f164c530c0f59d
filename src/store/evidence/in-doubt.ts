import { sql } from "kysely";
import type { Database } from "../database.ts";

// What a history that the database has lost could have carried further.

export async function referencesWithUnsettled(db: Database): Promise<string[]> {
  const unsettled = db.selectFrom("bookings").where("is_unsettled", "=", true);
  const rows = await unsettled.select("shipment_reference").distinct().execute();
  return rows.map((row) => row.shipment_reference);
}

/** Cards that still wait for a decision, on cases that have not moved on since. */
export async function undecidedProposals(db: Database) {
  const rows = await db
    .selectFrom("proposals")
    .innerJoin("cases", "cases.id", "proposals.case_id")
    .select("proposals.record")
    .where("proposals.status", "=", "pending")
    .where(
      sql<boolean>`(proposals.record #>> '{action,kind}' = 'cancel'
        or proposals.record #> '{action,caseVersion}' = cases.record -> 'version')`,
    )
    .orderBy("proposals.position")
    .execute();
  return rows.map(({ record }) => record);
}
