import { arrivalOf, type Booking, carriageOf, landingOf } from "../booking/booking.ts";
import type { CarriedLine } from "../case/cover.ts";
import type { Line, Shipment } from "../case/shipment.ts";
import type { ShipmentRecord } from "../case/shipment-record.ts";
import { groupBy } from "../lists.ts";
import type { StatedTime } from "../time.ts";
import { daysLate, endOf, type Instant, isAfter, statedTime } from "../time.ts";

/** Lines of one shipment that share a promise, an outcome and a carrier. */
export interface PromisedLines {
  /** The month of the promise. */
  month: string;
  mode: string | null;
  carrier: string | null;
  lines: number;
  /** Zero is on time. Null until they are delivered. */
  daysLate: number | null;
  /** Until they are delivered, the moment after which they are overdue. */
  dueAt: Instant | null;
}

/** A line that was called off before it arrived has no promise left, and is left out. */
export function promisesOf({ shipment, bookings }: ShipmentRecord): PromisedLines[] {
  const zone = shipment.timeZone;
  const recovered = recoveredLines(bookings);
  const alike = groupBy(shipment.lines, ({ id, promisedBy, deliveredAt }) =>
    [promisedBy.iso, deliveredAt?.iso, recovered.get(id)?.id].join(" "),
  );
  return [...alike.values()].flatMap(([line, ...others]): PromisedLines[] => {
    if (!line) return [];
    const { promisedBy } = line;
    const action = recovered.get(line.id)?.action;
    const group = {
      month: promisedBy.iso.slice(0, 7),
      mode: action?.mode ?? shipment.mode ?? null,
      carrier: action?.provider ?? shipment.carrier ?? null,
      lines: others.length + 1,
    };
    const delivery = line.deliveredAt;
    if (delivery) {
      return [{ ...group, daysLate: daysLate(delivery, promisedBy, zone), dueAt: null }];
    }
    if (shipment.cancelledAt) return [];
    return [{ ...group, daysLate: null, dueAt: endOf(promisedBy, zone) }];
  });
}

/**
 * By line id, the booking that took the last of a line's units off the shipment. Such a line counts
 * for that booking's carrier, or a late carrier would get the credit for its own rescue.
 */
function recoveredLines(bookings: Booking[]): Map<string, Booking> {
  const unitsTaken = new Map<string, number>();
  const recovered = new Map<string, Booking>();
  for (const booking of bookings.filter(({ status }) => status === "booked")) {
    for (const { lineId, units, replaces, unitsAwaited } of booking.cover?.lines ?? []) {
      const taken = (unitsTaken.get(lineId) ?? 0) + units - replaces;
      unitsTaken.set(lineId, taken);
      if (taken >= unitsAwaited) recovered.set(lineId, booking);
    }
  }
  return recovered;
}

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
  // A line is delivered when its last unit is, so a leg's own arrival says more where it is known.
  const landed = arrivalOf(booking, shipment.legs);

  const lines = new Map(shipment.lines.map((line) => [line.id, line]));
  const outcomes = (booking.cover?.lines ?? []).map((carried): PromiseOutcome | null => {
    const [line, promise] = [lines.get(carried.lineId), statedTime(carried.promisedBy)];
    if (!promise) return null;
    if (landed) return isAfter(landed, promise, zone) ? "missed" : "kept";
    // It was put back past the promise, so goods that came in time came another way.
    if (line?.deliveredAt && isPutBackPast(promise, booking, shipment)) return "missed";
    if (line && hasComeBy(promise, carried, line, zone)) return "kept";
    // The line's last units may have come by the slow route, which says nothing of this booking's.
    if (line?.deliveredAt) return carried.units < carried.unitsAwaited ? "overdue" : "missed";
    if (!line || shipment.cancelledAt) return null;
    return now > endOf(promise, zone) ? "overdue" : "open";
  });
  const worstFirst = ["missed", "overdue", "open", "kept"] as const;
  return worstFirst.find((outcome) => outcomes.includes(outcome)) ?? null;
}

function isPutBackPast(promise: StatedTime, booking: Booking, { legs, timeZone }: Shipment) {
  const expected = statedTime(landingOf(booking, legs) ?? "");
  const approved = statedTime(carriageOf(booking)?.eta ?? "") ?? promise;
  return (
    expected !== null && [promise, approved].every((date) => isAfter(expected, date, timeZone))
  );
}

/** Whether all of the line had come by then, or as much more of it as the booking carried. */
function hasComeBy(promise: StatedTime, carried: CarriedLine, line: Line, zone: string): boolean {
  const { units, promisedBy, deliveredAt, partDelivered, unitsInTime } = line;
  if (deliveredAt && !isAfter(deliveredAt, promise, zone)) return true;
  const part = unitsInTime ? { units: unitsInTime, at: promisedBy } : partDelivered;
  if (!part || isAfter(part.at, promise, zone)) return false;
  return part.units >= units - carried.unitsAwaited + carried.units;
}

/** How long after the carrier's own date a booking arrived. Zero is on time, and null not known. */
export function daysAfterQuotedEta(booking: Booking, shipment: Shipment): number | null {
  const eta = booking.action.eta && statedTime(booking.action.eta);
  if (!eta) return null;
  const zone = shipment.timeZone;
  const landed = arrivalOf(booking, shipment.legs);
  if (landed) return daysLate(landed, eta, zone);

  const deliveries = new Map(shipment.lines.map(({ id, deliveredAt }) => [id, deliveredAt]));
  let worst: number | null = null;
  for (const { lineId, units, unitsAwaited } of booking.cover?.lines ?? []) {
    const delivery = deliveries.get(lineId);
    if (!delivery) return null;
    const days = daysLate(delivery, eta, zone);
    // The line's last units may have come by the slow route, which is not this carrier's doing.
    if (days > 0 && units < unitsAwaited) return null;
    worst = Math.max(worst ?? 0, days);
  }
  return worst;
}
