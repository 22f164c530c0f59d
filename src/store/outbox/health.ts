import type { Setback } from "../../domain/notify/channel.ts";
import type { Instant } from "../../domain/time.ts";
import type { Database } from "../database.ts";

export async function noteAttempt(
  db: Database,
  channel: string,
  at: Instant,
  setback: Setback | null,
) {
  const outcome = setback
    ? { is_failing: true, error: setback.error, error_at: at }
    : { is_failing: false, delivered_at: at };
  await db
    .insertInto("channel_health")
    .values({ channel, ...outcome })
    .onConflict((existing) => existing.column("channel").doUpdateSet(outcome))
    .execute();
}

export async function healthByChannel(db: Database) {
  const rows = await db.selectFrom("channel_health").selectAll().execute();
  return new Map(
    rows.map(({ channel, is_failing, delivered_at, error, error_at }) => [
      channel,
      {
        isFailing: is_failing,
        lastDeliveredAt: delivered_at?.toISOString() ?? null,
        lastError: error && error_at ? { message: error, at: error_at.toISOString() } : null,
      },
    ]),
  );
}
