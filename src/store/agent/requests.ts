import type { Selectable, Updateable } from "kysely";
import type { RunRequest } from "../../domain/agent/run.ts";
import type { Database, Transaction } from "../database.ts";
import { jsonb } from "../json.ts";
import type { AgentTables } from "./tables.ts";

export type StoredRequest = Selectable<AgentTables["agent_requests"]>;

export async function insertRequest(tx: Transaction, runId: string, request: RunRequest) {
  await tx
    .insertInto("agent_requests")
    .values({ run_id: runId, record: jsonb(request) })
    .execute();
}

/** Oldest first. */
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
