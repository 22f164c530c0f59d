import { baseMoney, formatMoney } from "../money.ts";
import { conflict, forbidden, type Refusal } from "../refusal.ts";
import { type Actor, isPerson, may, permissionRefusal } from "../roles.ts";
import { accessTie } from "../second-person.ts";
import {
  type Action,
  type BookAction,
  differingField,
  underAnyPolicy,
  withoutPlan,
} from "./action.ts";
import { bookAction } from "./book-action.ts";
import { ineligibilityReasons } from "./eligibility.ts";
import { authorityFor, type Policy, planCapOf } from "./policy.ts";
import { effectOnCard } from "./policy-effect.ts";
import type { BookProposal } from "./proposal.ts";
import { connectorNamed, type Situation, totalSpendMinor } from "./situation.ts";

/**
 * The one authority on whether an action may go ahead. It runs when the action is proposed, again
 * when it is approved, and again before anything is sent. Null means that it may. Another version
 * of the policy stops it, unless the caller has worked out what that version does to it.
 */
export function validate(
  action: BookAction,
  situation: Situation,
  policyEffect = policyChange(action, situation.policy),
): Refusal | null {
  const option = situation.options.find(({ id }) => id === action.optionId);
  const connector = connectorNamed(action.connector.name, situation);
  if (!option) return conflict("option_missing", `${action.optionId} is not on this case.`);

  return (
    unsettledRefusal(situation) ??
    caseRefusal(action.caseVersion, situation) ??
    policyEffect ??
    ineligibilityReasons(option, situation)[0] ??
    actionChange(withoutPlan(action), bookAction(option, connector ?? action.connector, situation))
  );
}

/** A card outlives a change of policy that leaves what it says true. */
export function validateCard(card: BookProposal, situation: Situation): Refusal | null {
  return validate(card.action, situation, effectOnCard(card, situation.policy));
}

export function unsettledRefusal({ commitments }: Situation): Refusal | null {
  if (!commitments.unsettledBookingId) return null;
  return conflict(
    "earlier_booking_unresolved",
    `Booking ${commitments.unsettledBookingId} on this shipment is not settled yet.`,
  );
}

export function versionRefusal(expected: number, { case: current }: Situation): Refusal | null {
  if (current.version === expected) return null;
  return conflict(
    "case_version_changed",
    "The case has changed in the meantime. Look at it again.",
    "caseVersion",
  );
}

export function caseRefusal(expectedVersion: number, situation: Situation): Refusal | null {
  const { status, risk } = situation.case;
  const changed = versionRefusal(expectedVersion, situation);
  if (changed) return changed;
  if (status !== "detected") return conflict("case_not_detected", `The case is ${status}.`);
  if (risk.units === 0) return conflict("nothing_at_risk", "No units are at risk.");
  return null;
}

function policyChange(action: Action, policy: Policy): Refusal | null {
  if (action.policyVersion === policy.version) return null;
  return conflict(
    "policy_changed",
    `The policy is now version ${policy.version}, not ${action.policyVersion}.`,
    "policyVersion",
  );
}

export function actionChange(proposed: Action, current: Action): Refusal | null {
  const field = differingField(termsOf(proposed), termsOf(current));
  if (field === null) return null;
  return conflict("action_changed", `The ${field} has changed since this was proposed.`, field);
}

/** A message goes out as its card had it, however a later release would word the same terms. */
function termsOf(action: Action): Action {
  const { message } = action;
  const terms = underAnyPolicy(action);
  return message ? { ...terms, message: { ...message, subject: "", text: "" } } : terms;
}

export interface Parties {
  proposer: Actor;
  approver: Actor;
}

/** Whether this person may approve this action: by its plan's total, and by its shipment's spend. */
export function entitlementRefusal(action: BookAction, parties: Parties, situation: Situation) {
  const { policy } = situation;
  const ofPlan = action.plan ? planApproverRefusal(parties, action.plan.total.minor, policy) : null;
  return ofPlan ?? approverRefusal(parties, totalSpendMinor(action, situation), policy);
}

/** Whether this person may commit the shipment to this much spend. */
export function approverRefusal(
  parties: Parties,
  totalMinor: number,
  policy: Policy,
): Refusal | null {
  const message = `Nobody may approve above ${shown(policy.absoluteCapMinor, policy)} on one shipment.`;
  return (
    permissionRefusal(parties.approver, "decide") ??
    (totalMinor > policy.absoluteCapMinor ? forbidden("above_absolute_cap", message) : null) ??
    tierRefusal(parties, "Spend on this shipment", totalMinor, policy)
  );
}

/** A plan is one spend, however many cards it has. */
export function planApproverRefusal(parties: Parties, totalMinor: number, policy: Policy) {
  return (
    permissionRefusal(parties.approver, "decide") ??
    planCapRefusal(totalMinor, policy) ??
    tierRefusal(parties, "The plan", totalMinor, policy)
  );
}

export function planCapRefusal(totalMinor: number, policy: Policy): Refusal | null {
  const cap = planCapOf(policy);
  if (totalMinor <= cap) return null;
  const message =
    `The plan comes to ${shown(totalMinor, policy)}, and nobody may approve a plan above ` +
    `${shown(cap, policy)}. Lower the budget, or have an admin raise the plan cap under Policy.`;
  return forbidden("above_plan_cap", message);
}

function shown(minor: number, policy: Policy): string {
  return formatMoney(baseMoney(minor, policy));
}

function tierRefusal(
  { proposer, approver }: Parties,
  subject: string,
  totalMinor: number,
  policy: Policy,
): Refusal | null {
  const { needsManager, needsSecondPerson } = authorityFor(totalMinor, policy);
  const limit = shown(policy.operatorLimitMinor, policy);

  if (needsManager && !may(approver.role, "manage")) {
    const message = `${subject} comes to ${shown(totalMinor, policy)}. Above ${limit} a manager must approve.`;
    return forbidden("above_approver_limit", message);
  }
  if (needsSecondPerson && (proposer.id === approver.id || !isPerson(proposer))) {
    const message = `Above ${limit}, one person must propose and another must approve.`;
    return forbidden("second_person_required", message);
  }
  const tie = needsSecondPerson ? accessTie(proposer, approver) : null;
  if (tie && !tie.countsAsTwo) {
    const message =
      `Above ${limit} two people are needed, and ${proposer.name} and ${approver.name} count as ` +
      `one. ${tie.statement}`;
    return forbidden("second_person_required", message);
  }
  return null;
}
