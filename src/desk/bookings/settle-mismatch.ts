import { settleMismatch } from "../../domain/booking/attestation.ts";
import { type Booking, carriageOf } from "../../domain/booking/booking.ts";
import { unsettledCancellationRefusal } from "../../domain/booking/cancellation.ts";
import type { Confirmation } from "../../domain/booking/connector.ts";
import { asRuled, type Terms } from "../../domain/booking/correction.ts";
import {
  activeBookings,
  foreignCharges,
  recordMatchingReceipt,
} from "../../domain/booking/records.ts";
import { spendOf } from "../../domain/booking/spend.ts";
import { coverOn } from "../../domain/case/consequences.ts";
import { approverRefusal } from "../../domain/decision/validator.ts";
import { sum } from "../../domain/lists.ts";
import { baseMoney, inBaseMinor, type Money } from "../../domain/money.ts";
import { conflict, invalid, type Refusal, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import type { StatedTime } from "../../domain/time.ts";
import { type LockedShipment, type ShipmentContext, withBooking } from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import { backdated } from "../finance/backdating.ts";
import type { CaseServices } from "../services.ts";
import { situationWithout } from "../situation.ts";
import { confirmationIn } from "./manual.ts";
import { recordOrder } from "./record-order.ts";
import { checkTypedTerms } from "./typed-terms.ts";

export interface Ruling extends Partial<Terms> {
  outcome: "booked" | "not_booked";
  evidence: string;
  /** These three are for a booking that was found at the carrier. */
  units?: number;
  eta?: StatedTime;
  bookedOn?: StatedTime;
}

export function settleRefusal(actor: Actor, booking: Booking): Refusal | null {
  const other = conflict("not_a_mismatch", "This booking has no difference to settle.");
  return (
    permissionRefusal(actor, "manage") ??
    (booking.status === "mismatch" ? null : other) ??
    unsettledCancellationRefusal(booking)
  );
}

/** A manager says what the shipper keeps. Keeping it is spending, so their limit applies. */
export function settle(services: CaseServices, actor: Actor, bookingId: string, ruling: Ruling) {
  return withBooking(services, bookingId, async (booking, locked) => {
    refuseIf(settleRefusal(actor, booking));
    await checkTypedTerms(locked, booking, ruling);
    const kept = ruling.outcome === "booked" ? keptIn(ruling, booking) : null;
    const described = kept ? await withCarriage(booking, ruling, locked) : booking;
    const settled = settleMismatch(asRuled(described, kept), kept, {
      evidence: ruling.evidence,
      now: locked.now,
    });
    if (kept) refuseIf(unpricedRefusal(kept.cost, booking) ?? limitRefusal(actor, settled, locked));

    const account = `Settled the difference on ${booking.id} as ${ruling.outcome.replace("_", " ")}.`;
    return recordOrder(locked, booking, settled, {
      actorId: actor.id,
      event: "settled",
      evidence: [enteredBy(actor, account), ...commentBy(actor, ruling.evidence)],
    });
  });
}

/** A carrier's look-up does not say what a found booking carries, so whoever keeps it must. */
async function withCarriage(booking: Booking, ruling: Ruling, locked: LockedShipment) {
  if (carriageOf(booking)) return booking;
  const { units, eta, bookedOn } = ruling;
  if (units === undefined) {
    const message = "This booking was found at the carrier. Ask it how many units it carries.";
    throw new Refused(invalid("units_required", message, "units"));
  }
  const cover = coverOn(locked.record, units, locked.now);
  const carriage = { units, eta: eta?.iso ?? null };
  return backdated({ ...booking, carriage, cover }, bookedOn, locked);
}

/** Left unsaid, what is kept is all that the carrier holds, at the carrier's price. */
function keptIn(ruling: Ruling, booking: Booking): Confirmation {
  // A reference that was misheard is not a second booking to be paid for.
  const listed = activeBookings({ ...booking, receipt: recordMatchingReceipt(booking) });
  const standing = listed.length > 0 ? listed : activeBookings(booking);
  const bookingReference = ruling.bookingReference ?? standing[0]?.bookingReference;
  if (!bookingReference && booking.carrierRecords.some(({ status }) => status === "cancelled")) {
    const message =
      "The carrier has cancelled it, so choose Not booked. If they have booked it anew, give that reference.";
    refuseIf(invalid("booking_reference_required", message, "bookingReference"));
  }
  return confirmationIn(
    { bookingReference, cost: ruling.cost ?? totalOf(standing, booking) },
    booking,
  );
}

function totalOf(standing: Confirmation[], { pricing }: Booking): Money | undefined {
  const costs = standing.flatMap((each) => [each.cost, ...foreignCharges(each)]);
  const unpriced = costs.find((cost) => inBaseMinor(cost, pricing) === null);
  if (costs.length <= 1 || unpriced) return unpriced ?? costs[0];
  return baseMoney(sum(costs.map((cost) => inBaseMinor(cost, pricing) ?? 0)), pricing);
}

export function unpricedRefusal(
  amount: Money,
  { pricing }: Booking,
  field = "cost",
): Refusal | null {
  if (inBaseMinor(amount, pricing) !== null) return null;
  const message = `This booking has no rate for ${amount.currency}. Give the amount in ${pricing.currency}.`;
  return invalid("no_exchange_rate", message, field);
}

export function limitRefusal(
  approver: Actor,
  settled: Booking,
  context: ShipmentContext,
): Refusal | null {
  const { commitments, policy } = situationWithout(settled, context);
  // What is invoiced on top is a variance, and a variance blocks nothing.
  const totalMinor = commitments.shipmentSpendMinor + spendOf({ ...settled, bills: [] });
  return approverRefusal(
    { proposer: settled.authorization.proposer, approver },
    totalMinor,
    policy,
  );
}
