import type { Transaction } from "../database.ts";

/** The agent's sessions have moved on since the backup, and driving them again would be billed. */
export async function endLiveRuns(tx: Transaction, because: string): Promise<number> {
  const ended = await tx
    .updateTable("agent_runs")
    .set({ ended_because: because, is_awake: false, trouble: null })
    .where("ended_because", "is", null)
    .executeTakeFirstOrThrow();
  return Number(ended.numUpdatedRows);
}
