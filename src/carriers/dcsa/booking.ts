import { z } from "zod";
import type {
  CarrierBooking,
  CarrierCancellation,
  Confirmation,
} from "../../domain/booking/connector.ts";
import type { BookAction } from "../../domain/decision/action.ts";
import { sum } from "../../domain/lists.ts";
import { formatMoney, type Money, roundedMoney } from "../../domain/money.ts";
import { optional, reference, strictly, totalIn } from "../wire.ts";

/** What each of the standard's statuses means here. One that is not listed is not understood. */
const meanings = {
  RECEIVED: "pending",
  PENDING_UPDATE: "pending",
  UPDATE_RECEIVED: "pending",
  REJECTED: "declined",
  CONFIRMED: "booked",
  PENDING_AMENDMENT: "booked",
  COMPLETED: "booked",
  // The carrier has taken back a booking that it had confirmed.
  DECLINED: "cancelled",
  CANCELLED: "cancelled",
} as const;

const charge = z
  .object({
    chargeName: reference,
    extendedChargeName: optional(reference),
    currencyAmount: z.number(),
    currencyCode: z.string(),
    paymentTermCode: optional(z.string()),
  })
  .transform(
    strictly(
      ({ chargeName, extendedChargeName, currencyAmount, currencyCode, paymentTermCode }) => {
        const amount = roundedMoney(String(currencyAmount), currencyCode);
        const isCollect = paymentTermCode === "COL";
        return amount && { name: extendedChargeName ?? chargeName, amount, isCollect };
      },
    ),
  );

const stages = ["PRC", "MNC", "ONC"] as const;
const leg = z.object({
  transportPlanStage: z.enum(stages),
  transportPlanStageSequenceNumber: z.int(),
  plannedArrivalDate: z.iso.date(),
});
/** The standard writes this where a leg has no date. */
const noDate = "1970-01-01";

export const booking = z
  .object({
    carrierBookingRequestReference: optional(reference),
    carrierBookingReference: optional(reference),
    bookingStatus: z.enum(Object.keys(meanings) as (keyof typeof meanings)[]),
    bookingCancellationStatus: optional(z.string()),
    charges: optional(z.array(charge)),
    confirmedEquipments: z
      .array(z.object({ ISOEquipmentCode: reference, units: z.int() }))
      .catch([]),
    transportPlan: z.array(leg).catch([]),
    feedbacks: z.array(z.object({ message: z.string() })).catch([]),
  })
  .refine((each) => meanings[each.bookingStatus] !== "booked" || each.carrierBookingReference);
export type DcsaBooking = z.output<typeof booking>;

export type Approved = Pick<BookAction, "cost" | "cargo">;

export function recordOf(held: DcsaBooking, approved: Approved): CarrierBooking {
  const status = meanings[held.bookingStatus];
  const bookingReference = held.carrierBookingReference ?? null;
  if (status === "booked" && bookingReference) {
    const eta = arrivalOf(held);
    return {
      status,
      bookingReference,
      ...priceOf(held, approved.cost),
      ...(eta && { eta }),
      ...(hasOtherEquipment(held, approved) && { isOtherEquipment: true }),
    };
  }
  // A request that was withdrawn before it was confirmed never became a booking.
  const wasNeverBooked = held.bookingStatus === "CANCELLED" && !bookingReference;
  if (status === "pending") return { status, bookingReference, cost: null };
  const isDeclined = status === "declined" || wasNeverBooked;
  return { status: isDeclined ? "declined" : "cancelled", bookingReference, cost: null };
}

/** Where the last leg has no date, an earlier one's would be only that of a transshipment. */
function arrivalOf({ transportPlan }: DcsaBooking): string | undefined {
  const inOrder = transportPlan.toSorted(
    (a, b) =>
      stages.indexOf(a.transportPlanStage) - stages.indexOf(b.transportPlanStage) ||
      a.transportPlanStageSequenceNumber - b.transportPlanStageSequenceNumber,
  );
  const arrival = inOrder.at(-1)?.plannedArrivalDate;
  return arrival === noDate ? undefined : arrival;
}

/** A carrier may confirm fewer containers than were asked for, or another kind. */
function hasOtherEquipment({ confirmedEquipments }: DcsaBooking, { cargo }: Approved): boolean {
  if (!cargo?.ocean || confirmedEquipments.length === 0) return false;
  const { containers, containerType } = cargo.ocean;
  // The last character is all that tells a type such as 22G1 from its group, 22GP.
  const group = containerType.slice(0, 3);
  const total = sum(confirmedEquipments.map(({ units }) => units));
  const isSameKind = confirmedEquipments.every((each) => each.ISOEquipmentCode.startsWith(group));
  return total !== containers || !isSameKind;
}

/** We book as the shipper, so a collect charge, which the consignee pays, is not our cost. */
function priceOf(held: DcsaBooking, approved: Money): Omit<Confirmation, "bookingReference"> {
  const prepaid = (held.charges ?? []).filter(({ isCollect }) => !isCollect);
  const charges = prepaid.map(({ name, amount }) => ({ name, amount }));
  const amounts = charges.map(({ amount }) => amount);
  const main = amounts.find(({ currency }) => currency === approved.currency) ?? amounts[0];
  return main
    ? { cost: totalIn(main.currency, amounts), charges }
    : { cost: approved, costAssumed: true };
}

/** What a person should see beside the booking, in the carrier's words. */
export function remarksOn({ feedbacks, confirmedEquipments, charges = [] }: DcsaBooking): string[] {
  const collect = charges.filter(({ isCollect }) => isCollect);
  return [
    ...feedbacks.map(({ message }) => message),
    ...confirmedEquipments.map((each) => `Confirmed: ${each.units} × ${each.ISOEquipmentCode}`),
    ...collect.map(
      ({ name, amount }) => `Collect from the consignee: ${name}, ${formatMoney(amount)}`,
    ),
  ];
}

export function cancellationsOf(held: DcsaBooking): CarrierCancellation[] {
  const asked = held.bookingCancellationStatus;
  if (meanings[held.bookingStatus] === "cancelled" || asked === "CANCELLATION_CONFIRMED") {
    // The standard says nothing of refunds or fees, so the money stays held until a manager does.
    return [{ status: "cancelled", refund: { status: "pending", amount: null } }];
  }
  if (asked === "CANCELLATION_DECLINED") return [{ status: "declined" }];
  return asked === "CANCELLATION_RECEIVED" ? [{ status: "pending" }] : [];
}
