import { unsettledStages } from "../booking/booking.ts";
import type { Case } from "./case.ts";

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

export function needsAttention(current: Case): boolean {
  return current.status === "detected" || current.unsettled !== null;
}

/** Sorts as text: unsettled bookings first, the most worrying on top, then the nearest promise. */
export function queueKeyOf(current: Case): string {
  const order = [...unsettledStages, "detected", "resolved", "closed"];
  const rank = order.indexOf(current.unsettled ?? current.status);
  const promise = current.risk.exposures[0]?.promisedBy.iso.slice(0, 10) ?? "9999-99-99";
  return `${rank} ${promise} ${current.id}`;
}
