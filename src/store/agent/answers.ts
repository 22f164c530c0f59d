import { sql } from "kysely";
import type { Answer } from "../../domain/agent/run.ts";
import type { Database } from "../database.ts";
import { json } from "../json.ts";

const parts = ["proposal_id as proposalId", "ruling", "result"] as const;

/** By the id of the call. */
export async function answersOf(db: Database, runId: string): Promise<Map<string, Answer>> {
  const rows = await db
    .selectFrom("agent_answers")
    .select(["call_id", ...parts])
    .where("run_id", "=", runId)
    .execute();
  return new Map(rows.map(({ call_id, ...answer }) => [call_id, answer]));
}

/** The first to give a part has the last word on it. Returns the answer as it then stands. */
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
