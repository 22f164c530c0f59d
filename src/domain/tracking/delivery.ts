import type { ExceptionKind, Shipment } from "../case/shipment.ts";
import { compareText, groupBy } from "../lists.ts";
import {
  dayMs,
  endOf,
  hourMs,
  isPlaceholderDate,
  plusMs,
  type StatedTime,
  startOf,
} from "../time.ts";
import { isDelivery, type Milestone, type Place, type TrackingEvent } from "./event.ts";
import type { HistoryEntry } from "./history.ts";
import { isInTown, isTheDestination, portKeyOf } from "./places.ts";

// Many carriers never say "delivered". An ocean line's last word is that the container has left the
// terminal or come back empty, and a trucker's that it has left the consignee.

type Route = Pick<Shipment, "origin" | "destination" | "lines" | "timeZone">;

/** With one of these standing, only a stated delivery counts. */
const goodsMayNotHaveCome: ExceptionKind[] = ["loss", "shortage", "cancelled"];

/** The event that shows that one container or parcel has come. A stated delivery comes first. */
export function deliveryIn(
  history: HistoryEntry[],
  route: Route,
  standing: ExceptionKind[],
): HistoryEntry | undefined {
  const ends = history.filter(({ event }) => mayEndJourney(event, route));
  if (ends.length === 0) return undefined;
  const dated = inOrder(ends.filter(({ event }) => !(event.at && isPlaceholderDate(event.at))));

  const stated = dated.filter(({ event }) => isDelivery(event) && !isAtAnotherStop(event, route));
  // A delivery scan is preferred to a summary, which does not say when the goods came.
  if (stated.length > 0) return stated.findLast(({ event }) => event.at) ?? stated[0];
  if (standing.some((kind) => goodsMayNotHaveCome.includes(kind))) return undefined;

  const first = (milestone: Milestone, counts: (entry: HistoryEntry) => boolean) =>
    dated.find((entry) => entry.event.at && entry.event.milestone === milestone && counts(entry));
  const emptied = first("empty_returned", (entry) => followsUnloading(entry, history, route));
  // What happens to a container after it is back is no news of these goods.
  const untilEmptied = history.filter(({ happened }) => !emptied || happened < emptied.happened);
  const facts = untilEmptied.filter(({ event }) => event.certainty === "actual");
  const isEnd = (entry: HistoryEntry) => !isStillExpected(entry, untilEmptied, route);
  const isWithCustoms = standing.includes("customs_hold") && wasHeldOutside(facts);
  return (
    first("completed", (entry) => isLastCall(entry, facts, route) && isEnd(entry)) ??
    first("gate_out", (entry) => isLastGateOut(entry, facts, route) && isEnd(entry)) ??
    (isWithCustoms ? undefined : emptied)
  );
}

/** Whether an event is of a kind that can show a delivery, whatever else has happened. */
export function mayEndJourney(event: TrackingEvent, { destination }: Route): boolean {
  const { milestone, certainty, format, place } = event;
  if (certainty !== "actual") return false;
  // A road carrier passes many gates, and reports the door itself.
  if (milestone === "gate_out")
    return format !== "x12-214" && isInTown(place, destination) !== false;
  return milestone === "delivered" || milestone === "completed" || milestone === "empty_returned";
}

function inOrder(entries: HistoryEntry[]): HistoryEntry[] {
  return entries.toSorted(
    (a, b) => compareText(a.happened, b.happened) || compareText(a.event.id, b.event.id),
  );
}

function isAtAnotherStop({ place }: TrackingEvent, { destination }: Route): boolean {
  return place?.isDestination === false && !isTheDestination(place, destination);
}

const landings: Milestone[] = ["discharged", "available_for_pickup"];
const movements: Milestone[] = [
  ...landings,
  "picked_up",
  "gate_in",
  "loaded",
  "departed",
  "in_transit",
  "arrived",
  "gate_out",
  "out_for_delivery",
];

const isMovement = ({ event }: HistoryEntry) => movements.includes(event.milestone);
const isPreparation = ({ event }: HistoryEntry) => event.milestone === "pre_transit";
const isLanding = ({ event }: HistoryEntry) => landings.includes(event.milestone);

/** A truck's call at the consignee is over within this time, whether or not it unloads. */
export const visitMs = 12 * hourMs;

function isLastCall(call: HistoryEntry, facts: HistoryEntry[], route: Route): boolean {
  const visitBegan = plusMs(call.happened, -visitMs);
  const wasTurnedAway = facts.some(
    ({ event, happened }) => event.exception === "delivery_failed" && happened >= visitBegan,
  );
  const goesOn = facts.some((entry) => isMovement(entry) && entry.happened > call.happened);
  const hasNotLeft =
    isAtOrigin(call.event, facts, route) && !isInTown(call.event.place, route.destination);
  return !wasTurnedAway && !goesOn && !hasNotLeft && !isAtAnotherStop(call.event, route);
}

/** After one of these the goods are in a carrier's hands again, even in the same town. */
const handlings: Milestone[] = [...landings, "loaded", "out_for_delivery"];

