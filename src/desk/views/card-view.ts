import { presentAmong } from "../../domain/absence.ts";
import { guaranteeOf, onCancelling, onDenial, onLostReply } from "../../domain/booking/wording.ts";
import { isSame } from "../../domain/canonical.ts";
import { isSameAction, planOf } from "../../domain/decision/action.ts";
import { approversAmong, mayTakeOver } from "../../domain/decision/approvers.ts";
import { assessOption } from "../../domain/decision/assessment.ts";
import { sortedByOwner, withoutRemoved } from "../../domain/decision/attachment.ts";
import { briefOf } from "../../domain/decision/brief.ts";
import { deputiesOn } from "../../domain/decision/deputies.ts";
import { newerVersionOf } from "../../domain/decision/option.ts";
import { cardStatus, type Proposal } from "../../domain/decision/proposal.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { aloneRefusal } from "../../domain/plan/approval.ts";
import { found } from "../../domain/refusal.ts";
import { type Actor, may } from "../../domain/roles.ts";
import { accessTie } from "../../domain/second-person.ts";
import { colleagues } from "../../store/access/colleagues.ts";
import { attachmentsOn } from "../../store/attachments/attachments.ts";
import { findProposal, proposalsOn } from "../../store/desk/cases.ts";
import { type ShipmentContext, withShipmentSnapshot } from "../context.ts";
import { approvalRefusal, cardRefusal, heldByPlanRefusal } from "../decisions/refusals.ts";
import { unreadConfirmationRefusal } from "../mail/unread-confirmation.ts";
import type { CaseServices } from "../services.ts";
import { currentSituation } from "../situation.ts";
import { allowedAmong } from "./allowed.ts";

export const cardActions = ["approve", "deny", "present_again", "take_over"] as const;

const receiptFields = ["id", "bookingReference", "cost", "basis", "observedAt"];

/** The approval card. All of it comes from the frozen proposal and the validator. */
export function viewCard(services: CaseServices, actor: Actor, id: string) {
  return withShipmentSnapshot(services, { kind: "proposal", id }, (open) =>
    cardIn(open, actor, id),
  );
}

async function cardIn(open: ShipmentContext, actor: Actor, id: string) {
  const proposal = found(await findProposal(open.db, id), "proposal", id);
  const { action } = proposal;
  const situation = await currentSituation(open, action.caseId);

  const alike = (await proposalsOn(open.db, [action.caseId])).filter((each) =>
    isSameAction(each.action, action),
  );
  const upToThis = alike.slice(0, alike.findIndex((each) => each.id === id) + 1);
  const denied = upToThis.filter((each) => each.status === "denied");

  const obstacle = cardRefusal(proposal, situation, open);
  const status = cardStatus(proposal, obstacle);
  const isPending = proposal.status === "pending";
  const parties = { proposer: proposal.proposed.by, approver: actor };
  const approverObstacle =
    isPending && !obstacle
      ? (aloneRefusal(action) ??
        approvalRefusal(action, parties, situation) ??
        (await heldByPlanRefusal(action, actor, situation, open)) ??
        (await unreadConfirmationRefusal(action, open)))
      : null;
  const people = isPending && !obstacle ? await colleagues(open.db) : null;
  const mayDecide = may(actor.role, "decide");
  const option = situation.options.find(
    ({ id }) => action.kind === "book" && id === action.optionId,
  );
  const newer = option && status !== "approved" && newerVersionOf(option, situation.options);
  const { attachments } = sortedByOwner(
    withoutRemoved(await attachmentsOn(open.db, action.caseId)),
  );

  return {
    ...proposal,
    status,
    obstacle: isPending ? obstacle : null,
    approverObstacle,
    approvers: people && presentAmong(approversAmong(people, [proposal]), open.now),
    deputies: (isPending && !obstacle && deputiesOn(situation.case, id)) || null,
    accessTie: tieOn(proposal, actor),
    brief: briefOf(proposal, situation, open.record.bookings),
    shipmentReference: situation.shipment.reference,
    timeZone: situation.shipment.timeZone,
    challenges: upToThis.flatMap((each) => each.grounds?.challenges ?? []),
    denials: denied.flatMap(({ decided }) => decided ?? []),
    presentedAgainAs: alike[upToThis.length]?.id ?? null,
    supersededBy: newer ? assessOption(newer, situation) : null,
    revalued: isPending && !obstacle ? revaluationOf(proposal, situation) : null,
    attachments: attachments.filter(({ optionId }) => optionId === option?.id),
    bookingId: bookingMadeBy(proposal, open),
    receiptFields: action.kind === "book" ? receiptFields : [],
    ...(action.kind === "book" ? { onDenial, onLostReply } : onCancelling),
    guarantee: guaranteeOf(action.connector, action.kind),
    allowed: allowedAmong<(typeof cardActions)[number]>({
      approve: status === "ready_for_human_approval" && !approverObstacle,
      deny: isPending && mayDecide,
      present_again:
        status === "denied" && !planOf(action) && alike.at(-1)?.id === id && !obstacle && mayDecide,
      take_over:
        people !== null &&
        action.kind === "book" &&
        !action.plan &&
        mayTakeOver(actor, [proposal], people),
    }),
  };
}

/** An open card is checked as if its viewer were the approver. */
function tieOn({ status, grounds, proposed, decided }: Proposal, viewer: Actor): string | null {
  if (status === "denied" || !grounds?.needsManager) return null;
  const approver = decided?.by ?? viewer;
  return may(approver.role, "manage")
    ? (accessTie(proposed.by, approver)?.statement ?? null)
    : null;
}

/** A line's cost of lateness is no part of the action, so a card outlives a change to it. */
function revaluationOf({ action, grounds }: Proposal, situation: Situation) {
  if (action.kind !== "book") return null;
  const frozen = grounds?.assessment.options.find(({ id }) => id === action.optionId);
  if (!frozen) return null;
  const { netBenefit } = assessOption(frozen, situation);
  return isSame(netBenefit, frozen.netBenefit) ? null : { netBenefit };
}

function bookingMadeBy({ id, action }: Proposal, { record }: ShipmentContext): string | null {
  if (action.kind === "cancel") return action.bookingId;
  return record.bookings.find(({ authorization }) => authorization.proposalId === id)?.id ?? null;
}

/** A card as one row of a list. */
export function cardSummary(proposal: Proposal, situation: Situation, open: ShipmentContext) {
  const isPending = proposal.status === "pending";
  const obstacle = isPending ? cardRefusal(proposal, situation, open) : null;
  return { ...proposal, status: cardStatus(proposal, obstacle), obstacle };
}
