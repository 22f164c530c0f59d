import { type Selectable, sql, type Updateable } from "kysely";
import type { Answer, RunRequest } from "../../domain/agent/run.ts";
import { type Database, json, jsonb, type Transaction } from "../database.ts";
import type { AgentTables } from "./tables.ts";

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

export type StoredRequest = Selectable<AgentTables["agent_requests"]>;

export async function insertRequest(tx: Transaction, runId: string, request: RunRequest) {
  await tx
    .insertInto("agent_requests")
    .values({ run_id: runId, record: jsonb(request) })
    .execute();
}

/** Returns the run's requests, oldest first. */
export function requestsOf(db: Database, runId: string): Promise<StoredRequest[]> {
  const requests = db.selectFrom("agent_requests").selectAll();
  return requests.where("run_id", "=", runId).orderBy("id").execute();
}

export function isOutstanding({ status }: StoredRequest): boolean {
  return status === "queued" || status === "sending";
}

export async function markRequest(
  db: Database,
  id: number,
  progress: Pick<Updateable<AgentTables["agent_requests"]>, "status" | "alike_before" | "problem">,
): Promise<void> {
  await db.updateTable("agent_requests").set(progress).where("id", "=", id).execute();
}

const parts = ["proposal_id as proposalId", "ruling", "result"] as const;

/** The map's keys are the ids of the calls. */
export async function answersOf(db: Database, runId: string): Promise<Map<string, Answer>> {
  const rows = await db
    .selectFrom("agent_answers")
    .select(["call_id", ...parts])
    .where("run_id", "=", runId)
    .execute();
  return new Map(rows.map(({ call_id, ...answer }) => [call_id, answer]));
}

/** Each part of an answer is written only once. Returns the answer as it is stored. */
export function addToAnswer(
  db: Database,
  call: { runId: string; callId: string },
  { proposalId, ruling, result }: Partial<Answer>,
): Promise<Answer> {
  return db
    .insertInto("agent_answers")
    .values({
      run_id: call.runId,
      call_id: call.callId,
      proposal_id: proposalId ?? null,
      ruling: ruling ? json(ruling) : null,
      result: result ? json(result) : null,
    })
    .onConflict((clash) =>
      clash.columns(["run_id", "call_id"]).doUpdateSet({
        proposal_id: sql`coalesce(agent_answers.proposal_id, excluded.proposal_id)`,
        ruling: sql`coalesce(agent_answers.ruling, excluded.ruling)`,
        result: sql`coalesce(agent_answers.result, excluded.result)`,
      }),
    )
    .returning(parts)
    .executeTakeFirstOrThrow();
}
