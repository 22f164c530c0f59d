import { setImmediate } from "node:timers/promises";
import { presentAmong } from "../../domain/absence.ts";
import { lifecycleOf } from "../../domain/booking/order.ts";
import { approversAmong, mayTakeOver } from "../../domain/decision/approvers.ts";
import { authorityFor, planCapOf } from "../../domain/decision/policy.ts";
import { planCapRefusal } from "../../domain/decision/validator.ts";
import { inGroupsOf } from "../../domain/lists.ts";
import { baseMoney } from "../../domain/money.ts";
import { reasonToLeaveOut, totalMinorOf, withEarlierPlans } from "../../domain/plan/approval.ts";
import { type Plan, type Presentation, planStatusOf } from "../../domain/plan/plan.ts";
import { found } from "../../domain/refusal.ts";
import { type Actor, may } from "../../domain/roles.ts";
import { colleagues } from "../../store/access/colleagues.ts";
import { findPlan, spendOfEarlierPlans } from "../../store/desk/plans.ts";
import { readContext, type TransactionContext } from "../context.ts";
import { readMembers, withCases } from "../incident/scope.ts";
import type { CaseServices } from "../services.ts";
import { allowedAmong } from "../views/allowed.ts";
import { casesAtOnce } from "./make-plan.ts";
import { type PlanCard, planRefusal, readPlanCards, readRoom } from "./plan-cards.ts";

export const planActions = ["solve_again", "propose", "approve", "deny", "take_over"] as const;

export async function readPlan({ db }: Pick<CaseServices, "db">, id: string) {
  return found(await findPlan(db, id), "plan", id);
}

export async function viewPlan(
  services: CaseServices,
  actor: Actor,
  { plan, presentation }: { plan: Plan; presentation: Presentation | null },
) {
  const context = await readContext(services, services.db);
  const { policy } = context;
  const status = planStatusOf(presentation?.status);
  const earlierMinor = status === "approved" ? 0 : await spendOfEarlierPlans(services.db, plan.id);
  const approval = presentation && (await approvalView(context, actor, presentation, earlierMinor));
  const isWaiting = status === "ready_for_human_approval";
  const totalMinor = (presentation?.total ?? plan.spend).minor;
  const aboveCap =
    status === "approved"
      ? null
      : withEarlierPlans({ totalMinor, earlierMinor }, policy, (total) =>
          planCapRefusal(total, policy),
        );
  const hasPurchase = plan.choices.some(({ optionId }) => optionId);
  const mayContribute = may(actor.role, "contribute");

  return {
    ...plan,
    status,
    approval,
    authority: {
      ...authorityFor(totalMinor + earlierMinor, policy),
      cap: baseMoney(planCapOf(policy), policy),
      aboveCap,
    },
    allowed: allowedAmong<(typeof planActions)[number]>({
      solve_again: mayContribute,
      propose:
        mayContribute && hasPurchase && !aboveCap && (status === "draft" || status === "denied"),
      approve: isWaiting && Boolean(approval?.readyCount) && !approval?.approverObstacle,
      deny: isWaiting && may(actor.role, "decide"),
      take_over: approval?.mayTakeOver === true,
    }),
  };
}

async function approvalView(
  context: TransactionContext,
  actor: Actor,
  presentation: Presentation,
  earlierMinor: number,
) {
  const members = [];
  for (const batch of inGroupsOf(casesAtOnce, presentation.cards)) {
    const caseIds = batch.map(({ caseId }) => caseId);
    members.push(...withCases(await readMembers(context.db, { caseIds })));
    await setImmediate();
  }
  const room = await readRoom(
    context,
    members.map(({ record }) => record),
  );
  const cards: PlanCard[] = [];
  for (const batch of inGroupsOf(casesAtOnce, members)) {
    cards.push(...(await readPlanCards(context, batch, presentation, room)));
    await setImmediate();
  }

  const isPending = presentation.status === "pending";
  const ready = isPending ? cards.filter(({ obstacle }) => !obstacle) : [];
  const lapsed = cards.flatMap(({ card, obstacle }) =>
    isPending && obstacle ? { caseId: card.action.caseId, reason: reasonToLeaveOut(obstacle) } : [],
  );
  const options = ready.map(({ option }) => option);
  const readyCards = ready.map(({ card }) => card);
  const people = ready.length > 0 ? await colleagues(context.db) : null;
  return {
    ...presentation,
    cards: cards.map(cardRow),
    leftOut: [...presentation.leftOut, ...lapsed],
    readyCount: ready.length,
    readyTotal: baseMoney(totalMinorOf(options, room.policy), room.policy),
    approverObstacle: isPending ? planRefusal(ready, actor, room, earlierMinor) : null,
    approvers: people && presentAmong(approversAmong(people, readyCards), context.now),
    mayTakeOver: people !== null && mayTakeOver(actor, readyCards, people),
  };
}

function cardRow({ card, open }: PlanCard) {
  const { id, action, grounds } = card;
  const booking = open.record.bookings.find((each) => each.authorization.proposalId === id);
  return {
    id,
    action,
    findings: grounds.challenges.flatMap(({ findings }) => findings),
    booking: booking
      ? { ...booking, label: lifecycleOf(booking)[booking.status]?.label ?? booking.status }
      : null,
  };
}
