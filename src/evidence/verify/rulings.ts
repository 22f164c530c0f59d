import type { Booking } from "../../domain/booking/booking.ts";
import { correctableRefusal, needsRuling, typedTermsOf } from "../../domain/booking/correction.ts";
import { isWithinTolerance, spendOf } from "../../domain/booking/spend.ts";
import { withdrawalRefusal } from "../../domain/booking/withdrawal.ts";
import { isSame } from "../../domain/canonical.ts";
import { approverRefusal } from "../../domain/decision/validator.ts";
import { sum } from "../../domain/lists.ts";
import type { Actor } from "../../domain/roles.ts";
import type { Audit } from "../bundle/format.ts";
import type { History } from "../bundle/history.ts";
import { managers } from "./authority.ts";
import type { Find } from "./findings.ts";
import { policiesAt, rolesAt } from "./in-force.ts";
import { nameOf } from "./integrity.ts";

// A person can change a booking's money after its approval. These checks hold each change to the
// role and the limit that it needed.

const managersOnly = [
  "booking.attested",
  "booking.settled",
  "booking.variance_recorded",
  "booking.variance_corrected",
  "booking.variance_withdrawn",
  "booking.invoice_dismissed",
  "booking.invoices_final",
  "booking.invoices_reopened",
  "booking.credit_notes_explained",
  "cancellation.attested",
  "cancellation.refund_recorded",
];

interface Ruling {
  step: History["steps"][number];
  history: History;
  actor: Actor;
  before: Booking;
  after: Booking;
}

/** Says why the person was not entitled to make the change, if they were not. */
type Objection = (ruling: Ruling) => string | undefined;

const objections = new Map<string, Objection>([
  ["booking.corrected", toCorrection],
  ["booking.settled", (ruling) => (ruling.after.status === "booked" ? toPrice(ruling) : undefined)],
  ["booking.withdrawn", toWithdrawal],
  ["cancellation.withdrawn", toWithdrawal],
]);

export function checkRulings({ format }: Audit, history: History, find: Find): void {
  for (const step of history.steps) {
    const { type, actorId, data } = step.entry;
    const roles = rolesAt(history, step, actorId);
    if (managersOnly.includes(type) && !roles.some((role) => managers.includes(role))) {
      find("ruling_not_entitled", `${nameOf(step.entry)} needed a manager.`);
      continue;
    }

    // A bundle in the first format keeps the verdict that it had when it was handed out.
    const objectionTo = format === "scx-bundle/1" ? undefined : objections.get(type);
    const after = data.booking;
    if (!objectionTo || !after) continue;
    const before = step.before.bookings.find(({ id }) => id === after.id) ?? after;
    const reasons = roles.map((role) =>
      objectionTo({ step, history, before, after, actor: { id: actorId, name: actorId, role } }),
    );
    if (reasons.includes(undefined)) continue;
    const [reason = "The journal shows no role for whoever made it."] = reasons;
    find("ruling_not_entitled", `${nameOf(step.entry)} was not allowed. ${reason}`);
  }
}

function toCorrection(ruling: Ruling): string | undefined {
  const { actor, before, after } = ruling;
  const [was, said] = [typedTermsOf(before), typedTermsOf(after)];
  if (!was || !said) return correctableRefusal(before)?.message ?? "It leaves no typed terms.";
  if (!["operator", ...managers].includes(actor.role)) return "It needed an operator.";

  const last = after.receipt?.corrections?.at(-1);
  const hasTrail = isSame(
    [last?.bookingReference, last?.cost, last?.by.id],
    [was.bookingReference, was.cost, actor.id],
  );
  if (after.status === "booked" && !hasTrail)
    return "The receipt does not keep what it said before.";

  const settlesMismatch = before.status === "mismatch" && after.status === "booked";
  const isAsApproved = before.mismatch === "other_terms" && isWithinTolerance(said.cost, before);
  if (settlesMismatch && !isAsApproved) return "Only a ruling could settle this mismatch.";

  if (!needsRuling(before, was, said)) return undefined;
  if (!managers.includes(actor.role)) return "That price needed a manager.";
  const priceOf = (booking: Booking) => spendOf({ ...booking, bills: [], variances: [] });
  return priceOf(after) > priceOf(before) ? toPrice(ruling) : undefined;
}

/** The shipment's other cases are not in the bundle, so this is the least that it had spent. */
function toPrice({ step, history, actor, after }: Ruling): string | undefined {
  const others = step.before.bookings.filter(({ id }) => id !== after.id);
  const totalMinor = sum([...others, { ...after, bills: [] }].map(spendOf));
  const parties = { proposer: after.authorization.proposer, approver: actor };
  const refusals = policiesAt(history, step).map((policy) =>
    approverRefusal(parties, totalMinor, policy),
  );
  if (refusals.includes(null)) return undefined;
  return refusals[0]?.message ?? "The bundle lacks the policy that was then in force.";
}

function toWithdrawal({ actor, before }: Ruling): string | undefined {
  return withdrawalRefusal(actor, before)?.message;
}
