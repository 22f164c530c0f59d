import type { ShipmentFile } from "../../domain/case/file.ts";
import type { Identifier } from "../../domain/case/shipment.ts";
import { keysOf } from "../../domain/tracking/identifiers.ts";
import {
  type Filing,
  filingOf,
  identifiersOf,
  identifiersOfLeg,
  matcherFor,
} from "../../domain/tracking/match.ts";
import type { Database } from "../../store/database.ts";
import { readFiles } from "../../store/desk/files.ts";
import { undecidedFilings } from "../../store/tracking/events.ts";
import { type Key, referencesWithKeys } from "../../store/tracking/keys.ts";

export function keysTo(reference: string, identifiers: Identifier[]): Key[] {
  return keysOf(identifiers).map((key) => ({ key, reference }));
}

export function keysToFile({ shipment, bookings }: ShipmentFile): Key[] {
  const identifiers = [...identifiersOf(shipment), ...bookings.flatMap(identifiersOfLeg)];
  return keysTo(shipment.reference, identifiers);
}

/**
 * Where earlier events belong now that these shipments, saved or not, have new identifiers.
 * Only what changes is returned, with only the targets that it gains. It writes nothing.
 */
export async function catchUp(db: Database, files: ShipmentFile[]): Promise<Filing[]> {
  if (files.length === 0) return [];
  const stored = await undecidedFilings(
    db,
    files.flatMap(keysToFile).map(({ key }) => key),
  );
  if (stored.length === 0) return [];

  const named = keysOf(stored.flatMap(({ event }) => event.references));
  const others = await readFiles(db, await referencesWithKeys(db, named));
  const ours = new Map(files.map((file) => [file.shipment.reference, file]));
  const match = matcherFor(new Map([...others, ...ours]).values());

  return stored.flatMap((was): Filing[] => {
    const { event, status, targets } = filingOf(was.event, match(was.event));
    const had = new Set(was.targets.map(({ reference }) => reference));
    const gained = targets.filter(({ reference }) => !had.has(reference));
    // A container's next load must not take over the events of its last.
    const keepsAll = targets.length - gained.length === had.size;
    const isOursToMove = gained.every(({ reference }) => ours.has(reference));
    const isChange = status !== was.status || gained.length > 0;
    return keepsAll && isOursToMove && isChange ? [{ event, status, targets: gained }] : [];
  });
}
