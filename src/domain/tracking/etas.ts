import { compareText, groupBy } from "../lists.ts";
import { endOf, type StatedTime } from "../time.ts";
import type { Entry } from "./history.ts";
import { isTheDestination, portKeyOf } from "./places.ts";

export interface Bound {
  destination?: string;
  timeZone: string;
}

export interface EtaEntry extends Entry {
  eta: StatedTime;
}

/**
 * The ETAs at the destination, oldest first. Where no place can be told to be the destination,
 * they are those of the furthest place that might be: the one that is reached last.
 */
export function destinationEtas(history: Entry[], bound: Bound): EtaEntry[] {
  const estimates = history.flatMap((entry) => {
    if (!entry.event.eta) return [];
    const { time, place } = entry.event.eta;
    const isNamed = place.name !== null || place.locode !== null;
    const counts = isNamed
      ? isTheDestination(place, bound.destination)
      : (place.isDestination ?? true);
    return [{ eta: time, place, counts, ...entry }];
  });

  const certain = estimates.filter(({ counts }) => counts === true);
  if (certain.length > 0) return certain;
  const possible = estimates.filter(({ counts }) => counts === null);
  return endingLatest([...groupBy(possible, ({ place }) => portKeyOf(place)).values()], bound);
}

/** Of several runs of ETAs, the one whose last word is the latest arrival. */
export function endingLatest(runs: EtaEntry[][], { timeZone }: Bound): EtaEntry[] {
  if (runs.length <= 1) return runs[0] ?? [];
  const rankOf = (run: EtaEntry[]) => {
    const last = run.at(-1);
    return last ? `${endOf(last.eta, timeZone)} ${last.event.id}` : "";
  };
  return runs.toSorted((a, b) => compareText(rankOf(a), rankOf(b))).at(-1) ?? [];
}
