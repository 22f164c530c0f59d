import { madeOutside } from "../../domain/booking/attestation.ts";
import { type Booking, bookingFrom } from "../../domain/booking/booking.ts";
import type { Confirmation } from "../../domain/booking/connector.ts";
import { authorize } from "../../domain/booking/order.ts";
import { mismatchWording } from "../../domain/booking/wording.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import { digestOf, wireReferenceOf } from "../../domain/decision/action.ts";
import { refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { monthOf, type StatedTime } from "../../domain/time.ts";
import { commit } from "../commit.ts";
import { withShipment } from "../context.ts";
import { nextBookingId } from "../decisions/decide.ts";
import { actionFor } from "../decisions/propose.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import { backdated } from "../finance/backdating.ts";
import type { CaseServices } from "../services.ts";
import { situationOf } from "../situation.ts";
import { unpricedRefusal } from "./settle-mismatch.ts";
import { checkTypedTerms, outsideKeyFor } from "./typed-terms.ts";

export interface OutsideBooking extends Pick<Confirmation, "bookingReference"> {
  optionId: string;
  /** Where it differs from the quote. */
  cost?: Confirmation["cost"];
  /** Left out, today. */
  bookedOn?: StatedTime;
  note?: string;
}

/** Somebody has already booked, around the product. No limit can undo that, so none refuses it. */
export async function recordOutside(
  services: CaseServices,
  actor: Actor,
  caseId: string,
  input: OutsideBooking,
) {
  refuseIf(permissionRefusal(actor, "decide"));
  return withShipment(services, { kind: "case", id: caseId }, async (locked): Promise<Booking> => {
    const { record, policy, installationId, now } = locked;
    const { bookingReference } = input;
    const { message: _unsent, ...action } = actionFor(
      input.optionId,
      situationOf(locked, caseId, 0),
    ).action;

    const idempotencyKey = outsideKeyFor(caseId, bookingReference, record.bookings);

    const recorder = actorOnRecord(actor);
    const proposed = { by: recorder, at: now, reason: null };
    const order = authorize(
      { id: null, action, digest: digestOf(action), idempotencyKey, proposed },
      {
        orderId: nextBookingId(caseId, record),
        wireReference: wireReferenceOf(installationId, idempotencyKey),
        approver: recorder,
        now,
      },
    );
    const cost = input.cost ?? action.cost;
    const asOfToday = bookingFrom(order, policy, monthOf(now, services.timeZone));
    const unapproved = await backdated(asOfToday, input.bookedOn, locked);
    const booking = madeOutside(unapproved, { bookingReference, cost });
    refuseIf(unpricedRefusal(cost, booking));
    await checkTypedTerms(locked, unapproved, { bookingReference, cost });

    const when = input.bookedOn ? ` on ${input.bookedOn.iso}` : "";
    const evidence = [
      enteredBy(
        actor,
        `Recorded ${booking.id}, a booking of ${input.optionId} made elsewhere${when}.`,
      ),
      ...commentBy(actor, input.note),
      statedEvidence("system", booking.id, mismatchWording.made_outside),
    ];
    await commit(locked, actor.id, [{ type: "booking.made_outside", booking, evidence }]);
    return booking;
  });
}
