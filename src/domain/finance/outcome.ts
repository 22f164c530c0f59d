import type { Booking } from "../booking/booking.ts";
import { deliveryOf, type Line, type Shipment } from "../case/shipment.ts";
import { endOf, type Instant, isAfter, statedTime } from "../time.ts";

/** `overdue`: a promise has passed and no delivery is on record, which may yet prove on time. */
export const promiseOutcomes = ["kept", "missed", "overdue", "open"] as const;
export type PromiseOutcome = (typeof promiseOutcomes)[number];

/** Against the promises that it was bought for. Null where nothing moved, or nothing need arrive. */
export function promiseOutcomeOf(
  booking: Booking,
  shipment: Shipment,
  now: Instant,
): PromiseOutcome | null {
  if (booking.status !== "booked") return null;
  const zone = shipment.timeZone;
  // A line is delivered when its last unit is, so the leg's own arrival says more where it is known.
  const leg = shipment.tracked?.legs.find(({ bookingId }) => bookingId === booking.id);

  const outcomes = booking.action.protects.flatMap(({ promisedBy }) => {
    const promise = statedTime(promisedBy);
    if (!promise) return [];
    return linesUnder(promisedBy, shipment).map((line): PromiseOutcome | null => {
      const delivery = leg?.deliveredAt ?? deliveryOf(line, shipment);
      if (delivery) return isAfter(delivery, promise, zone) ? "missed" : "kept";
      if (shipment.cancelledAt) return null;
      return now > endOf(promise, zone) ? "overdue" : "open";
    });
  });
  const worstFirst = ["missed", "overdue", "open", "kept"] as const;
  return worstFirst.find((outcome) => outcomes.includes(outcome)) ?? null;
}

/** Where the lines have been given other dates since, any of them may be the ones. */
export function linesUnder(promise: string, { lines }: Shipment): Line[] {
  const promised = lines.filter(({ promisedBy }) => promisedBy.iso === promise);
  return promised.length > 0 ? promised : lines;
}
