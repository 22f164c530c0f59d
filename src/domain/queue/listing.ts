import { unsettledStages } from "../booking/booking.ts";
import type { Case } from "../case/case.ts";
import type { Shipment } from "../case/shipment.ts";
import type { Proposal } from "../decision/proposal.ts";
import type { Money } from "../money.ts";
import type { Actor } from "../roles.ts";
import type { Instant } from "../time.ts";
import type { Deadline } from "./deadline.ts";
import type { CaseStage } from "./stage.ts";

/** A case's place in the queue, and what it is found by. */
export interface Listing {
  case: Case;
  stage: CaseStage;
  sortKey: string;
  isSnoozed: boolean;
  incident: string | null;
  loss: Money | null;
  /** One for each card that is ready. */
  approvers: Approvers[];
  words: string[];
  policyVersion: number;
  /** When the clock alone will next change it. */
  reviewAt: Instant | null;
}

export interface Approvers {
  needsManager: boolean;
  /** The proposer as the card has them, where a second person is needed. */
  proposer: Actor | null;
}

export function approversOf({ grounds, proposed }: Pick<Proposal, "grounds" | "proposed">) {
  return {
    needsManager: grounds?.needsManager ?? true,
    proposer: grounds?.needsSecondPerson ? proposed.by : null,
  } satisfies Approvers;
}

/** Cases on one sailing are one incident, however each source spells the ship. */
export function incidentOf({ vessel, voyage }: Shipment): string | null {
  if (!vessel) return null;
  return `${vessel} ${voyage ?? ""}`.toUpperCase().replace(/\s+/g, " ").trim();
}

const ranks = [...unsettledStages, "detected", "resolved", "closed"];
const never = "9999-99-99";

/**
 * Sorts as text: unsettled bookings, the most worrying on top; then the hour in which the best
 * option expires; then the most money at risk; then the nearest promise. Finished cases are last,
 * newest first.
 */
export function sortKeyOf(current: Case, deadline: Deadline | null, loss: Money | null): string {
  const rank = ranks.indexOf(current.unsettled ?? current.status);
  if (!current.unsettled && current.status !== "detected") {
    return [rank, largestFirst(Date.parse(current.openedAt)), current.id].join(" ");
  }
  const hour = deadline?.at.slice(0, 13) ?? never;
  const promise = current.risk.exposures[0]?.promisedBy.iso.slice(0, 10) ?? never;
  return [rank, hour, largestFirst(loss?.minor ?? 0), promise, current.id].join(" ");
}

function largestFirst(amount: number): string {
  return String(Math.max(0, Number.MAX_SAFE_INTEGER - amount)).padStart(16, "0");
}
