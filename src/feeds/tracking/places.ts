import type { Place } from "../../domain/tracking/event.ts";
import { clipped } from "./warnings.ts";

type Text = string | null | undefined;

/**
 * The parts of the name run from the town outwards. With no name and no code, there is no place.
 */
export function placeOf(nameParts: Text[], code?: Text): Place | null {
  const squeezed = code?.replace(" ", "").toUpperCase() ?? "";
  const locode = /^[A-Z]{2}[A-Z2-9]{3}$/.test(squeezed) ? squeezed : null;
  const name = nameParts.filter(Boolean).join(", ") || (locode ? null : code);
  if (!name && !locode) return null;
  return { name: name ? clipped(name) : null, locode, isDestination: null };
}

export const unnamedPlace: Place = { name: null, locode: null, isDestination: null };

export function asDestination(place: Place | null): Place {
  return { ...(place ?? unnamedPlace), isDestination: true };
}

/** Says of a place whether it is the destination, as far as their codes or names can tell. */
export function comparedTo(destination: Place | null, place: Place | null): Place | null {
  if (!place || !destination) return place;
  if (place.locode && destination.locode) {
    return { ...place, isDestination: place.locode === destination.locode };
  }
  if (!place.name || !destination.name) return place;
  return { ...place, isDestination: town(place.name) === town(destination.name) };
}

/** The place of an ETA that is not given as the destination's own. A relay port never is. */
export function etaPlace(place: Place | null, destination: Place | null, isRelay: boolean): Place {
  const compared = comparedTo(destination, place) ?? unnamedPlace;
  return isRelay ? { ...compared, isDestination: false } : compared;
}

function town(name: string): string {
  return (name.split(",", 1)[0] ?? "").trim().toUpperCase();
}
