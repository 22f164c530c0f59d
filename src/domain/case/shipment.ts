import type { AcceptedAlert } from "../free-time/alerts.ts";
import type { Container, ContainerUpdate } from "../free-time/container.ts";
import type { FreightCargo } from "../freight/cargo.ts";
import type { Money } from "../money.ts";
import type { Instant, StatedTime } from "../time.ts";
import type { HoldNeed } from "./hold.ts";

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

export const amountBases = ["per_unit", "per_day", "fixed"] as const;

/** An amount for each late unit, for each late day, or once. */
export interface LatenessAmount {
  basis: (typeof amountBases)[number];
  amount: Money;
}

/** A week counts as soon as it has begun, unless the clause says full weeks. */
export const percentBases = [
  "percent_once",
  "percent_per_day",
  "percent_per_week",
  "percent_per_full_week",
] as const;

/** A percentage of what the late units are worth, as penalty clauses are written. */
export interface LatenessPercent {
  basis: (typeof percentBases)[number];
  percent: number;
  /** The most that it comes to, as a percentage of the same value. */
  capPercent?: number;
}

/** What it costs for a line to be late. */
export type LatenessCost = LatenessAmount | LatenessPercent;

interface LineTerms {
  units: number;
  promisedBy: StatedTime;
  /** The feed's own number for the line. */
  lineNumber?: string;
  purchaseOrder?: string;
  item?: string;
  customer?: string;
  value?: Money;
  /** Units that stock at the destination can supply in this line's place. */
  stockCover?: number;
  latenessCost?: LatenessCost;
  /** Of all the line's units. */
  cargo?: FreightCargo;
}

export interface Line extends LineTerms {
  /** "L1". It stays the same through every import, and is never given to another line. */
  id: string;
  /** Set once all of it has arrived. */
  deliveredAt?: StatedTime;
  /** Until then, how much has, and when the last of that came. */
  partDelivered?: { units: number; at: StatedTime };
  /** On a line whose last units came late, how many had come by the promise. */
  unitsInTime?: number;
}

/** One row of a sheet, or one line of a request. */
export interface LineUpdate extends LineTerms {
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
  supplier?: string;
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
  cargo?: FreightCargo;
  containers?: ContainerUpdate[];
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

/** A feed lists whole shipments. An integration is a program that reports or corrects one thing. */
export const sourceKinds = ["feed", "person", "integration", "carrier", "system"] as const;

export interface Source {
  kind: (typeof sourceKinds)[number];
  id: string;
  name: string;
}

/** Whose onward time it is, in the order in which they are tried. */
export const onwardBases = ["shipment", "lane", "history", "default"] as const;

/** The time from a port, ramp or airport to the door. */
export interface Onward {
  days: number;
  basis: (typeof onwardBases)[number];
}

export interface EtaClaim {
  /** At the door. */
  eta: StatedTime;
  /** The name of the feed, the person or the carrier that said so. */
  source: string;
  sourceKind: Source["kind"];
  assertedAt: Instant;
  /** Where the source gave an ETA for a place on the way, the sum that makes the one at the door. */
  via?: { place: string; eta: StatedTime; onward: Onward };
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

export const holdKinds: ExceptionKind[] = ["customs_hold", "hold"];

/** Kinds that a new ETA answers. The rest stop the goods, and stand until somebody clears them. */
const matterOfTime: ExceptionKind[] = ["delay", "rollover", "delivery_failed"];

export function stopsTheGoods(kind: ExceptionKind): boolean {
  return !matterOfTime.includes(kind);
}

/** An exception that was reported and that still stands. */
export interface OpenException {
  kind: ExceptionKind;
  /** The goods are going back to their sender, which no ETA answers. */
  isReturn?: true;
  reportedAt: Instant;
  /** When it began, where a carrier may report the same one again and again. */
  since?: Instant;
  /** What a hold is waiting for, where the carrier's code says. */
  waitsFor?: HoldNeed;
  /** Null means all of them. */
  unitsAffected: number | null;
  /** It made the last ETA worthless, and no newer one has come. */
  awaitsEta: boolean;
  /** Set when the trouble is on a recovery leg and not on the shipment's own. */
  bookingId: string | null;
  /** The tracking event that it comes from. */
  eventId?: string;
  /** When the carrier delivered the goods that are damaged or short. */
  arrivedAt?: StatedTime;
  /** It came before that delivery, so it puts nothing at risk and only a claim is left of it. */
  isPast?: true;
}

/** Where a recovery leg has got to, by its carrier's events. */
export interface TrackedLeg {
  bookingId: string;
  /** What was approved. A person may knowingly buy a leg that misses a promise. */
  bookedEta: string | null;
  eta: StatedTime | null;
  deliveredAt: StatedTime | null;
}

/** What a person saw when they chose to live with it. Anything worse needs a new look. */
export interface Acceptance {
  /** The ETA last given, and whether an exception had made it worthless. */
  eta: StatedTime | null;
  isEtaVoid: boolean;
  /** The units at risk and their promise, by line id. */
  lines: Record<string, { units: number; promisedBy: StatedTime }>;
  exceptions: Pick<OpenException, "kind" | "bookingId">[];
  legs: Pick<TrackedLeg, "bookingId" | "eta">[];
  /** Goods that have not come by then are later than was accepted. */
  until: Instant;
  freeTime?: AcceptedAlert[];
}

/** A shipment as its facts now have it. Only `foldShipment` makes one. */
export interface Shipment {
  reference: string;
  /** How many times its facts have changed. */
  revision: number;
  knownSince?: Instant;
  identifiers: Identifier[];
  origin?: string;
  destination?: string;
  /** Where bare dates are read: as stated, else the destination's zone, else the workspace's. */
  timeZone: string;
  mode?: string;
  carrier?: string;
  supplier?: string;
  /** The vessel and voyage that bring it to its destination. */
  vessel?: string;
  voyage?: string;
  onwardDays?: number;
  /** What was stated of the shipment as a whole. `cargoOfUnits` takes the lines' into account. */
  cargo?: FreightCargo;
  /** Those of which a date at the port, a hold or a fee is known. */
  containers?: Container[];
  /** Empty once the only import that knew the shipment has been undone. */
  lines: Line[];
  /** The one that counts. */
  eta: EtaClaim | null;
  /** The recent ones, oldest first. */
  etaClaims: EtaClaim[];
  sourcesDisagree: boolean;
  exceptions: OpenException[];
  /** Damage and shortage that a carrier reported on the way, of goods that it then delivered. */
  arrivedWith?: OpenException[];
  /** The recovery legs that have events. */
  legs: TrackedLeg[];
  acceptance?: Acceptance;
  /** When the last of its lines came, once all have. */
  deliveredAt?: StatedTime;
  /** The shipper called it off, so it has no promise left to keep. */
  cancelledAt?: Instant;
  /** The ids of the feeds that list it, by which a newer export shows what vanished. */
  listedIn: string[];
}

export function isUndone({ lines }: Shipment): boolean {
  return lines.length === 0;
}

export function undeliveredLines(shipment: Shipment): Line[] {
  if (shipment.cancelledAt) return [];
  return shipment.lines.filter((line) => !line.deliveredAt);
}

export function unitsAwaited({ units, deliveredAt, partDelivered }: Line): number {
  return deliveredAt ? 0 : units - (partDelivered?.units ?? 0);
}
