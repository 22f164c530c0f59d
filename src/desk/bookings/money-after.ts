import type { Booking, Variance } from "../../domain/booking/booking.ts";
import type { Refund } from "../../domain/booking/connector.ts";
import { formatMoney } from "../../domain/money.ts";
import { conflict, found, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import type { Desk } from "../desk.ts";
import { withBooking } from "../open-file.ts";
import { enteredBy, saidBy } from "../testimony.ts";
import { recordOrder } from "./record-order.ts";
import { unpricedRefusal } from "./settle-mismatch.ts";

// Money that moves after a booking is made. Either kind can free budget, so a manager records it.

export function varianceRefusal(actor: Actor, { receipt }: Booking): Refusal | null {
  const none = conflict("no_receipt", "Only a booking that has a receipt can have a variance.");
  return permissionRefusal(actor, "manage") ?? (receipt ? null : none);
}

export function recordVariance(desk: Desk, actor: Actor, id: string, said: Omit<Variance, "at">) {
  return withBooking(desk, id, (booking, locked) => {
    refuseIf(varianceRefusal(actor, booking) ?? unpricedRefusal(said.amount, booking, "amount"));
    const variances = [...booking.variances, { ...said, at: locked.now }];
    const account = `Recorded a ${said.kind} of ${formatMoney(said.amount)} on ${id}.`;
    return recordOrder(
      locked,
      booking,
      { ...booking, variances },
      {
        actorId: actor.id,
        event: "variance_recorded",
        evidence: [enteredBy(actor, account), ...saidBy(actor, said.reason)],
      },
    );
  });
}

export interface RefundRecord {
  cancellationId: string;
  status: Exclude<Refund["status"], "pending">;
  /** Left out, all of it. */
  amount?: NonNullable<Refund["amount"]>;
  evidence: string;
}

export function recordRefund(desk: Desk, actor: Actor, id: string, said: RefundRecord) {
  return withBooking(desk, id, (booking, locked) => {
    refuseIf(permissionRefusal(actor, "manage"));
    const named = booking.cancellations.find((each) => each.id === said.cancellationId);
    const cancellation = found(named, "cancellation", said.cancellationId);
    if (cancellation.status !== "confirmed") {
      refuseIf(conflict("not_cancelled", "Only a confirmed cancellation can have a refund."));
    }
    if (said.amount) refuseIf(unpricedRefusal(said.amount, booking, "amount"));

    const refund = { status: said.status, amount: said.amount ?? null };
    const account = `Recorded the refund for ${cancellation.id} as ${said.status}.`;
    return recordOrder(
      locked,
      booking,
      { ...cancellation, refund },
      {
        actorId: actor.id,
        event: "refund_recorded",
        evidence: [enteredBy(actor, account), ...saidBy(actor, said.evidence)],
      },
    );
  });
}
