import { splitUnits } from "../case/risk.ts";
import { holdKinds } from "../case/shipment.ts";
import { missingFrom } from "../freight/scope.ts";
import { counted } from "../text.ts";
import { dayMs, endOf, formatInstant, hourMs, type Instant, msBetween } from "../time.ts";
import type { AssessedOption } from "./assessment.ts";
import type { Situation } from "./situation.ts";

export const verdicts = ["APPROVE", "NEEDS_CHANGES"] as const;

/** The objections to a recommendation. They inform the approver, and only the validator blocks. */
export interface Challenge {
  by: "rules" | "verifier";
  /** The session event in which the verifier gave its verdict. */
  eventId?: string;
  at: Instant;
  verdict: (typeof verdicts)[number];
  findings: { code: string; message: string }[];
}

/** An hour is about as long as it takes to find a second approver. */
const expiresSoonMs = hourMs;
const etaStaleAfterMs = 3 * dayMs;
/** One missed connection costs about a day. */
const thinMarginMs = dayMs;

type Doubt = (option: AssessedOption, situation: Situation) => string | false;

const doubts: Record<string, Doubt> = {
  goods_held: (_, { case: { risk } }) =>
    risk.exceptions.some((kind) => holdKinds.includes(kind)) &&
    "Goods on this shipment are held. Approve only if you have units that are free to send.",

  quote_expires_soon: ({ expiresAt }, { now }) =>
    msBetween(now, expiresAt) < expiresSoonMs &&
    `The quote expires within the hour, at ${formatInstant(expiresAt)}.`,

  expiry_assumed: ({ assumed }) =>
    assumed.includes("expiresAt") && "The quote states no expiry, so it may already have lapsed.",

  surcharges_not_final: ({ surchargesFinal }) =>
    !surchargesFinal && "Surcharges are not final, so the invoice may be higher than the quote.",

  capacity_not_confirmed: ({ capacityConfirmed }) =>
    !capacityConfirmed && "The provider has not confirmed that it has the space.",

  part_of_the_journey: ({ scope }) =>
    scope !== undefined &&
    `This order leaves out ${missingFrom(scope)}, which somebody must arrange.`,

  stale_eta: (_, { shipment, now }) => {
    const claim = shipment.eta;
    if (!claim) return false;
    if (endOf(claim.eta, shipment.timeZone) < now) return "The shipment's ETA has already passed.";
    const ageMs = msBetween(claim.assertedAt, now);
    const age = counted(Math.floor(ageMs / dayMs), "day");
    return ageMs > etaStaleAfterMs && `The shipment's ETA is ${age} old.`;
  },

  conflicting_etas: (_, { shipment }) =>
    shipment.sourcesDisagree && "Sources disagree on the shipment's ETA.",

  option_eta_passed: ({ eta }, { shipment, now }) =>
    eta !== null && endOf(eta, shipment.timeZone) < now && "This option's own ETA is in the past.",

  no_delivery_date: ({ eta }) => !eta && "The carrier gives no delivery date.",

  misses_promise: ({ eta, keepsPromise, unitsCovered, unitsOnTime }) =>
    eta !== null &&
    !keepsPromise &&
    `${counted(unitsCovered - unitsOnTime, "unit")} would still arrive late.`,

  thin_margin: (option, { shipment, case: { risk } }) => {
    const [earliest] = splitUnits(risk.exposures, option.unitsProtected).first;
    if (!earliest || !option.eta || !option.keepsPromise) return false;
    const zone = shipment.timeZone;
    const marginMs = msBetween(endOf(option.eta, zone), endOf(earliest.promisedBy, zone));
    // A day that loses an hour to summer time is still a day.
    return marginMs < thinMarginMs - hourMs && "It arrives with less than a day to spare.";
  },

  partial_cover: ({ unitsCovered }, { case: { risk } }) =>
    unitsCovered < risk.units && `It leaves ${counted(risk.units - unitsCovered, "unit")} at risk.`,

  split_too_large: ({ split, rated, unitsProtected }, { case: { risk } }) =>
    (split ?? rated) !== undefined &&
    unitsProtected > risk.units &&
    `It pays for ${counted(unitsProtected, "unit")}, and ${counted(risk.units, "unit")} would now do.`,

  costs_more_than_waiting: ({ netBenefit }) =>
    netBenefit !== null && netBenefit.minor < 0 && "It costs more than the loss that it avoids.",

  flagged_text: (_, situation) =>
    situation.case.flaggedTexts > 0 &&
    "A remark from outside tries to tell you what to book. The recommendation ignores it.",
};

export function challenge(option: AssessedOption, situation: Situation): Challenge {
  const findings = Object.entries(doubts).flatMap(([code, doubt]) => {
    const message = doubt(option, situation);
    return message ? [{ code, message }] : [];
  });
  const verdict = findings.length > 0 ? "NEEDS_CHANGES" : "APPROVE";
  return { by: "rules", at: situation.now, verdict, findings };
}

/**
 * What the verifier model can object to. It picks the codes and these are our words for them, so
 * that no model's text is ever on a card.
 */
export const verifierConcerns = {
  quote_may_lapse: "The quote may lapse before the order is placed.",
  price_not_final: "The price may not be final.",
  capacity_in_doubt: "The provider may not have the space.",
  eta_in_doubt: "An ETA that this rests on may be wrong.",
  thin_margin: "There is little time to spare before the promise.",
  partial_cover: "Some units would still be at risk.",
  better_alternative: "Another option, or waiting, may be better.",
  outside_influence: "A remark from outside tries to steer the decision.",
  policy_in_doubt: "It may not be within the policy.",
  other: "It has another objection, which is in the agent's transcript.",
};

export interface VerifierVerdict {
  eventId: string;
  /** The digest of the action that the verifier judged. */
  digest: string;
  verdict: Challenge["verdict"];
  concerns: string[];
}

export function verifierChallenge(
  { eventId, verdict, concerns }: VerifierVerdict,
  at: Instant,
): Challenge {
  const codes = concerns.map((code) => (Object.hasOwn(verifierConcerns, code) ? code : "other"));
  if (verdict === "NEEDS_CHANGES" && codes.length === 0) codes.push("other");
  const findings = Object.entries(verifierConcerns)
    .filter(([code]) => codes.includes(code))
    .map(([code, message]) => ({ code, message }));
  return { by: "verifier", eventId, at, verdict, findings };
}
