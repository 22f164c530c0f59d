// Going back to a machine's snapshot takes all evidence back with it. What remains is a stretch of
// time in which, by its own record, no server ran. So each running server marks that it is alive.
import { type Instant, minuteMs } from "../../domain/time.ts";
import type { Database } from "../database.ts";
import { runOnce, runPrepared } from "../prepared.ts";

export interface Downtime {
  from: Instant;
  until: Instant;
}

export const heartbeatMs = minuteMs;

/** A restart or an upgrade is over sooner. */
const isOverdue = `clock_timestamp() > alive_at + interval '${3 * heartbeatMs} milliseconds'`;
const from = `case when ${isOverdue} then alive_at else down_from end`;
const until = `case when ${isOverdue} then clock_timestamp() else down_until end`;

export const asInstant = (time: string) =>
  `to_char((${time}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** A column of `workspace`. It does not wait for the next heartbeat, which a send could overtake. */
export const latestDowntime = `
  case when down_from is not null or ${isOverdue}
    then json_build_object('from', ${asInstant(from)}, 'until', ${asInstant(until)})
  end`;

export async function recordHeartbeat(db: Database): Promise<void> {
  const columns = `down_from = ${from}, down_until = ${until}, alive_at = clock_timestamp()`;
  await runPrepared(db, `update workspace set ${columns}`);
}

export async function forgetDowntime(db: Database): Promise<void> {
  const columns = "down_from = null, down_until = null, alive_at = clock_timestamp()";
  await runOnce(db, `update workspace set ${columns}`);
}
