import type { Booking } from "../booking/booking.ts";
import type { Shipment } from "../case/shipment.ts";
import { endOf, type Instant, isAfter, statedTime } from "../time.ts";

/** `overdue`: a promise has passed and no delivery is on record, which may yet prove on time. */
export const promiseOutcomes = ["kept", "missed", "overdue", "open"] as const;
export type PromiseOutcome = (typeof promiseOutcomes)[number];

/** Whether a booking kept the promises that it was bought for. Null where it carries nothing. */
export function promiseOutcomeOf(
  booking: Booking,
  shipment: Shipment,
  now: Instant,
): PromiseOutcome | null {
  if (booking.status !== "booked") return null;
  const zone = shipment.timeZone;
  // A line is delivered when its last unit is, so the leg's own arrival says more where it is known.
  const leg = shipment.legs.find(({ bookingId }) => bookingId === booking.id);

  const lines = new Map(shipment.lines.map((line) => [line.id, line]));
  const outcomes = (booking.cover?.lines ?? []).map((carried): PromiseOutcome | null => {
    const [line, promise] = [lines.get(carried.lineId), statedTime(carried.promisedBy)];
    const delivery = leg?.deliveredAt ?? line?.deliveredAt;
    if (!promise) return null;
    if (delivery) return isAfter(delivery, promise, zone) ? "missed" : "kept";
    if (!line || shipment.cancelledAt) return null;
    return now > endOf(promise, zone) ? "overdue" : "open";
  });
  const worstFirst = ["missed", "overdue", "open", "kept"] as const;
  return worstFirst.find((outcome) => outcomes.includes(outcome)) ?? null;
}
