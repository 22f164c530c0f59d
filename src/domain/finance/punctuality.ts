import type { Shipment } from "../case/shipment.ts";
import { groupBy } from "../lists.ts";
import { daysLate, endOf, type Instant } from "../time.ts";

/** Lines of one shipment that share a promise and an outcome. */
export interface PromisedLines {
  /** Of the promise. */
  month: string;
  lines: number;
  /** Zero is on time. Null until they are delivered. */
  daysLate: number | null;
  /** Until they are delivered, the moment after which they are overdue. */
  dueAt: Instant | null;
}

/** A line that was called off before it arrived has no promise left, and is left out. */
export function promisesOf(shipment: Shipment): PromisedLines[] {
  const zone = shipment.timeZone;
  const alike = groupBy(
    shipment.lines,
    (line) => `${line.promisedBy.iso} ${line.deliveredAt?.iso}`,
  );
  return [...alike.values()].flatMap(([line, ...others]): PromisedLines[] => {
    if (!line) return [];
    const { promisedBy } = line;
    const group = { month: promisedBy.iso.slice(0, 7), lines: others.length + 1 };
    const delivery = line.deliveredAt;
    if (delivery) {
      return [{ ...group, daysLate: daysLate(delivery, promisedBy, zone), dueAt: null }];
    }
    if (shipment.cancelledAt) return [];
    return [{ ...group, daysLate: null, dueAt: endOf(promisedBy, zone) }];
  });
}
