import { sql } from "kysely";
import type { Instant } from "../domain/time.ts";
import type { Database } from "../store/database.ts";
import { type Period, within } from "./period.ts";

const names = {
  mode: sql`mode`,
  carrier: sql`carrier`,
  lane: sql`coalesce(origin || ' → ' || destination, 'To ' || destination, 'From ' || origin)`,
  month: sql`month`,
};

export type Dimension = keyof typeof names;
export const dimensions = Object.keys(names) as Dimension[];

/** The period selects lines by the month of their promise. */
export interface OnTimeFilter extends Period {
  by: Dimension;
  mode?: string;
  carrier?: string;
  /** The most groups to list. The total always counts them all. */
  limit?: number;
}

interface Counts {
  lines: number;
  late: number;
  overdue: number;
  daysLate: number;
}

export type OnTimeGroup = Awaited<ReturnType<typeof onTimeReport>>["groups"][number];

/**
 * A line counts once it is delivered or its promise has passed. Leaving the overdue out would
 * flatter whoever is latest. Months come latest first, and other groups largest first.
 */
export async function onTimeReport(db: Database, now: Instant, filter: OnTimeFilter) {
  const { by, mode, carrier, limit = null } = filter;
  const { rows } = await sql<Counts & { name: string | null; total: Counts; groups: number }>`
    with spellings as (
      select ${names[by]} collate "C" as name, sum(lines) as lines,
             sum(lines) filter (where days_late is distinct from 0) as late,
             sum(lines) filter (where days_late is null) as overdue,
             sum(lines::bigint * days_late) as days_late
      from promises
      where ${within(filter)} and (due_at is null or due_at < ${now})
        ${mode ? sql`and lower(mode) = lower(${mode})` : sql``}
        ${carrier ? sql`and lower(carrier) = lower(${carrier})` : sql``}
      group by 1
    ), groups as (
      select min(name) as name, sum(lines)::bigint as lines,
             coalesce(sum(late), 0)::bigint as late, coalesce(sum(overdue), 0)::bigint as overdue,
             coalesce(sum(days_late), 0)::bigint as "daysLate"
      from spellings group by lower(name collate "default")
    )
    select *, count(*) over () as groups,
           jsonb_build_object('lines', sum(lines) over (), 'late', sum(late) over (),
             'overdue', sum(overdue) over (), 'daysLate', sum("daysLate") over ()) as total
    from groups
    order by ${by === "month" ? sql`name desc` : sql`lines desc, name`}
    limit ${limit}
  `.execute(db);

  return {
    total: figuresOf(rows[0]?.total ?? { lines: 0, late: 0, overdue: 0, daysLate: 0 }),
    groups: rows.map((row) => ({ name: row.name, ...figuresOf(row) })),
    groupCount: rows[0]?.groups ?? 0,
  };
}

function figuresOf({ lines, late, overdue, daysLate }: Counts) {
  const onTime = lines - late;
  const deliveredLate = late - overdue;
  return {
    lines,
    onTime,
    late,
    overdue,
    onTimeRate: lines > 0 ? onTime / lines : null,
    averageDaysLate: deliveredLate > 0 ? daysLate / deliveredLate : null,
  };
}
