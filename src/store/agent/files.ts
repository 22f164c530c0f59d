import { sql } from "kysely";
import type { Filing, Run } from "../../domain/agent/run.ts";
import { streams } from "../../domain/journal.ts";
import type { Database, Transaction } from "../database.ts";

export async function saveContent(tx: Transaction, runId: string, sha256: string, content: Buffer) {
  await tx
    .insertInto("agent_files")
    .values({ run_id: runId, sha256, content })
    .onConflict((clash) => clash.doNothing())
    .execute();
}

export async function findContent(db: Database, runId: string, sha256: string) {
  const row = await db
    .selectFrom("agent_files")
    .select("content")
    .where("run_id", "=", runId)
    .where("sha256", "=", sha256)
    .executeTakeFirst();
  return row?.content;
}

/** A run's files are listed from the journal alone, oldest first, so no list can differ. */
export async function filingsOf(db: Database, run: Run): Promise<Filing[]> {
  const rows = await db
    .selectFrom("journal")
    .select(sql<Filing>`data #> '{agent,filing}'`.as("filing"))
    .where("stream", "=", streams.case(run.caseId))
    .where("type", "=", "agent.filed")
    .where(sql<string>`data #>> '{agent,runId}'`, "=", run.id)
    .orderBy("seq")
    .execute();
  return rows.map(({ filing }) => filing);
}
