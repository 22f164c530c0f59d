import type { Money } from "../money.ts";
import { type Instant, type StatedTime, startOf, statedDay } from "../time.ts";

export const identifierTypes = [
  "shipment",
  "carrier_reference",
  "booking",
  "bill_of_lading",
  "container",
  "tracking_number",
  "purchase_order",
  "other",
] as const;

export interface Identifier {
  type: (typeof identifierTypes)[number];
  value: string;
}

export const latenessBases = ["per_unit", "per_day", "fixed"] as const;

/** What it costs for a line to be late: for each late unit, for each late day, or once. */
export interface LatenessCost {
  basis: (typeof latenessBases)[number];
  amount: Money;
}

export interface Line {
  units: number;
  promisedBy: StatedTime;
  item?: string;
  customer?: string;
  value?: Money;
  /** Units that stock at the destination can supply in this line's place. */
  stockCover?: number;
  latenessCost?: LatenessCost;
  deliveredAt?: StatedTime;
}

/** One row of a sheet, or one line of a request. */
export interface LineUpdate extends Omit<Line, "deliveredAt"> {
  /** The feed's own number for the line. */
  lineNumber?: string;
  purchaseOrder?: string;
  /** Null where the feed has a column for it and gives none: the line has not arrived. */
  deliveredAt?: StatedTime | null;
  /** Left out, a delivery date stands for all of the line. */
  unitsDelivered?: number;
}

/** What a sheet or the API says of a shipment. A field that is left out erases nothing. */
export interface ShipmentUpdate {
  reference: string;
  identifiers?: Identifier[];
  origin?: string;
  destination?: string;
  /** The destination's IANA zone. */
  timeZone?: string;
  mode?: string;
  carrier?: string;
  vessel?: string;
  voyage?: string;
  /** Null where the feed says that it is not known, as "TBC" does. */
  eta?: StatedTime | null;
  /** The first estimate, from a sheet that keeps it beside a revised one. */
  originalEta?: StatedTime;
  /** The port, ramp or airport that the ETA is for, where that is not the destination. */
  etaPlace?: string;
  /** Days from that place to the door. */
  onwardDays?: number;
  deliveredAt?: StatedTime;
  lines: LineUpdate[];
}

/** Every way in holds a shipment to these. */
export const shipmentLimits = {
  referenceLengthMax: 200,
  textLengthMax: 1000,
  linesMax: 5000,
  identifiersMax: 5000,
  unitsMax: 1_000_000_000,
  onwardDaysMax: 120,
};

export interface EtaClaim {
  eta: StatedTime;
  /** Who said so: "spreadsheet", "api", "operator", or a source of tracking. */
  source: string;
  assertedAt: Instant;
  /** The shipment was added with it. Nobody knows how old it was by then. */
  isOpening?: true;
  /** The tracking event that it comes from. */
  eventId?: string;
}

export const exceptionKinds = [
  "delay",
  "rollover",
  "customs_hold",
  "hold",
  "damage",
  "shortage",
  "loss",
  "delivery_failed",
  "cancelled",
] as const;
export type ExceptionKind = (typeof exceptionKinds)[number];

/** An exception that was reported and that still stands. */
export interface OpenException {
  kind: ExceptionKind;
  reportedAt: Instant;
  /** Null means all of them. */
  unitsAffected: number | null;
  /** It made the last ETA worthless, and no newer one has come. */
  awaitsEta: boolean;
  /** Set when the trouble is on a recovery leg and not on the shipment's own. */
  bookingId: string | null;
  /** The tracking event that it comes from. */
  eventId?: string;
}

/** Where a recovery leg has got to, by its carrier's events. */
export interface TrackedLeg {
  bookingId: string;
  /** What was approved. A person may knowingly buy a leg that misses a promise. */
  bookedEta: string | null;
  eta: StatedTime | null;
  deliveredAt: StatedTime | null;
}

/** What the events said when last folded. Whatever a person has since overruled stays overruled. */
export interface Tracked {
  exceptions: OpenException[];
  deliveredAt: StatedTime | null;
  legs: TrackedLeg[];
  /** Left out where no event names one. */
  sailing?: Pick<Shipment, "vessel" | "voyage">;
}

/** How bad things were when a person chose to live with them. Anything worse needs a new look. */
export interface Acceptance {
  eta: StatedTime | null;
  units: number;
  exceptions: ExceptionKind[];
}

export interface Shipment
  extends Omit<ShipmentUpdate, "eta" | "identifiers" | "timeZone" | "lines"> {
  lines: Line[];
  identifiers: Identifier[];
  /** Where bare dates are read: the destination's zone, failing that the workspace's. */
  timeZone: string;
  /** Oldest first, so the last one counts. */
  etaClaims: EtaClaim[];
  exceptions: OpenException[];
  acceptance?: Acceptance;
  /** The shipper called it off, so it has no promise left to keep. */
  cancelledAt?: Instant;
  /** The spreadsheet layout that last listed it, by which a newer export shows what vanished. */
  listedIn?: string;
  /** The vessel and voyage that bring it to its destination, as tracking names them, or else a sheet. */
  vessel?: string;
  voyage?: string;
  /** Absent until its first tracking event. */
  tracked?: Tracked;
}

export function currentEta(shipment: Shipment): EtaClaim | null {
  return shipment.etaClaims.at(-1) ?? null;
}

/** What each source said last. */
export function latestClaimBySource(shipment: Pick<Shipment, "etaClaims">): EtaClaim[] {
  return [...new Map(shipment.etaClaims.map((claim) => [claim.source, claim])).values()];
}

/** On the day, at the destination. A date and an hour of that date agree. */
export function sourcesDisagree(shipment: Shipment): boolean {
  const zone = shipment.timeZone;
  const dayOf = ({ eta }: EtaClaim) => statedDay(startOf(eta, zone), zone).iso;
  const lastWords = latestClaimBySource(shipment);
  return lastWords.length > 1 && new Set(lastWords.map(dayOf)).size > 1;
}

export function deliveryOf(line: Line, shipment: Shipment): StatedTime | undefined {
  return line.deliveredAt ?? shipment.deliveredAt;
}

export function undeliveredLines(shipment: Shipment): Line[] {
  if (shipment.cancelledAt) return [];
  return shipment.lines.filter((line) => !deliveryOf(line, shipment));
}
