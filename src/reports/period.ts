import { sql } from "kysely";
import { invalid, Refused } from "../domain/refusal.ts";

/** Months such as "2027-01", both included. One that is left out sets no bound. */
export interface Period {
  from?: string;
  to?: string;
}

/** The condition on a table's `month`. */
export function within({ from, to }: Period) {
  if (from && to && from > to) {
    const message = `The period starts in ${from}, after its end in ${to}.`;
    throw new Refused(invalid("period_reversed", message, "from"));
  }
  const bounds = [from && sql`month >= ${from}`, to && sql`month <= ${to}`].filter(Boolean);
  return sql<boolean>`${sql.join([sql`true`, ...bounds], sql` and `)}`;
}
