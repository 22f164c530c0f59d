import { groupBy } from "../lists.ts";
import { isAfter, type StatedTime } from "../time.ts";
import type { Voyage } from "./event.ts";
import type { HistoryEntry } from "./history.ts";
import { portKeyOf } from "./places.ts";

interface Sighting {
  entry: HistoryEntry;
  voyage: Voyage;
}

/**
 * No format has a code for a rollover. It is another vessel or voyage from the same loading port,
 * leaving later. These are the entries that first show one.
 */
export function rolloversIn(history: HistoryEntry[], zone: string): HistoryEntry[] {
  const sightings = history.flatMap((entry) => {
    const { voyage } = entry.event;
    return voyage?.loadingPort ? [{ entry, voyage, port: portKeyOf(voyage.loadingPort) }] : [];
  });
  return [...groupBy(sightings, ({ port }) => port).values()].flatMap((atOnePort) => {
    const sailings = bySailing(atOnePort);
    return sailings.flatMap((sailing, index) => {
      const earlier = sailings[index - 1];
      return (earlier && firstToShowLater(earlier, sailing, zone)?.entry) ?? [];
    });
  });
}

function bySailing(sightings: Sighting[]): Sighting[][] {
  const sailings: Sighting[][] = [];
  for (const sighting of sightings) {
    const current = sailings.at(-1);
    if (current?.every(({ voyage }) => !isAnother(voyage, sighting.voyage))) current.push(sighting);
    else sailings.push([sighting]);
  }
  return sailings;
}

/** Only what both state is compared, and an IMO number outlasts a change of name. */
function isAnother(a: Voyage, b: Voyage): boolean {
  const squeezed = (text: string) => text.toUpperCase().replace(/[^\p{L}\p{N}]/gu, "");
  const differ = (x: string | null, y: string | null) =>
    x !== null && y !== null && squeezed(x) !== squeezed(y);
  const isOtherVessel = a.imo && b.imo ? differ(a.imo, b.imo) : differ(a.vessel, b.vessel);
  return isOtherVessel || differ(a.number, b.number);
}

function firstToShowLater(before: Sighting[], after: Sighting[], zone: string) {
  function laterBy(timeOf: (sighting: Sighting) => StatedTime | null | undefined) {
    const planned = before.map(timeOf).findLast(Boolean);
    return after.find((sighting) => {
      const time = timeOf(sighting);
      return planned && time && isAfter(time, planned, zone);
    });
  }

  const statesDeparture = (run: Sighting[]) => run.some(({ voyage }) => voyage.departure);
  if (statesDeparture(before) && statesDeparture(after)) {
    return laterBy(({ voyage }) => voyage.departure);
  }
  // The arrival stands in, unless the goods were aboard: then the new vessel is a transshipment.
  return before.some(isAboard) ? undefined : laterBy(({ entry }) => entry.event.eta?.time);
}

function isAboard({ entry: { event } }: Sighting): boolean {
  return event.certainty === "actual" && ["loaded", "departed"].includes(event.milestone);
}
