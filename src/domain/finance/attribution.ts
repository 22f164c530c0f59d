import type { Booking } from "../booking/booking.ts";
import { heldOf, spendOf } from "../booking/spend.ts";
import { type Risk, unitsIn } from "../case/risk.ts";
import type { ExceptionKind, Shipment } from "../case/shipment.ts";
import { groupBy, sum } from "../lists.ts";

/** Whatever else goes wrong also delays, so a delay is the cause only when it is all that there is. */
export function causeOf({ exceptions }: Risk): ExceptionKind {
  return exceptions.find((kind) => kind !== "delay") ?? "delay";
}

export interface CustomerShare {
  customer: string | null;
  spentMinor: number;
  heldMinor: number;
}

/** A booking's money, shared among customers by the units that it protects for each. */
export function customerSharesOf(booking: Booking, shipment: Shipment): CustomerShare[] {
  const current = new Map(shipment.lines.map((line) => [line.id, line]));
  const carried = (booking.cover?.lines ?? []).map(({ lineId, units, customer }) => ({
    units,
    customer: current.has(lineId) ? current.get(lineId)?.customer : customer,
  }));
  // One that was made outside may have been recorded when nothing was awaited any more.
  const lines: { units: number; customer?: string }[] =
    carried.length > 0 ? carried : shipment.lines;
  const byCustomer = groupBy(lines, ({ customer }) => customer ?? null);
  const weights = [...byCustomer.values()].map(unitsIn);

  const held = apportion(heldOf(booking), weights);
  const spent = apportion(spendOf(booking) - heldOf(booking), weights);
  return [...byCustomer.keys()].map((customer, at) => ({
    customer,
    spentMinor: spent[at] ?? 0,
    heldMinor: held[at] ?? 0,
  }));
}

/** The running total is what is rounded, so the parts add up to the whole exactly. */
export function apportion(whole: number, weights: number[]): number[] {
  const total = sum(weights);
  let weighed = 0;
  let given = 0;
  return weights.map((weight) => {
    weighed += weight;
    const part = Math.round(whole * (weighed / total)) - given;
    given += part;
    return part;
  });
}
