import { digestRefusal } from "../../domain/decision/proposal.ts";
import { aloneRefusal } from "../../domain/plan/approval.ts";
import { conflict, found, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { findProposal } from "../../store/desk/cases.ts";
import { retryingDeadlocks } from "../../store/locks.ts";
import { commit } from "../commit.ts";
import { withShipment } from "../context.ts";
import { decidePlanIn } from "../plans/decide-plan.ts";
import { presentPlanIn } from "../plans/present-plan.ts";
import type { CaseServices } from "../services.ts";
import { deny } from "./decide.ts";
import { prepareCard } from "./propose.ts";

// Where nobody may approve one person's proposal, a colleague denies it and proposes the same.
// Both happen in one transaction, so a proposal that can no longer be made denies nothing.

const reason = "I am proposing it myself, so that somebody else can approve it.";

export function takeOverCard(services: CaseServices, actor: Actor, id: string, digest: string) {
  refuseIf(permissionRefusal(actor, "decide"));
  return withShipment(services, { kind: "proposal", id }, async (locked) => {
    const card = found(await findProposal(locked.db, id), "proposal", id);
    const { action, proposed } = card;
    refuseIf(digestRefusal(card, digest) ?? aloneRefusal(action));
    if (action.kind !== "book" || card.status !== "pending") {
      const message = "Only a card to book that nobody has decided can be taken over.";
      throw new Refused(conflict("not_to_take_over", message));
    }

    const record = await deny(card, { by: actorOnRecord(actor), at: locked.now, reason }, locked);
    const denied = { ...locked, record };
    const { proposal, changes } = await prepareCard(denied, actor, action.caseId, {
      optionId: action.optionId,
      expectedVersion: action.caseVersion,
      reason: proposed.reason ? `From ${proposed.by.name}: ${proposed.reason}` : undefined,
    });
    if (changes.length > 0) await commit(denied, actor.id, changes);
    return proposal;
  });
}

export function takeOverPlan(services: CaseServices, actor: Actor, id: string, digest: string) {
  refuseIf(permissionRefusal(actor, "decide"));
  return retryingDeadlocks(services.db, async (tx) => {
    await decidePlanIn(services, tx, actor, id, { decision: "deny", digest, reason });
    const presentation = await presentPlanIn(services, tx, actor, id);
    if (presentation.cards.length > 0) return presentation;
    throw new Refused(conflict("not_to_take_over", "None of its quotes still holds. Plan again."));
  });
}
