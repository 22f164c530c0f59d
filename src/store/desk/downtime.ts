// Going back to a machine's snapshot takes all evidence back with it. What remains is a stretch of
// time in which, by its own record, no server ran. So each running server marks that it is alive.
import { type Instant, minuteMs } from "../../domain/time.ts";
import type { Database } from "../database.ts";
import { runOnce, runPrepared } from "../prepared.ts";

export interface Downtime {
  /** The start of the earliest one that nobody has explained. A later one must not hide it. */
  since: Instant;
  from: Instant;
  until: Instant;
}

export const heartbeatMs = minuteMs;

/** A restart or an upgrade is over sooner. */
const isOverdue = `clock_timestamp() > alive_at + interval '${3 * heartbeatMs} milliseconds'`;
const from = `case when ${isOverdue} then alive_at else down_from end`;
const since = `coalesce(down_since, ${from})`;
const until = `case when ${isOverdue} then clock_timestamp() else down_until end`;

export const asInstant = (time: string) =>
  `to_char((${time}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** SQL for the latest downtime, including one that no heartbeat has recorded yet. */
export const latestDowntime = `
  case when down_from is not null or ${isOverdue}
    then json_build_object(
      'since', ${asInstant(since)}, 'from', ${asInstant(from)}, 'until', ${asInstant(until)})
  end`;

export async function recordHeartbeat(db: Database): Promise<void> {
  const columns = `down_since = ${since}, down_from = ${from}, down_until = ${until},
    alive_at = clock_timestamp()`;
  await runPrepared(db, `update workspace set ${columns}`);
}

export async function forgetDowntime(db: Database): Promise<void> {
  const columns =
    "down_since = null, down_from = null, down_until = null, alive_at = clock_timestamp()";
  await runOnce(db, `update workspace set ${columns}`);
}
