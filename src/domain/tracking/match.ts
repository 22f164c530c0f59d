import type { Booking } from "../booking/booking.ts";
import type { ShipmentFile } from "../case/file.ts";
import {
  deliveryOf,
  type Identifier,
  type Shipment,
  type ShipmentUpdate,
  undeliveredLines,
} from "../case/shipment.ts";
import { dayMs, endOf, type Instant, latestOf, plusMs } from "../time.ts";
import type { TrackingEvent } from "./event.ts";
import { type EventStatus, type HeardEvent, happenedAt, orderOf } from "./heard.ts";
import { isSameIdentifier, keysOf } from "./identifiers.ts";

/** A shipment's own journey, or one of its recovery legs. */
export interface Target {
  reference: string;
  bookingId: string | null;
}

export interface Match {
  status: "attached" | "unmatched" | "ambiguous";
  /** Where it belongs or, if it is ambiguous, where it might. */
  targets: Target[];
}

/** Where an event is put. Only one that is attached has targets. */
export interface Filing {
  event: HeardEvent;
  status: EventStatus;
  targets: Target[];
}

export function filingOf(event: HeardEvent, { status, targets }: Match): Filing {
  return { event, status, targets: status === "attached" ? targets : [] };
}

interface Candidate extends Target {
  identifiers: Identifier[];
  shipment: Shipment;
}

type Type = Identifier["type"];

/** Shipments that share one of these travel together, so news of it is news of them all. */
const consignmentTypes: Type[] = ["booking", "bill_of_lading"];
/** An event and a shipment that both have one of these, and differ in it, are about other goods. */
const tellingTypes: Type[] = [
  ...consignmentTypes,
  "container",
  "tracking_number",
  "carrier_reference",
];
/** Time to return the empty box. After that, news of a container is about its next load. */
const containerFreeAfterMs = 14 * dayMs;
/** Two sources seldom give one delivery the same time, or the same zone. */
const sourcesDifferByMs = dayMs;

export function identifiersOf({ reference, identifiers = [] }: ShipmentUpdate): Identifier[] {
  return [{ type: "shipment", value: reference }, ...identifiers];
}

export function identifiersOfLeg({ status, receipt, wireReference }: Booking): Identifier[] {
  if (status !== "booked" || !receipt) return [];
  const { bookingReference, trackingNumber } = receipt;
  return [
    { type: "booking", value: bookingReference },
    { type: "shipment", value: wireReference },
    ...(trackingNumber ? [{ type: "tracking_number", value: trackingNumber } as const] : []),
  ];
}

/** Says which of these shipments an event is about. */
export function matcherFor(files: Iterable<ShipmentFile>): (event: TrackingEvent) => Match {
  const byKey = new Map<string, Candidate[]>();
  for (const candidate of [...files].flatMap(candidatesIn)) {
    for (const key of keysOf(candidate.identifiers)) {
      const sharing = byKey.get(key);
      if (sharing) sharing.push(candidate);
      else byKey.set(key, [candidate]);
    }
  }
  return (event) => {
    const near = new Set(keysOf(event.references).flatMap((key) => byKey.get(key) ?? []));
    return matchAmong([...near], event);
  };
}

function candidatesIn({ shipment, bookings }: ShipmentFile): Candidate[] {
  const { reference } = shipment;
  const legs = bookings.map((leg) => ({ bookingId: leg.id, identifiers: identifiersOfLeg(leg) }));
  const journeys = [{ bookingId: null, identifiers: identifiersOf(shipment) }, ...legs];
  return journeys.map((journey) => ({ reference, shipment, ...journey }));
}

interface Hit extends Candidate {
  /** Those of its identifiers that the event names. */
  named: Identifier[];
}

