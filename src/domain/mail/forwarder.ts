import type { Shipment } from "../case/shipment.ts";
import type { FreightMode } from "../freight/cargo.ts";
import { freightModeOf } from "../freight/modes.ts";
import { nameKey } from "../names.ts";

export interface Forwarder {
  id: string;
  name: string;
  /** In lower case. Requests and orders go here, whoever answers. */
  email: string;
  /** With no modes or no lanes, it is asked about any. */
  modes: string[];
  /** An end that is left out stands for anywhere. */
  lanes: { from?: string; to?: string }[];
  /** It is no longer asked, and keeps its record. */
  isRetired: boolean;
}

export function servesLane(
  { lanes }: Forwarder,
  { origin, destination }: Pick<Shipment, "origin" | "destination">,
): boolean {
  const fits = (end: string | undefined, place: string | undefined) =>
    !end || !place || nameKey(place).includes(nameKey(end));
  return (
    lanes.length === 0 || lanes.some(({ from, to }) => fits(from, origin) && fits(to, destination))
  );
}

/** Most expedites fly, so a forwarder is asked for air unless it offers none. */
export function usualModeOf({ modes }: Forwarder): FreightMode {
  const known = modes.flatMap((mode) => freightModeOf(mode) ?? []);
  return known.includes("air") ? "air" : (known[0] ?? "air");
}
