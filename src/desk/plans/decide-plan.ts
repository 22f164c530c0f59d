import type { Booking } from "../../domain/booking/booking.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import type { Change } from "../../domain/case/shipment-record.ts";
import { cardStatus, type Decision } from "../../domain/decision/proposal.ts";
import { planApproverRefusal } from "../../domain/decision/validator.ts";
import { formatMoney } from "../../domain/money.ts";
import { planDecisionRefusal, reasonToLeaveOut, totalMinorOf } from "../../domain/plan/approval.ts";
import type { LeftOut, Presentation } from "../../domain/plan/plan.ts";
import { conflict, found, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import type { Transaction } from "../../store/database.ts";
import { lockPlan, spendOfEarlierPlans } from "../../store/desk/plans.ts";
import { takeLock } from "../../store/locks.ts";
import { commitAll, type PendingChanges } from "../commit.ts";
import { readContext } from "../context.ts";
import { approvalOf, clockRefusal, type DecisionRequest, decisionOn } from "../decisions/decide.ts";
import { lockMembers, withCases } from "../incident/scope.ts";
import type { CaseServices } from "../services.ts";
import { situationOf } from "../situation.ts";
import {
  type PlanCard,
  planRefusal,
  type Room,
  readPlanCards,
  readRoom,
  recordPresentation,
} from "./plan-cards.ts";

/** One person's answer to all of a plan's cards, in one transaction. A repeat gets the same bookings. */
export async function decidePlan(
  services: CaseServices,
  actor: Actor,
  id: string,
  request: DecisionRequest,
): Promise<{ bookings: Booking[]; leftOut: LeftOut[] }> {
  refuseIf(permissionRefusal(actor, "decide"));
  const outcome = await services.db
    .transaction()
    .execute((tx) => decidePlanIn(services, tx, actor, id, request));

  // Each booking's row says when it is due, so if this server dies now another one sends it.
  for (const { id: bookingId, status } of outcome.bookings) {
    if (status === "authorized") void services.bookingWorker?.runNow(bookingId);
  }
  return outcome;
}

export async function decidePlanIn(
  services: CaseServices,
  tx: Transaction,
  actor: Actor,
  id: string,
  request: DecisionRequest,
) {
  const { presentation } = found(await lockPlan(tx, id), "plan", id);
  if (!presentation) {
    throw new Refused(conflict("plan_not_proposed", "This plan has not been proposed yet."));
  }
  refuseIf(planDecisionRefusal(presentation, request));

  const caseIds = presentation.cards.map(({ caseId }) => caseId);
  const members = withCases(await lockMembers(tx, { caseIds }));
  const records = members.map(({ record }) => record);
  if (presentation.status !== "pending") {
    const cardIds = presentation.cards.map((card) => card.id);
    const byCard = new Map(
      records.flatMap(({ bookings }) => bookings.map((it) => [it.authorization.proposalId, it])),
    );
    const bookings = cardIds.flatMap((cardId) => byCard.get(cardId) ?? []);
    return { bookings, leftOut: presentation.leftOut };
  }

  await takeLock(tx, "budget");
  await takeLock(tx, "capacity");
  const context = await readContext(services, tx);
  const room = await readRoom(context, records);
  const cards = await readPlanCards(context, members, presentation, room);
  const decided = { by: actorOnRecord(actor), at: context.now, reason: request.reason ?? null };

  const isApproval = request.decision === "approve";
  const { drafts, bookings, leftOut } = isApproval
    ? await approval(tx, cards, decided, room, { id, presentation })
    : { drafts: cards.map((each) => denial(each, decided, id)), bookings: [], leftOut: [] };
  const settled: Presentation = {
    ...presentation,
    status: isApproval ? "approved" : "denied",
    leftOut: [...presentation.leftOut, ...leftOut],
    decided,
  };
  await commitAll(
    context,
    actor.id,
    drafts.filter(({ changes }) => changes.length > 0),
  );
  await recordPresentation(context, actor, id, settled);
  return { bookings, leftOut: settled.leftOut };
}

async function approval(
  tx: Transaction,
  cards: PlanCard<Transaction>[],
  decided: Decision,
  room: Room,
  { id, presentation }: { id: string; presentation: Presentation },
) {
  const { total, digest, proposed } = presentation;
  const parties = { proposer: proposed.by, approver: decided.by };
  const ready = cards.filter(({ obstacle }) => !obstacle);
  refuseIf(planApproverRefusal(parties, total.minor, room.policy));
  // The budget's lock is held, so no other plan is being approved meanwhile.
  refuseIf(planRefusal(ready, decided.by, room, await spendOfEarlierPlans(tx, id)));

  const drafts: PendingChanges[] = [];
  const bookings: Booking[] = [];
  const leftOut: LeftOut[] = [];
  const account = `It was approved with the rescue plan ${id}, which came to ${formatMoney(total)} and has the digest ${digest}.`;
  const noted: Change = {
    type: "case.noted",
    evidence: [statedEvidence("system", "rescue plan", account)],
  };
  let { monthSpendMinor } = room;

  for (const each of cards) {
    const { card, option, open, obstacle } = each;
    const { caseId } = card.action;
    if (obstacle) {
      if (card.status === "pending") refuseIf(await clockRefusal(card, open));
      const reason = reasonToLeaveOut(obstacle);
      leftOut.push({ caseId, reason });
      // A card that could come good again would wait for a plan that is already decided.
      const mayPass =
        cardStatus(card, obstacle) === "blocked" || obstacle.code === "confirmation_unread";
      if (mayPass) drafts.push(denial(each, decided, id, `It was left out. ${reason}`));
      continue;
    }
    const situation = situationOf(open, caseId, monthSpendMinor, room.standings);
    const { booking, changes } = approvalOf(card, { ...decided, reason: null }, situation, open);
    if (room.policy.monthlyBudgetMinor !== null)
      monthSpendMinor += totalMinorOf([option], room.policy);
    bookings.push(booking);
    drafts.push({ record: open.record, changes: [...changes, noted] });
  }
  return { drafts, bookings, leftOut };
}

/** The person's own reason may tell of other cases, so it stays with the plan. */
function denial(
  { card, open: { record } }: PlanCard,
  decided: Decision,
  planId: string,
  why = "The whole plan was denied.",
): PendingChanges {
  if (card.status !== "pending") return { record, changes: [] };
  const reason = `Decided with the rescue plan ${planId}. ${why}`;
  return { record, changes: [decisionOn(card, "denied", { ...decided, reason })] };
}