function matchAmong(near: Candidate[], event: TrackingEvent): Match {
  const isNamed = (ours: Identifier) => event.references.some((it) => isSameIdentifier(ours, it));
  const hits = near
    .map((candidate) => ({ named: candidate.identifiers.filter(isNamed), ...candidate }))
    .filter((hit) => hit.named.length > 0 && !isEarlierLoad(hit, event));

  const names = (hit: Hit, types: Type[]) => hit.named.some(({ type }) => types.includes(type));
  const differs = (hit: Hit, type: Type) =>
    [hit.identifiers, event.references].every((list) => list.some((it) => it.type === type)) &&
    !names(hit, [type]);

  const fitting = hits.filter((hit) => !tellingTypes.some((type) => differs(hit, type)));
  const manifest = eachByItsContainer(fitting);
  const consigned = hits.filter(
    (hit) => names(hit, consignmentTypes) && !differs(hit, "container"),
  );

  // The first of these to find anything settles it.
  const certain = [
    hits.filter((hit) => hit.bookingId !== null),
    hits.filter((hit) => names(hit, ["shipment"])),
    consigned.length > 0 ? [...consigned, ...manifest] : [],
  ].find((found) => found.length > 0);
  if (certain) return matchOf("attached", certain);

  const likely = bestOf(fitting, event);
  if (manifest.length > 0 && likely.every((hit) => manifest.includes(hit))) {
    return matchOf("attached", manifest);
  }
  if (likely.length === 1 || areOnOneManifest(likely)) return matchOf("attached", likely);
  return matchOf(hits.length > 0 ? "ambiguous" : "unmatched", likely.length > 0 ? likely : hits);
}

/** Those that the event names most fully and, among them, those under way when it happened. */
function bestOf(hits: Hit[], event: TrackingEvent): Hit[] {
  const fullest = Math.max(0, ...hits.map(typesNamedIn));
  const best = hits.filter((hit) => typesNamedIn(hit) === fullest);
  const underWay = best.filter(({ shipment }) => wasUnderWay(shipment, event));
  return underWay.length > 0 ? underWay : best;
}

/** Late word of one delivery must not deliver the next shipment on that order or in that box. */
function wasUnderWay(shipment: Shipment, event: TrackingEvent): boolean {
  if (shipment.cancelledAt) return false;
  const ended = endOfJourney(shipment);
  if (!ended) return true;
  return orderOf(happenedAt(event), shipment.timeZone) <= plusMs(ended, sourcesDifferByMs);
}

/** Shipments in different containers of one event are no rivals, however fully it names each. */
function eachByItsContainer(hits: Hit[]): Hit[] {
  const containersOf = ({ named }: Hit) => named.filter(({ type }) => type === "container");
  const boxed = hits.filter((hit) => containersOf(hit).length > 0);
  const alone = boxed.filter((hit) => !isContested(hit, boxed, containersOf));
  return alone.length > 1 ? alone : [];
}

/** A vessel's arrival lists many containers, and a truck's many orders, each of them one shipment's. */
function areOnOneManifest(hits: Hit[]): boolean {
  const types = new Set(hits.flatMap(({ named }) => named.map(({ type }) => type)));
  return types.size === 1 && !hits.some((hit) => isContested(hit, hits, ({ named }) => named));
}

function isContested(hit: Hit, hits: Hit[], claimsOf: (hit: Hit) => Identifier[]): boolean {
  const claims = claimsOf(hit);
  const isOursToo = (theirs: Identifier) => claims.some((ours) => isSameIdentifier(ours, theirs));
  return hits.some((other) => other !== hit && claimsOf(other).some(isOursToo));
}

function typesNamedIn({ named }: Hit): number {
  return new Set(named.map(({ type }) => type)).size;
}

function isEarlierLoad({ named, shipment }: Hit, event: TrackingEvent): boolean {
  if (named.some(({ type }) => type !== "container")) return false;
  const ended = endOfJourney(shipment);
  if (!ended) return false;
  return orderOf(happenedAt(event), shipment.timeZone) > plusMs(ended, containerFreeAfterMs);
}

function endOfJourney(shipment: Shipment): Instant | null {
  if (undeliveredLines(shipment).length > 0) return null;
  const deliveries = shipment.lines.flatMap((line) => deliveryOf(line, shipment) ?? []);
  const last = latestOf(deliveries, shipment.timeZone);
  return shipment.cancelledAt ?? (last && endOf(last, shipment.timeZone));
}

function matchOf(status: Match["status"], hits: Hit[]): Match {
  const targets = new Map(
    hits.map(({ reference, bookingId }) => [reference, { reference, bookingId }]),
  );
  return { status, targets: [...targets.values()] };
}
