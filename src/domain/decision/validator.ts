import { baseMoney, formatMoney, inBaseMinor } from "../money.ts";
import { conflict, forbidden, type Refusal } from "../refusal.ts";
import { type Actor, isPerson, may, permissionRefusal } from "../roles.ts";
import { accessTie } from "../second-person.ts";
import { type Action, type BookAction, differingField } from "./action.ts";
import { bookAction } from "./book-action.ts";
import { ineligibilityReasons } from "./eligibility.ts";
import { authorityFor, type Policy } from "./policy.ts";
import { connectorNamed, type Situation } from "./situation.ts";

/**
 * The one authority on whether an action may go ahead. It runs when the action is proposed, again
 * when it is approved, and again before anything is sent. Null means that it may.
 */
export function validate(action: BookAction, situation: Situation): Refusal | null {
  const option = situation.options.find(({ id }) => id === action.optionId);
  const connector = connectorNamed(action.connector.name, situation);
  if (!option) return conflict("option_missing", `${action.optionId} is not on this case.`);

  return (
    unsettledRefusal(situation) ??
    caseRefusal(action.caseVersion, situation) ??
    policyChange(action, situation.policy) ??
    ineligibilityReasons(option, situation)[0] ??
    actionChange(action, bookAction(option, connector ?? action.connector, situation))
  );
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
    `The case has changed: it is at version ${current.version}, not ${expected}. Look at it again.`,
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

export function policyChange(action: Action, policy: Policy): Refusal | null {
  if (action.policyVersion === policy.version) return null;
  return conflict(
    "policy_changed",
    `The policy is now version ${policy.version}, not ${action.policyVersion}.`,
    "policyVersion",
  );
}

export function actionChange(proposed: Action, current: Action): Refusal | null {
  const field = differingField(withoutWording(proposed), withoutWording(current));
  if (field === null) return null;
  return conflict("action_changed", `The ${field} has changed since this was proposed.`, field);
}

/** A message goes out as its card had it, however a later release would word the same terms. */
function withoutWording(action: Action): Action {
  const { message } = action;
  return message ? { ...action, message: { ...message, subject: "", text: "" } } : action;
}

/** The shipment's whole spend once this action is bought, so that splitting gets round nothing. */
export function totalSpendMinor(action: BookAction, { policy, commitments }: Situation): number {
  return commitments.shipmentSpendMinor + (inBaseMinor(action.cost, policy) ?? Infinity);
}

interface Parties {
  proposer: Actor;
  approver: Actor;
}

/** Whether this person may commit the shipment to this much spend. */
export function approverRefusal(
  { proposer, approver }: Parties,
  totalMinor: number,
  policy: Policy,
): Refusal | null {
  const notAllowed = permissionRefusal(approver, "decide");
  if (notAllowed) return notAllowed;

  const shown = (minor: number) => formatMoney(baseMoney(minor, policy));
  const { needsManager, needsSecondPerson } = authorityFor(totalMinor, policy);
  const limit = shown(policy.operatorLimitMinor);

  if (totalMinor > policy.absoluteCapMinor) {
    const message = `Nobody may approve above ${shown(policy.absoluteCapMinor)} on one shipment.`;
    return forbidden("above_absolute_cap", message);
  }
  if (needsManager && !may(approver.role, "manage")) {
    const message = `Spend on this shipment comes to ${shown(totalMinor)}. Above ${limit} a manager must approve.`;
    return forbidden("above_approver_limit", message);
  }
  if (needsSecondPerson && (proposer.id === approver.id || !isPerson(proposer))) {
    const message = `Above ${limit}, one person must propose and another must approve.`;
    return forbidden("second_person_required", message);
  }
  const tie = needsSecondPerson ? accessTie(proposer, approver) : null;
  if (tie && !tie.countsAsTwo) {
    const message =
      `Above ${limit} two people are needed. ${tie.statement} So they count as one, until ` +
      "another admin confirms that access under Users. Any other manager can approve it now.";
    return forbidden("second_person_required", message);
  }
  return null;
}
