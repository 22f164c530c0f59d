import { isSame } from "../canonical.ts";
import { groupBy } from "../lists.ts";
import type { Instant, StatedTime } from "../time.ts";
import { withEta } from "./news.ts";
import {
  type Identifier,
  type Line,
  latestClaimBySource,
  type Shipment,
  type ShipmentUpdate,
} from "./shipment.ts";

export interface Intake {
  source: "spreadsheet" | "api";
  listedIn?: string;
}

/** The shipment after an update. When the update says nothing new, the very same object. */
export function applyUpdate(
  known: Shipment | null,
  update: ShipmentUpdate,
  intake: Intake & { now: Instant; workspaceZone: string },
): Shipment {
  const { eta, identifiers = [], lines, ...stated } = update;
  const before = known ?? blankShipment(update.reference, intake.workspaceZone);
  const merged: Shipment = {
    ...before,
    ...withoutBlanks({ ...stated, listedIn: intake.listedIn }),
    identifiers: distinct([...before.identifiers, ...identifiers]),
    lines: replaceLines(before.lines, lines),
  };

  const after =
    eta && isNewsFrom(intake.source, eta, before)
      ? withEta(merged, { eta, source: intake.source, assertedAt: intake.now })
      : merged;
  return known && isSame(meaningOf(known), meaningOf(after)) ? known : after;
}

function blankShipment(reference: string, timeZone: string): Shipment {
  return { reference, timeZone, identifiers: [], lines: [], etaClaims: [], exceptions: [] };
}

/** A source that repeats itself asserts nothing, so a stale export cannot undo later news. */
function isNewsFrom(source: string, eta: StatedTime, shipment: Shipment): boolean {
  const last = latestClaimBySource(shipment).find((claim) => claim.source === source);
  return last?.eta.iso !== eta.iso;
}

/** New lines replace the old. One that is plainly an old line keeps the fields it leaves blank. */
function replaceLines(oldLines: Line[], newLines: Line[]): Line[] {
  const alike = groupBy(oldLines, lookOf);
  const twins = newLines.map((line) => alike.get(lookOf(line))?.shift());

  const oldLeft = [...alike.values()].flat();
  const newLeft = newLines.filter((_, index) => !twins[index]);
  const oldByItem = groupBy(oldLeft, (line) => line.item);
  const newByItem = groupBy(newLeft, (line) => line.item);

  function onlyCandidate(line: Line): Line | undefined {
    if (oldLines.length === 1 && newLines.length === 1 && !line.item) return oldLines[0];
    const candidates = oldByItem.get(line.item) ?? [];
    const isOnlyPair = candidates.length === 1 && newByItem.get(line.item)?.length === 1;
    return isOnlyPair ? candidates[0] : undefined;
  }

  return newLines.map((line, index) => {
    const twin = twins[index];
    if (twin) return { ...twin, ...withoutBlanks(line) };
    // Other units or another promise may be a new order, which has not been delivered.
    const { deliveredAt: _, ...inherited } = onlyCandidate(line) ?? {};
    return { ...inherited, ...withoutBlanks(line) };
  });
}

function lookOf(line: Line): string {
  return `${line.promisedBy.iso} ${line.units} ${line.item ?? ""}`;
}

function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given) as Fields;
}

function distinct(identifiers: Identifier[]): Identifier[] {
  return [...new Map(identifiers.map((id) => [`${id.type} ${id.value}`, id])).values()];
}

/** The same date spelled another way is no change. */
function meaningOf(shipment: Shipment): unknown {
  return JSON.parse(JSON.stringify(shipment, (key, value) => (key === "raw" ? undefined : value)));
}
