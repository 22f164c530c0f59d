import type { Decision } from "../decision/proposal.ts";
import { conflict, type Refusal } from "../refusal.ts";
import { type Actor, permissionRefusal } from "../roles.ts";
import { type Booking, unsettledCancellation } from "./booking.ts";
import { withCancellation } from "./cancellation.ts";
import { markRefused } from "./dispatch.ts";
import { changeStatus, isWithCarrier, type Order } from "./order.ts";
import { withoutPurchaseNumber } from "./purchase.ts";

// Two things can be taken back, because no carrier has heard of either from us: an order that
// nobody has taken to place, and the record of a booking that was made outside.

export function isWithdrawn({ refusal }: Order): boolean {
  return refusal?.code === "withdrawn";
}

function isWaitingToBePlaced({ status, action }: Order): boolean {
  return status === "authorized" && action.connector.type === "manual";
}

export function withdrawalRefusal(actor: Actor, booking: Booking): Refusal | null {
  const { status, authorization, cancellations, bills = [] } = booking;
  const refused = (message: string) => conflict("not_withdrawable", message);
  const cancellation = unsettledCancellation(booking);
  if (cancellation && isWaitingToBePlaced(cancellation)) return permissionRefusal(actor, "decide");
  if (isWithdrawn(booking)) return refused("It has been withdrawn already.");
  if (bills.length > 0) return refused("It has been invoiced. Dismiss its invoices first.");
  if (isWaitingToBePlaced(booking)) return permissionRefusal(actor, "decide");

  if (authorization.proposalId !== null || isWithCarrier(booking)) {
    return refused(
      "It may have been ordered. Record the carrier's answer, or propose to cancel it.",
    );
  }
  if (cancellations.some((each) => each.status !== "refused")) {
    return refused("The carrier has been asked to cancel it, so it was no mistake.");
  }
  if (status !== "mismatch" && status !== "booked")
    return refused("A manager has ruled it not booked.");
  // Its units go back at risk and can be booked again, so only its own recorder needs no manager.
  const isOwnSlip = status === "mismatch" && authorization.approver.id === actor.id;
  return permissionRefusal(actor, isOwnSlip ? "decide" : "manage");
}

/** Withdraws the cancellation that is waiting to be placed if there is one, or else the booking. */
export function withdrawn(booking: Booking, decided: Decision, installationId: string): Booking {
  const { by, at } = decided;
  const refusal = conflict("withdrawn", `${by.name} withdrew it.`);
  const cancellation = unsettledCancellation(booking);
  if (cancellation) return withCancellation(booking, markRefused(cancellation, refusal, at), at);
  if (booking.status === "authorized") {
    return withoutPurchaseNumber(markRefused(booking, refusal, at), installationId);
  }

  return {
    ...changeStatus(changeStatus(booking, "mismatch", at), "not_booked", at),
    refusal,
    receipt: null,
    mismatch: null,
    carrierRecords: [],
    ruledOn: [],
    variances: booking.variances.map((variance) => ({ withdrawn: decided, ...variance })),
  };
}
