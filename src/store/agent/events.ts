import { sql } from "kysely";
import type { Database } from "../database.ts";
import { json } from "../json.ts";

/** An event that is seen again keeps its first place, so that no replay can reorder the log. */
export async function appendEvents(db: Database, runId: string, events: { id: string }[]) {
  for (const event of events) {
    await db
      .insertInto("agent_events")
      .values({ run_id: runId, id: event.id, event: json(event) })
      .onConflict((clash) =>
        clash.columns(["run_id", "id"]).doUpdateSet({ event: sql`excluded.event` }),
      )
      .execute();
  }
}

export async function readEvents<Event>(db: Database, runId: string): Promise<Event[]> {
  const rows = await db
    .selectFrom("agent_events")
    .select("event")
    .where("run_id", "=", runId)
    .orderBy("position")
    .execute();
  return rows.map(({ event }) => event as Event);
}
