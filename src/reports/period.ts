import { sql } from "kysely";
import { invalid, refuseIf } from "../domain/refusal.ts";

/** Months such as "2027-01", both included. One that is left out sets no bound. */
export interface Period {
  from?: string;
  to?: string;
}

/** The condition on a table's `month`. */
export function within({ from, to }: Period) {
  if (from && to && from > to) {
    refuseIf(
      invalid("period_reversed", `The period starts in ${from}, after its end in ${to}.`, "from"),
    );
  }
  const bounds = [from && sql`month >= ${from}`, to && sql`month <= ${to}`].filter(Boolean);
  return sql<boolean>`${sql.join([sql`true`, ...bounds], sql` and `)}`;
}
