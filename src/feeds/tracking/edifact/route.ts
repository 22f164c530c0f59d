import { isAfter } from "../../../domain/time.ts";
import type { Eta, Place, Voyage } from "../../../domain/tracking/event.ts";
import { loopsOf, type Segment, tagged, tagOf, valueAt } from "../edi/segment.ts";
import { asDestination, etaPlace, placeOf } from "../places.ts";
import type { Warn } from "../warnings.ts";
import { dtmTime, qualifierOf, timeAmong } from "./time.ts";

/** How far along the route a place is, by its LOC qualifier. */
const reach = { origin: 0, relay: 1, unstated: 2, discharge: 3, inland: 4, destination: 5 };

const qualifiersByReach: [number, string[]][] = [
  [reach.origin, ["5", "9", "10", "76", "88"]],
  [reach.relay, ["13"]],
  [reach.discharge, ["11", "12", "60", "170"]],
  [reach.inland, ["29"]],
  [reach.destination, ["7", "8", "20"]],
];

// These are DTM qualifiers. 132 and 17 are estimates, and 67 is the current schedule.
const arrivalTimes = ["132", "232"];
const deliveryTimes = ["17", "67", "76"];
const schedules = ["232", "67", "76"];
const anyDeparture = ["186", "136", "133"];

function reachOf(loc: Segment | undefined): number {
  const row = qualifiersByReach.find(([, qualifiers]) => qualifiers.includes(qualifierOf(loc)));
  return row?.[0] ?? reach.unstated;
}

export function placeIn(loc: Segment | undefined): Place | null {
  const code = valueAt(loc, 2);
  return placeOf([valueAt(loc, 2, 3)], code);
}

/** Finds the item furthest along the route. The last one wins a tie. */
function furthest<Item>(items: Item[], reachOfItem: (item: Item) => number): Item | undefined {
  const further = (best: Item | undefined, item: Item) =>
    best && reachOfItem(best) > reachOfItem(item) ? best : item;
  return items.reduce(further, undefined);
}

export function destinationIn(segments: Segment[]): Place | null {
  return placeIn(tagged(segments, "LOC").findLast((loc) => reachOf(loc) === reach.destination));
}

interface Estimate {
  dtm: Segment;
  loc: Segment | undefined;
  reach: number;
}

/**
 * Pairs each estimate with its place. Later directories put a date under its own LOC. Earlier
 * ones list a leg's places and then its dates, and some put the dates first.
 */
function estimatesOfLeg(leg: Segment[]): Estimate[] {
  const estimates: Estimate[] = [];
  const isLeg = tagOf(leg[0]) === "TDT";
  let loc = isLeg ? furthest(tagged(leg, "LOC"), reachOf) : undefined;

  for (const [index, segment] of leg.entries()) {
    if (tagOf(segment) === "LOC") {
      const isListed = tagOf(leg[index - 1]) === "LOC";
      if (!isListed || reachOf(segment) !== reach.origin) loc = segment;
    } else if (tagOf(segment) === "DTM" && deliveryTimes.includes(qualifierOf(segment))) {
      estimates.push({ dtm: segment, loc: undefined, reach: reach.destination });
    } else if (tagOf(segment) === "DTM" && arrivalTimes.includes(qualifierOf(segment))) {
      estimates.push({ dtm: segment, loc, reach: reachOf(loc) });
    }
  }
  return estimates.filter((estimate) => estimate.reach !== reach.origin);
}

export function furthestEta(
  segments: Segment[],
  destination: Place | null,
  warn: Warn,
): Eta | null {
  const { head, loops } = loopsOf(segments, "TDT");
  const readable = [head, ...loops].flatMap(estimatesOfLeg).flatMap((estimate) => {
    const time = dtmTime(estimate.dtm, warn);
    return time ? [{ ...estimate, time }] : [];
  });
  const estimates = readable.filter(({ dtm }) => !schedules.includes(qualifierOf(dtm)));
  // A schedule yields to an estimate that reaches as far, or that shows it cannot be kept.
  const stillScheduled = readable.filter(({ reach, time }) =>
    estimates.every((other) => other.reach < reach && !isAfter(other.time, time, "UTC")),
  );
  const chosen = furthest([...estimates, ...stillScheduled], (estimate) => estimate.reach);
  if (!chosen) return null;

  const { time, loc } = chosen;
  const place =
    chosen.reach === reach.destination
      ? asDestination(placeIn(loc) ?? destination)
      : etaPlace(placeIn(loc), destination, chosen.reach === reach.relay);
  return { time, place };
}

const mainCarriage = "20";
const seaOrUnstated = ["1", "10", ""];

export function voyageIn(segments: Segment[], warn: Warn): Voyage | null {
  const bySea = loopsOf(segments, "TDT").loops.filter(([tdt]) =>
    seaOrUnstated.includes(valueAt(tdt, 3)),
  );
  const leg = bySea.find(([tdt]) => qualifierOf(tdt) === mainCarriage) ?? bySea[0];
  if (!leg) return null;

  const [tdt] = leg;
  const { loops: calls } = loopsOf(leg, "LOC");
  const loading = calls.find(([loc]) => ["9", "5"].includes(qualifierOf(loc))) ?? [];
  return {
    vessel: valueAt(tdt, 8, 3),
    imo: /^\d{7}$/.test(valueAt(tdt, 8)) ? valueAt(tdt, 8) : null,
    number: valueAt(tdt, 2),
    loadingPort: placeIn(loading[0]),
    departure: timeAmong(loading, anyDeparture, warn) ?? timeAmong(leg, anyDeparture, warn),
  };
}
