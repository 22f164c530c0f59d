import { type Booking, unsettledCancellation } from "../../domain/booking/booking.ts";
import {
  correctableRefusal,
  corrected,
  correctionRefusal,
  describeCorrection,
  needsRuling,
  type Terms,
  typedTermsOf,
} from "../../domain/booking/correction.ts";
import { spendOf } from "../../domain/booking/spend.ts";
import { withdrawalRefusal, withdrawn } from "../../domain/booking/withdrawal.ts";
import { forbidden, found, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, may, permissionRefusal } from "../../domain/roles.ts";
import { commit } from "../commit.ts";
import type { LockedShipment } from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import { withReferences } from "../finance/refile.ts";
import type { CaseServices } from "../services.ts";
import { limitRefusal, unpricedRefusal } from "./settle-mismatch.ts";
import { checkTypedTerms } from "./typed-terms.ts";

export interface Correction extends Partial<Terms> {
  reason: string;
}

/** Puts right a reference or a price that a person typed. What it said before stays on the record. */
export function correctBooking(
  services: CaseServices,
  actor: Actor,
  id: string,
  correction: Correction,
) {
  refuseIf(permissionRefusal(actor, "decide"));
  return withReferences(services, actor, id, async (before, locked) => {
    refuseIf(correctableRefusal(before));
    const was = found(typedTermsOf(before), "receipt", id);
    const { bookingReference = was.bookingReference, cost = was.cost, reason } = correction;
    const input = { bookingReference, cost };
    refuseIf(correctionRefusal(before, was, input) ?? unpricedRefusal(cost, before));
    await checkTypedTerms(locked, before, correction);

    const booking = corrected(before, was, input, {
      by: actorOnRecord(actor),
      at: locked.now,
      reason,
    });
    if (needsRuling(before, was, input)) refuseIf(rulingRefusal(actor, before, booking, locked));

    const account = `Corrected ${id}: ${describeCorrection(was, input)}.`;
    const evidence = [enteredBy(actor, account), ...commentBy(actor, reason)];
    await commit(locked, actor.id, [{ type: "booking.corrected", booking, evidence }]);
    return booking;
  });
}

/** Another price is a manager's to accept, and a higher one is spending, as an approval is. */
function rulingRefusal(
  actor: Actor,
  before: Booking,
  after: Booking,
  locked: LockedShipment,
): Refusal | null {
  if (!may(actor.role, "manage")) {
    const message = "That is not the price that was agreed to here, so a manager must correct it.";
    return forbidden("manager_required", message, "cost");
  }
  const priceOf = (booking: Booking) => spendOf({ ...booking, bills: [], variances: [] });
  return priceOf(after) > priceOf(before) ? limitRefusal(actor, after, locked) : null;
}

export function withdrawBooking(
  services: CaseServices,
  actor: Actor,
  id: string,
  { reason }: { reason: string },
) {
  refuseIf(permissionRefusal(actor, "decide"));
  return withReferences(services, actor, id, async (before, locked) => {
    refuseIf(withdrawalRefusal(actor, before));
    const cancellation = unsettledCancellation(before);
    const decided = { by: actorOnRecord(actor), at: locked.now, reason };
    const booking = withdrawn(before, decided, locked.installationId);

    const account =
      cancellation || before.status === "authorized"
        ? `Withdrew ${(cancellation ?? before).id}, which nobody had taken to place.`
        : `Withdrew ${id}, which was recorded by mistake.`;
    const evidence = [enteredBy(actor, account), ...commentBy(actor, reason)];
    const type = cancellation ? "cancellation.withdrawn" : "booking.withdrawn";
    await commit(locked, actor.id, [{ type, booking, evidence }]);
    return booking;
  });
}
