import type { Booking } from "../booking/booking.ts";
import { heldOf, spendOf } from "../booking/spend.ts";
import { type Risk, unitsIn } from "../case/risk.ts";
import type { ExceptionKind, Shipment } from "../case/shipment.ts";
import { groupBy, sum } from "../lists.ts";
import { linesUnder } from "./outcome.ts";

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
  const protectedUnits = booking.action.protects.flatMap(({ promisedBy, units }) => {
    const lines = linesUnder(promisedBy, shipment);
    const part = units / unitsIn(lines);
    return lines.map((line) => ({ ...line, units: line.units * part }));
  });
  // One that was made outside may have been recorded when nothing was at risk any more.
  const lines = protectedUnits.length > 0 ? protectedUnits : shipment.lines;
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
