import type { Instant } from "../../domain/time.ts";
import type { Transaction } from "../database.ts";

// Work that was waiting when the backup was taken has most likely been done since.

/** Their sessions have moved on, and driving them again would be billed again. */
export async function endLiveRuns(tx: Transaction, because: string): Promise<number> {
  const ended = await tx
    .updateTable("agent_runs")
    .set({ ended_because: because, is_awake: false, trouble: null })
    .where("ended_because", "is", null)
    .executeTakeFirstOrThrow();
  return Number(ended.numUpdatedRows);
}

/** They would be delivered twice, or announce what is long past. */
export async function withdrawWaitingMessages(tx: Transaction, at: Instant, remark: string) {
  const withdrawn = await tx
    .updateTable("outbox")
    .set({ status: "withdrawn", due_at: null, ended_at: at, remark })
    .where("status", "=", "waiting")
    .executeTakeFirstOrThrow();
  return Number(withdrawn.numUpdatedRows);
}
