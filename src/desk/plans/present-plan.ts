import { applyChange, type Change } from "../../domain/case/shipment-record.ts";
import type { Option } from "../../domain/decision/option.ts";
import { validate } from "../../domain/decision/validator.ts";
import type { ItemDefaults } from "../../domain/freight/item-defaults.ts";
import { groupBy } from "../../domain/lists.ts";
import { baseMoney } from "../../domain/money.ts";
import {
  chosenOption,
  planDigestOf,
  reasonToLeaveOut,
  togetherRefusal,
  totalMinorOf,
} from "../../domain/plan/approval.ts";
import type { Choice, LeftOut, Plan, Presentation } from "../../domain/plan/plan.ts";
import { found, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import type { Transaction } from "../../store/database.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import { lockPlan } from "../../store/desk/plans.ts";
import { draftPart } from "../cases/add-part.ts";
import { commitAll } from "../commit.ts";
import { type LockedShipment, readContext } from "../context.ts";
import { actionFor, draftCard } from "../decisions/propose.ts";
import { lockMembers, withCases } from "../incident/scope.ts";
import type { CaseServices } from "../services.ts";
import { readDefaultsFor } from "../shipments/cargo.ts";
import { situationOf } from "../situation.ts";
import { ownSituation, type Room, readRoom, recordPresentation } from "./plan-cards.ts";

/** Puts up a card for each purchase. Asking twice gives the same cards, until the plan is denied. */
export function presentPlan(services: CaseServices, actor: Actor, id: string) {
  refuseIf(permissionRefusal(actor, "contribute"));
  return services.db.transaction().execute((tx) => presentPlanIn(services, tx, actor, id));
}

export async function presentPlanIn(
  services: CaseServices,
  tx: Transaction,
  actor: Actor,
  id: string,
) {
  const { plan, presentation } = found(await lockPlan(tx, id), "plan", id);
  const stands = presentation && presentation.status !== "denied";
  return stands ? presentation : present(services, tx, actor, plan);
}

/** A purchase that still holds, with the part that its case has yet to be given. */
interface Purchase {
  choice: Choice;
  option: Option;
  open: LockedShipment;
  changes: Change[];
}

async function present(services: CaseServices, tx: Transaction, actor: Actor, plan: Plan) {
  const choices = plan.choices.filter(({ optionId }) => optionId);
  const caseIds = choices.map(({ caseId }) => caseId);
  const members = withCases(await lockMembers(tx, { caseIds }));
  const recordOf = new Map(members.map(({ caseId, record }) => [caseId, record]));
  const context = await readContext(services, tx);
  const room = await readRoom(context, [...recordOf.values()]);
  const defaults = await readDefaultsFor(tx, [...recordOf.values()]);

  const outcomes = choices.map((choice) => {
    const record = found(recordOf.get(choice.caseId), "case", choice.caseId);
    return purchaseFor(choice, actor, { ...context, record }, room, defaults);
  });
  const purchases = outcomes.filter((each) => "option" in each);
  const options = purchases.map(({ option }) => option);
  refuseIf(togetherRefusal(options, room));

  const stamp = { id: plan.id, total: baseMoney(totalMinorOf(options, room.policy), room.policy) };
  const cardsOn = groupBy(await proposalsOn(tx, caseIds), ({ action }) => action.caseId);
  const drafts = purchases.map(({ choice: { caseId, why }, option, open, changes }) => {
    const after = { ...open, record: changes.reduce(applyChange, open.record) };
    const situation = situationOf(after, caseId, room.monthSpendMinor, room.standings);
    const action = { ...actionFor(option.id, situation).action, plan: stamp };
    const reason = `The rescue plan ${plan.id} chose it. ${why}`;
    const earlier = cardsOn.get(caseId) ?? [];
    const card = draftCard({ option, action, reason, earlier }, actor, situation, after);
    return { ...card, record: open.record, changes: [...changes, ...card.changes] };
  });

  const cards = drafts.map(({ proposal: { id, action, digest } }) => ({
    id,
    caseId: action.caseId,
    digest,
  }));
  const presentation: Presentation = {
    status: "pending",
    digest: planDigestOf(plan.id, cards),
    total: stamp.total,
    cards,
    leftOut: outcomes.filter((each) => "reason" in each),
    proposed: { by: actorOnRecord(actor), at: context.now, reason: null },
    decided: null,
  };
  await commitAll(context, actor.id, drafts);
  await recordPresentation(context, actor, plan.id, presentation);
  return presentation;
}

function purchaseFor(
  choice: Choice,
  actor: Actor,
  open: LockedShipment,
  room: Room,
  defaults: ItemDefaults,
): Purchase | LeftOut {
  const { caseId } = choice;
  try {
    const situation = situationOf(open, caseId, room.monthSpendMinor, room.standings);
    const chosen = chosenOption(choice, situation, defaults);
    if ("code" in chosen) throw new Refused(chosen);
    const isWhole = situation.options.includes(chosen);
    const { option, changes } = isWhole
      ? { option: chosen, changes: [] }
      : draftPart(chosen, actor, situation, open);

    const record = changes.reduce(applyChange, open.record);
    const own = ownSituation({ ...open, record }, caseId, room);
    refuseIf(validate(actionFor(option.id, own).action, own));
    return { choice, option, open, changes };
  } catch (error) {
    if (error instanceof Refused) return { caseId, reason: reasonToLeaveOut(error.refusal) };
    throw error;
  }
}
