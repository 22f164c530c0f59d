import type { Shipment } from "../case/shipment.ts";
import { dayMs, endOf, type Instant, latestOf, msBetween, plusMs } from "../time.ts";
import { mayEndJourney } from "./delivery.ts";
import { isDelivery, type TrackingEvent } from "./event.ts";
import { happenedAt, orderOf } from "./received-event.ts";

// A container carries one load after another, so an event is about the load that it held at the time.
// Loads are put in order by their promises, which do not depend on what was imported first.

/** This allows for returning the empty box. After it, news of a container is about its next load. */
const turnaroundMs = 14 * dayMs;
/** Two sources seldom give one delivery the same time, or the same zone. */
const sourcesDifferByMs = dayMs;

function endOfJourney({ cancelledAt, deliveredAt, timeZone }: Shipment): Instant | null {
  return cancelledAt ?? (deliveredAt ? endOf(deliveredAt, timeZone) : null);
}

function timeOf(event: TrackingEvent, { timeZone }: Shipment): Instant {
  return orderOf(happenedAt(event), timeZone);
}

/** A late report of one delivery must not deliver the next shipment on that order or in that box. */
export function wasUnderWay(shipment: Shipment, event: TrackingEvent): boolean {
  if (shipment.cancelledAt) return false;
  const ended = endOfJourney(shipment);
  return !ended || timeOf(event, shipment) <= plusMs(ended, sourcesDifferByMs);
}

export function isOnNextLoad(shipment: Shipment, event: TrackingEvent): boolean {
  const ended = endOfJourney(shipment);
  return ended !== null && timeOf(event, shipment) > plusMs(ended, turnaroundMs);
}

/** Whose load the container held, given the `others` that have travelled in it. */
export function loadAt(
  event: TrackingEvent,
  shipment: Shipment,
  others: Shipment[],
): "this" | "another" | "perhaps" {
  const at = timeOf(event, shipment);
  if (at === "") return "this";
  const earlier = others.filter((other) => !other.cancelledAt && precedes(other, shipment));
  // Cancelling a load does not hand what happened to it back to the one before.
  const later = others.filter(
    (other) => at <= (other.cancelledAt ?? at) && precedes(shipment, other),
  );
  if (earlier.some((other) => at <= handover(other, shipment, event))) return "another";
  if (later.some((other) => at > handover(shipment, other, event))) return "another";
  if (!mayEndJourney(event, shipment)) return "this";

  // A wrong delivery would end the watch on these goods, so any doubt goes to a person.
  const { knownSince = at } = shipment;
  // A box comes back empty just before it is given out again, so for that no allowance is made.
  const allowanceMs = isDelivery(event) ? turnaroundMs : 0;
  const isLongBefore =
    msBetween(at, knownSince) > allowanceMs && msBetween(at, dueAt(shipment)) > turnaroundMs;
  const mayBeTheNextLoads = later.length > 0 && msBetween(dueAt(shipment), at) > turnaroundMs;
  const mayBeTheLastLoads = isLongBefore || earlier.some((other) => wasUnderWay(other, event));
  return mayBeTheNextLoads || mayBeTheLastLoads ? "perhaps" : "this";
}

/** Shipments that are due closer together than this share the box, or cannot be told apart. */
function precedes(first: Shipment, second: Shipment): boolean {
  return msBetween(dueAt(first), dueAt(second)) > turnaroundMs;
}

/** The last moment at which news of the container is about the first of two loads. */
function handover(first: Shipment, second: Shipment, event: TrackingEvent): Instant {
  const due = dueAt(first);
  const halfway = plusMs(due, Math.round(msBetween(due, dueAt(second)) / 2));
  const ended = endOfJourney(first);
  if (ended && ended <= halfway) return plusMs(ended, sourcesDifferByMs);

  const given = plusMs(due, turnaroundMs);
  return mayEndJourney(event, first) || halfway < given ? halfway : given;
}

function dueAt({ lines, timeZone }: Shipment): Instant {
  const promises = lines.map(({ promisedBy }) => promisedBy);
  const last = latestOf(promises, timeZone);
  return last ? endOf(last, timeZone) : "";
}
