import { isSame } from "../canonical.ts";
import type { Instant, StatedTime } from "../time.ts";
import { replaceLines, withoutBlanks } from "./lines.ts";
import { withEta } from "./news.ts";
import {
  type Identifier,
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

  const claim = { source: intake.source, assertedAt: intake.now };
  const after =
    eta && isNewsFrom(intake.source, eta, before)
      ? withEta(merged, known ? { ...claim, eta } : { ...claim, eta, isOpening: true })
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

function distinct(identifiers: Identifier[]): Identifier[] {
  return [...new Map(identifiers.map((id) => [`${id.type} ${id.value}`, id])).values()];
}

/** The same date spelled another way is no change. */
function meaningOf(shipment: Shipment): unknown {
  return JSON.parse(JSON.stringify(shipment, (key, value) => (key === "raw" ? undefined : value)));
}
