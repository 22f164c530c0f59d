import type { Booking, Variance } from "../../domain/booking/booking.ts";
import type { Refund } from "../../domain/booking/connector.ts";
import { givingBackRefusal } from "../../domain/booking/spend.ts";
import { upsert } from "../../domain/lists.ts";
import { amountRefusal, formatMoney, type Money } from "../../domain/money.ts";
import { conflict, found, invalid, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import type { Instant } from "../../domain/time.ts";
import { withBooking } from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import { recordOrder } from "./record-order.ts";
import { unpricedRefusal } from "./settle-mismatch.ts";

// Money that moves after a booking is made. Either kind can free budget, so a manager records it.

type TypedVariance = Pick<Variance, "kind" | "amount" | "reason">;

export function varianceRefusal(actor: Actor, { receipt }: Booking): Refusal | null {
  const none = conflict(
    "no_receipt",
    "Only a confirmed booking can have a later charge or credit.",
  );
  return permissionRefusal(actor, "manage") ?? (receipt ? null : none);
}

export function recordVariance(
  services: CaseServices,
  actor: Actor,
  id: string,
  input: TypedVariance,
) {
  return withBooking(services, id, (booking, locked) => {
    refuseIf(varianceRefusal(actor, booking));
    const account = `Recorded ${describeVariance(input)} on ${id}.`;
    return recordOrder(locked, booking, withVariance(booking, input, locked.now), {
      actorId: actor.id,
      event: "variance_recorded",
      evidence: [enteredBy(actor, account), ...commentBy(actor, input.reason)],
    });
  });
}

export interface VarianceCorrection {
  number: number;
  /** Left out, it is only withdrawn. */
  replacement?: TypedVariance;
  reason: string;
}

export function correctVariance(
  services: CaseServices,
  actor: Actor,
  id: string,
  input: VarianceCorrection,
) {
  return withBooking(services, id, (booking, locked) => {
    refuseIf(permissionRefusal(actor, "manage"));
    const { number, replacement, reason } = input;
    const wrong = found(booking.variances[number - 1], "variance", `${number} on ${id}`);
    if (wrong.withdrawn) {
      const message = `${wrong.withdrawn.by.name} has already withdrawn or corrected it.`;
      refuseIf(conflict("variance_withdrawn", message, "number"));
    }

    const withdrawn = { by: actorOnRecord(actor), at: locked.now, reason };
    const without = {
      ...booking,
      variances: booking.variances.with(number - 1, { ...wrong, withdrawn }),
    };
    const after = replacement ? withVariance(without, replacement, locked.now) : without;
    const account = replacement
      ? `Corrected ${describeVariance(wrong)} on ${id} to ${describeVariance(replacement)}.`
      : `Withdrew ${describeVariance(wrong)} from ${id}.`;
    return recordOrder(locked, booking, after, {
      actorId: actor.id,
      event: replacement ? "variance_corrected" : "variance_withdrawn",
      evidence: [enteredBy(actor, account), ...commentBy(actor, reason)],
    });
  });
}

function withVariance(booking: Booking, input: TypedVariance, now: Instant): Booking {
  refuseIf(typedAmountRefusal(input.amount, booking));
  if (input.kind === "credit") refuseIf(givingBackRefusal(input.amount, booking));
  return { ...booking, variances: [...booking.variances, { ...input, at: now }] };
}

function describeVariance({ kind, amount }: TypedVariance): string {
  return `a ${kind} of ${formatMoney(amount)}`;
}

function typedAmountRefusal(amount: Money, booking: Booking): Refusal | null {
  return (
    unpricedRefusal(amount, booking, "amount") ?? amountRefusal(amount, booking.pricing, "amount")
  );
}

export interface RefundRecord {
  cancellationId: string;
  /** `pending` takes back a refund that was recorded by mistake. */
  status: Refund["status"];
  /** Left out, all of it. */
  amount?: Money;
  /** In place of the amount: what the carrier keeps. */
  fee?: Money;
  evidence: string;
}

/** A cancellation has one refund, so recording it again corrects it. */
export function recordRefund(
  services: CaseServices,
  actor: Actor,
  id: string,
  input: RefundRecord,
) {
  return withBooking(services, id, (booking, locked) => {
    refuseIf(permissionRefusal(actor, "manage"));
    const named = booking.cancellations.find((each) => each.id === input.cancellationId);
    const cancellation = found(named, "cancellation", input.cancellationId);
    if (cancellation.status !== "confirmed") {
      refuseIf(conflict("not_cancelled", "Only a confirmed cancellation can have a refund."));
    }
    const amount = refundedIn(input, cancellation.action.cost);
    if (amount) {
      const cancellations = upsert(booking.cancellations, { ...cancellation, refund: null });
      refuseIf(typedAmountRefusal(amount, booking));
      refuseIf(givingBackRefusal(amount, { ...booking, cancellations }, cancellation));
    }

    const refund = { status: input.status, amount: amount ?? null };
    const earlier = cancellation.refund?.status === "pending" ? null : cancellation.refund;
    const account = earlier
      ? `Corrected the refund for ${cancellation.id} from ${describeRefund(earlier)} to ${describeRefund(refund)}.`
      : `Recorded the refund for ${cancellation.id} as ${describeRefund(refund)}.`;
    return recordOrder(
      locked,
      booking,
      { ...cancellation, refund },
      {
        actorId: actor.id,
        event: "refund_recorded",
        evidence: [enteredBy(actor, account), ...commentBy(actor, input.evidence)],
      },
    );
  });
}

function refundedIn({ amount, fee }: RefundRecord, price: Money): Money | undefined {
  if (!fee) return amount;
  const refuse = (message: string) => refuseIf(invalid("bad_fee", message, "fee"));
  if (amount) refuse("Give the amount that comes back, or the fee, and not both.");
  if (fee.currency !== price.currency) refuse(`Give the fee in ${price.currency}, like the price.`);
  if (fee.minor > price.minor) refuse(`The fee is more than the price of ${formatMoney(price)}.`);
  return { ...price, minor: price.minor - fee.minor };
}

function describeRefund({ status, amount }: Refund): string {
  return amount ? `${status} (${formatMoney(amount)})` : status;
}