/** Goods that leave a terminal in the destination's own town have come, unless trouble follows. */
function isLastGateOut(out: HistoryEntry, facts: HistoryEntry[], { destination }: Route): boolean {
  const hasLanded = facts.some((entry) => isLanding(entry) && entry.happened <= out.happened);
  // "Buffalo, New York" and "Chicago via Long Beach" name a port, and are far from it.
  const town = destination?.split(/[,(]| via /i, 1)[0];
  const isThere = isInTown(out.event.place, town) ?? (!destination && hasLanded);
  const since = facts.filter(({ happened }) => happened >= out.happened);
  const goesElsewhere = since.some(
    (entry) => isMovement(entry) && isElsewhere(entry.event.place, out, destination),
  );
  const isHandledAgain = since.some(
    ({ event, happened }) => happened > out.happened && handlings.includes(event.milestone),
  );
  const meetsTrouble = since.some(({ event }) => event.exception);
  return isThere && !goesElsewhere && !isHandledAgain && !meetsTrouble;
}

/** Where the destination cannot tell, any town but the one in which the journey seemed to end. */
function isElsewhere(place: Place | null, end: HistoryEntry, destination?: string): boolean {
  const isThere = isInTown(place, destination);
  return isThere === null ? areTwoTowns(place, end.event.place) : !isThere;
}

function areTwoTowns(a: Place | null, b: Place | null): boolean {
  const [one, other] = [a, b].map((place) => place && portKeyOf(place));
  return Boolean(one && other) && one !== other;
}

/** Whether a carrier expects the goods later on. A ship that came early leaves a stale ETA behind. */
function isStillExpected(end: HistoryEntry, history: HistoryEntry[], route: Route): boolean {
  const { destination, timeZone } = route;
  const landing = inOrder(factsUntil(end, history)).findLast(isLanding);
  const isAtDestination = destination && isInTown(end.event.place, destination);
  const etas = history.flatMap(({ event: { role, eta }, said }) =>
    role === "entry" && eta && !isPlaceholderDate(eta.time) ? [{ ...eta, said }] : [],
  );
  return [...groupBy(etas, ({ place }) => portKeyOf(place)).values()]
    .flatMap((run) => run.slice(-1))
    .filter(({ time }) => startOf(time, timeZone) > plusMs(end.happened, visitMs))
    .some(
      ({ said, place }) =>
        said >= end.happened ||
        (landing && said > landing.happened) ||
        (!isAtDestination && areTwoTowns(place, end.event.place)),
    );
}

/** Customs may have a container brought to its own shed, keep the goods and give back the box. */
function wasHeldOutside(facts: HistoryEntry[]): boolean {
  const ordered = inOrder(facts);
  const landed = ordered.findLastIndex(isLanding);
  const out = ordered.slice(landed + 1).findLast(({ event }) => event.milestone === "gate_out");
  if (landed < 0 || !out) return false;
  return facts.some((it) => it.event.exception === "customs_hold" && it.happened > out.happened);
}

/** Whether a container that was "returned", and not said to be full or empty, had been unloaded. */
export function isReturnOfEmpty(
  back: HistoryEntry,
  history: HistoryEntry[],
  route: Route,
  standing: ExceptionKind[],
): boolean {
  if (back.event.milestone !== "empty_returned" || !back.event.at) return false;
  const before = factsUntil(back, history);
  if (before.some(({ event }) => isDelivery(event))) return true;
  const isUntroubled = standing.every((kind) => kind === "delay" || kind === "rollover");
  return isUntroubled && before.some(isLanding) && followsUnloading(back, history, route);
}

function factsUntil(last: HistoryEntry, history: HistoryEntry[]): HistoryEntry[] {
  return history.filter(
    ({ event, happened }) => event.certainty === "actual" && happened <= last.happened,
  );
}

/** No container is unloaded and back this long before its carrier expects it to arrive. */
const aheadOfEtaMsMax = 7 * dayMs;
/** A container that travels on, this long before the goods are due, has yet to bring them. */
const aheadOfPromiseMs = 14 * dayMs;

/**
 * An empty container also comes back unused, from the load before this one, and from a port where
 * its goods were moved to another.
 */
function followsUnloading(back: HistoryEntry, history: HistoryEntry[], route: Route): boolean {
  const before = factsUntil(back, history);
  const after = history.filter(
    ({ event, happened }) => event.certainty === "actual" && happened > back.happened,
  );
  const isAheadOf = (time: StatedTime, ms: number) =>
    plusMs(back.happened, ms) < endOf(time, route.timeZone);

  const travelsOn =
    after.some(isMovement) ||
    history.some(({ event, said }) => event.role === "entry" && event.eta && said > back.said);
  const isEarly = route.lines.some(({ promisedBy }) => isAheadOf(promisedBy, aheadOfPromiseMs));
  if (isEarly && (travelsOn || after.some(isPreparation))) return false;

  const landed = before.filter(isLanding);
  if (landed.some(({ event }) => isInTown(event.place, route.destination))) return true;
  if (isAtOrigin(back.event, history, route)) return false;
  if (landed.length === 0) {
    const isUnused = before.some(isPreparation) && !before.some(isMovement);
    if (isUnused || travelsOn) return false;
    if (isInTown(back.event.place, route.destination)) return true;
  }
  const lastEta = history.findLast(({ event }) => event.eta)?.event.eta;
  return !lastEta || !isAheadOf(lastEta.time, aheadOfEtaMsMax);
}

function isAtOrigin({ place }: TrackingEvent, history: HistoryEntry[], { origin }: Route): boolean {
  if (!place) return false;
  // Goods are loaded again at each port on the way, so only the first is where they set out.
  const start = inOrder(history).find(({ event }) => event.voyage?.loadingPort)?.event.voyage;
  return (
    isInTown({ ...place, isDestination: null }, origin) === true ||
    (start?.loadingPort ? portKeyOf(start.loadingPort) === portKeyOf(place) : false)
  );
}
