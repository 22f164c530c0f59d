import type { Booking } from "../../domain/booking/booking.ts";
import { withDispatch } from "../../domain/booking/order.ts";
import { conflict, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { withBooking } from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import { historyLossAffecting } from "./pre-send-check.ts";
import { recordOrder } from "./record-order.ts";

export function clearRefusal(actor: Actor, { status, dispatch }: Booking): Refusal | null {
  const cause = status === "authorized" && dispatch.hold?.cause;
  const isAsked = cause === "cannot_ask" || cause === "not_listed_yet";
  const other = conflict("not_awaiting_a_check", "This booking is not waiting for your check.");
  return permissionRefusal(actor, "decide") ?? (isAsked ? null : other);
}

/** A person has asked the carrier, and it holds no booking for this shipment that is missing here. */
export async function clearToSend(
  services: CaseServices,
  actor: Actor,
  bookingId: string,
  input: { evidence: string },
) {
  const cleared = await withBooking(services, bookingId, (booking, locked) => {
    refuseIf(clearRefusal(actor, booking));
    const loss =
      booking.dispatch.hold?.cause === "cannot_ask" ? historyLossAffecting(locked) : null;
    const clearance = { by: actorOnRecord(actor), at: locked.now, loss };
    const account = `Confirmed that the carrier holds no earlier booking, so ${booking.id} can go.`;
    return recordOrder(locked, booking, withDispatch({ ...booking, clearance }, { hold: null }), {
      actorId: actor.id,
      event: "cleared",
      evidence: [enteredBy(actor, account), ...commentBy(actor, input.evidence)],
    });
  });
  void services.bookingWorker?.runNow(bookingId);
  return cleared;
}
