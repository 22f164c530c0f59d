import type { Booking } from "../booking/booking.ts";
import { type Identifier, isUndone, type Shipment } from "../case/shipment.ts";
import type { ShipmentRecord } from "../case/shipment-record.ts";
import type { TrackingEvent } from "./event.ts";
import { isSameIdentifier, keysOf } from "./identifiers.ts";
import { isOnNextLoad, loadAt, wasUnderWay } from "./loads.ts";
import type { EventStatus, ReceivedEvent } from "./received-event.ts";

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
export interface EventPlacement {
  event: ReceivedEvent;
  status: EventStatus;
  targets: Target[];
}

export function placementOf(event: ReceivedEvent, { status, targets }: Match): EventPlacement {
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

export function identifiersOf(shipment: {
  reference: string;
  identifiers?: Identifier[];
}): Identifier[] {
  const { reference, identifiers = [] } = shipment;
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

/** All that matching reads of a shipment, whose events are matched again only if this changes. */
export function matchingKeyOf(shipment: Shipment): string {
  const promises = new Set(shipment.lines.map(({ promisedBy }) => promisedBy.iso));
  const hasContainer = shipment.identifiers.some(({ type }) => type === "container");
  // The end is compared as stated, since placing a date in its zone is slow.
  const ended = shipment.cancelledAt ?? shipment.deliveredAt?.iso;
  const timing = [ended, ended && shipment.timeZone, hasContainer && [...promises].sort()];
  return JSON.stringify([isUndone(shipment), shipment.identifiers, timing]);
}

/**
 * Says where a stored event belongs now. An ambiguous match leaves it on its shipment, or a second
 * shipment on the same order would remove the first one's hold.
 */
export function placementAfterRematch(was: EventPlacement, match: Match): EventPlacement {
  const isRival = (target: Target) => match.targets.some((it) => it.reference === target.reference);
  const kept = match.status === "ambiguous" ? was.targets.filter(isRival) : [];
  return kept.length > 0 ? { ...was, targets: kept } : placementOf(was.event, match);
}

/** Says which of these shipments an event is about. */
export function matcherFor(records: Iterable<ShipmentRecord>): (event: TrackingEvent) => Match {
  const byKey = new Map<string, Candidate[]>();
  for (const candidate of [...records].flatMap(candidatesIn)) {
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

function candidatesIn({ shipment, bookings }: ShipmentRecord): Candidate[] {
  if (isUndone(shipment)) return [];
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
  const named = near
    .map((candidate) => ({ named: candidate.identifiers.filter(isNamed), ...candidate }))
    .filter((hit) => hit.named.length > 0);
  const { hits, doubtful } = onTheirLoads(named, event);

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
  if (likely.length > 0 && likely.every((hit) => doubtful.has(hit))) {
    return matchOf("ambiguous", likely);
  }
  if (manifest.length > 0 && likely.every((hit) => manifest.includes(hit))) {
    return matchOf("attached", manifest);
  }
  if (likely.length === 1 || areOnOneManifest(likely)) return matchOf("attached", likely);
  return matchOf(hits.length > 0 ? "ambiguous" : "unmatched", likely.length > 0 ? likely : hits);
}

/** Of the shipments that have only a container in common with an event, those that were then in it. */
function onTheirLoads(named: Hit[], event: TrackingEvent) {
  const byBoxAlone = named.filter((hit) => hit.named.every(({ type }) => type === "container"));
  const doubtful = new Set<Hit>();
  const hits = named.filter((hit) => {
    if (!byBoxAlone.includes(hit)) return true;
    if (isOnNextLoad(hit.shipment, event)) return false;
    const sharing = byBoxAlone.filter((other) => isContested(hit, [other], (it) => it.named));
    const others = sharing.map(({ shipment }) => shipment);
    const verdict = loadAt(event, hit.shipment, others);
    if (verdict === "perhaps") doubtful.add(hit);
    return verdict !== "another";
  });
  return { hits, doubtful };
}

/** Those that the event names most fully and, among them, those under way when it happened. */
function bestOf(hits: Hit[], event: TrackingEvent): Hit[] {
  const fullest = Math.max(0, ...hits.map(typesNamedIn));
  const best = hits.filter((hit) => typesNamedIn(hit) === fullest);
  const underWay = best.filter(({ shipment }) => wasUnderWay(shipment, event));
  return underWay.length > 0 ? underWay : best;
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

function matchOf(status: Match["status"], hits: Hit[]): Match {
  const targets = new Map(
    hits.map(({ reference, bookingId }) => [reference, { reference, bookingId }]),
  );
  return { status, targets: [...targets.values()] };
}
