import type { Shipment } from "../case/shipment.ts";
import { compareText, groupBy } from "../lists.ts";
import { endOf, isAfter, isPlaceholderDate, type StatedTime } from "../time.ts";
import type { Place } from "./event.ts";
import type { HistoryEntry } from "./history.ts";
import { isPortShortOf, isTheDestination, placeNameOf, portKeyOf } from "./places.ts";
import { asLabel } from "./received-event.ts";

export interface Destination {
  destination?: string;
  timeZone: string;
}

export interface EtaEntry extends HistoryEntry {
  eta: StatedTime;
  /** The name of the place that it is for, where that is short of the destination. */
  stop?: string;
  /** News of another container has made this ETA current again, so it is no mere repeat. */
  isRenewed?: true;
}

interface Estimate extends EtaEntry {
  place: Place;
  /** Null where there is too little to tell. */
  isAtDoor: boolean | null;
}

/** The ETAs that bear on the arrival at the door, oldest first. */
export function destinationEtas(history: HistoryEntry[], bound: Destination): EtaEntry[] {
  const estimates = history.flatMap((entry): Estimate[] => {
    const { eta } = entry.event;
    if (!eta || isPlaceholderDate(eta.time)) return [];
    const { time, place } = eta;
    const isNamed = place.name !== null || place.locode !== null;
    const isAtDoor = isNamed
      ? !isPortShortOf(place, bound.destination) && isTheDestination(place, bound.destination)
      : (place.isDestination ?? true);
    return [{ eta: time, place, isAtDoor, ...entry }];
  });

  // Where no place can be told to be the destination, it is the furthest that might be.
  const certain = estimates.filter(({ isAtDoor }) => isAtDoor === true);
  const possible = estimates.filter(({ isAtDoor }) => isAtDoor === null);
  const atDoor = certain.length > 0 ? certain : endingLatest(byPlace(possible), bound);

  const stops = byPlace(estimates.filter(({ isAtDoor }) => isAtDoor === false))
    .map((run) => withArrival(run, history))
    .map((run) => newsSince(atDoor.at(-1), run, bound));
  return [...atDoor, ...endingLatest(stops, bound)];
}

function byPlace(estimates: Estimate[]): Estimate[][] {
  return [...groupBy(estimates, ({ place }) => portKeyOf(place)).values()];
}

/** Once the goods are at a stop, the day on which they came takes the place of its estimate. */
function withArrival(run: Estimate[], history: HistoryEntry[]): EtaEntry[] {
  const [first] = run;
  if (!first) return [];
  const stop = asLabel(placeNameOf(first.place));
  const arrivals = history.flatMap((entry): EtaEntry[] => {
    const { milestone, certainty, place, at, eta } = entry.event;
    const hasCome = certainty === "actual" && ["arrived", "discharged"].includes(milestone);
    const isHere = place !== null && portKeyOf(place) === portKeyOf(first.place);
    return hasCome && isHere && at && !eta ? [{ ...entry, eta: at }] : [];
  });
  const all = [...run, ...arrivals].sort((a, b) => compareText(a.said, b.said));
  return all.map((entry) => ({ ...entry, stop }));
}

/** A carrier's own ETA at the door allows for its stops, until one of them slips. */
function newsSince(
  atDoor: EtaEntry | undefined,
  run: EtaEntry[],
  { timeZone }: Destination,
): EtaEntry[] {
  if (!atDoor) return run;
  const allowedFor = run.findLast(({ said }) => said <= atDoor.said)?.eta ?? atDoor.eta;
  const since = run.filter(({ said }) => said > atDoor.said);
  const last = since.at(-1);
  return last && isAfter(last.eta, allowedFor, timeZone) ? since : [];
}

/** Picks the list of ETAs that ends with the latest arrival. */
export function endingLatest(runs: EtaEntry[][], { timeZone }: Destination): EtaEntry[] {
  if (runs.length <= 1) return runs[0] ?? [];
  const rankOf = (run: EtaEntry[]) => {
    const last = run.at(-1);
    return last ? `${endOf(last.eta, timeZone)} ${last.event.id}` : "";
  };
  return runs.toSorted((a, b) => compareText(rankOf(a), rankOf(b))).at(-1) ?? [];
}

/**
 * The container that comes last gives the shipment's ETA. A sheet or a person may have overruled
 * that, so a newer ETA for another container, if it is later than theirs, makes it count again.
 */
export function renewalOf(last: EtaEntry[], runs: EtaEntry[][], shipment: Shipment): EtaEntry[] {
  const [current, entered] = [lastChangeIn(last), shipment.eta?.eta];
  if (!current || !entered) return [];
  const warnings = runs
    .flatMap((run) => lastChangeIn(run) ?? [])
    .filter(({ said }) => said > current.said)
    .filter(({ eta, stop }) => stop !== undefined || isAfter(eta, entered, shipment.timeZone));
  const newest = warnings.sort((a, b) => compareText(a.said, b.said)).at(-1);
  return newest ? [{ ...newest, eta: current.eta, stop: current.stop, isRenewed: true }] : [];
}

function lastChangeIn(run: EtaEntry[]): EtaEntry | undefined {
  return run.findLast(({ eta }, at) => eta.iso !== run[at - 1]?.eta.iso);
}
