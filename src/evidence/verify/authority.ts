import { ordersOf } from "../../domain/booking/booking.ts";
import type { Order } from "../../domain/booking/order.ts";
import { isSame } from "../../domain/canonical.ts";
import { purchaseReferenceOf, wireReferenceOf } from "../../domain/decision/action.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import type { Role } from "../../domain/roles.ts";
import type { Audit } from "../bundle/format.ts";
import { type History, newProposalIn } from "../bundle/history.ts";
import { basisOf } from "./decisions.ts";
import type { Find } from "./findings.ts";
import { rolesAt } from "./in-force.ts";

type Step = History["steps"][number];

// Spelled out, so that a later change to the roles does not change what old entries needed.
export const managers: Role[] = ["manager", "admin"];

export function checkApprovers(history: History, find: Find): void {
  for (const step of history.steps) {
    const approved = newProposalIn(step, "approved");
    const lack = approved && whyNotEntitled(approved, step, history);
    if (lack) find("approver_not_entitled", `${approved.id}: ${lack}`);
  }
}

function whyNotEntitled(proposal: Proposal, step: Step, history: History): string | undefined {
  const { action, proposed } = proposal;
  const approver = proposal.decided?.by;
  if (approver?.id !== step.entry.actorId) return "its approver is not who made the entry.";
  if (!rolesAt(history, step, approver.id).includes(approver.role)) {
    return `the journal does not show that ${approver.name} then held the role ${approver.role}.`;
  }
  if (action.kind === "cancel") {
    return managers.includes(approver.role) ? undefined : "a cancellation needs a manager.";
  }

  // The check on decisions has already said what is missing.
  const basis = basisOf(proposal, step, history, () => {});
  if (!basis) return "the approver's limit cannot be worked out.";
  const { rules, situation } = basis;
  const parties = { proposer: proposed.by, approver };
  return rules.entitlementRefusal(action, parties, situation)?.message;
}

export function checkOrders({ checkpoint }: Audit, history: History, find: Find): void {
  const reported = new Set<string>();
  for (const step of history.steps) {
    const { booking } = step.entry.data;
    for (const order of ordersOf(booking ? [booking] : [])) {
      const fault = faultIn(order, step, checkpoint.log);
      if (!fault || reported.has(order.id)) continue;
      reported.add(order.id);
      find(fault.code, `In entry ${step.entry.seq}, ${order.id} ${fault.what}.`);
    }
  }
}

function faultIn(order: Order, { before }: Step, installationId: string) {
  const { proposalId, approver } = order.authorization;
  const earlier = ordersOf(before.bookings);
  const fault = (code: string, what: string) => ({ code, what });

  if (
    earlier.some((each) => each.id !== order.id && each.idempotencyKey === order.idempotencyKey)
  ) {
    return fault("key_used_twice", "has the idempotency key of another order");
  }
  if (proposalId === null) {
    // Somebody booked around the product. That is on record as such, and is never sent from here.
    const first = earlier.find(({ id }) => id === order.id) ? null : order;
    const isRecordedAsOutside =
      (!first || first.status === "mismatch") && order.dispatch.attempts === 0;
    return isRecordedAsOutside ? null : fault("not_approved", "has no approval");
  }

  const card = before.proposals.find(({ id }) => id === proposalId);
  if (card?.status !== "approved" || !card.decided) {
    return fault("not_approved", `comes before any approval of ${proposalId}`);
  }
  const terms = ({ action, digest, idempotencyKey }: Order | Proposal) => [
    action,
    digest,
    idempotencyKey,
  ];
  const isAsApproved =
    isSame(terms(order), terms(card)) &&
    isSame(approver, card.decided.by) &&
    order.wireReference === referenceDue(order, installationId);
  return isAsApproved ? null : fault("not_as_approved", `is not what ${proposalId} approved`);
}

/** A purchase that has a number goes by that, and every other order by its digest. */
function referenceDue({ action, ordinal, digest }: Order, installationId: string): string {
  return action.kind === "book" && ordinal !== undefined
    ? purchaseReferenceOf(installationId, action.shipmentReference, ordinal)
    : wireReferenceOf(installationId, digest);
}
