import { unsettledStages } from "../booking/booking.ts";
import type { Case } from "../case/case.ts";

/** Shown beside a case's status: what it is waiting for. */
export const stages = [
  ...unsettledStages,
  "awaiting_approval",
  "ready_to_propose",
  "better_to_wait",
  "needs_quotes",
  "done",
] as const;
export type CaseStage = (typeof stages)[number];

interface Progress {
  hasReadyCard: boolean;
  hasOptions: boolean;
  recommends: "book" | "wait";
}

export function stageOf(current: Case, progress: Progress): CaseStage {
  if (current.unsettled) return current.unsettled;
  if (progress.hasReadyCard) return "awaiting_approval";
  if (current.status !== "detected") return "done";
  if (progress.recommends === "book") return "ready_to_propose";
  return progress.hasOptions ? "better_to_wait" : "needs_quotes";
}

/** A case in one of these stages shares its incident's row, since it needs no attention of its own. */
export const foldingStages: CaseStage[] = ["ready_to_propose", "better_to_wait", "needs_quotes"];
