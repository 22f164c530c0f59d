import { afterEtas, stopsTheGoods } from "../case/news.ts";
import type { ExceptionKind, Identifier, OpenException, Shipment } from "../case/shipment.ts";
import { compareText, groupBy } from "../lists.ts";
import { endOf, latestOf, type StatedTime, statedDay } from "../time.ts";
import { destinationEtas, type EtaEntry, endingLatest } from "./etas.ts";
import { isDelivery, type Voyage } from "./event.ts";
import { type HeardEvent, happenedAt } from "./heard.ts";
import { byPiece, type Entry, historyOf } from "./history.ts";
import { isTheDestination } from "./places.ts";
import { rolloversIn } from "./rollovers.ts";

/** What a set of events says of one journey. Their order and their repeats make no difference. */
export interface Journey {
  /** At the destination, oldest first. The last one counts. */
  etas: EtaEntry[];
  exceptions: OpenException[];
  deliveredAt: StatedTime | null;
  /** The one that is bringing the goods. */
  sailing: Voyage | null;
}

/** `listed` are the identifiers of the containers or parcels that must all arrive. */
export function fold(events: HeardEvent[], shipment: Shipment, listed: Identifier[]): Journey {
  const history = historyOf(events, shipment.timeZone);
  // An earlier fold may have marked it delivered, and must have no say in this one.
  const underWay = shipment.deliveredAt ? { ...shipment, deliveredAt: undefined } : shipment;
  const pieces = byPiece(history, listed).map((piece) => foldPiece(piece, underWay));

  const waiting = pieces.filter(({ deliveredAt }) => !deliveredAt);
  const runs = (waiting.length > 0 ? waiting : pieces).map((piece) => piece.etas);
  const etas = endingLatest(runs, shipment);
  const deliveries = pieces.flatMap(({ deliveredAt }) => deliveredAt ?? []);
  const exceptions = oneOfEachKind(pieces.flatMap((piece) => piece.exceptions));
  return {
    etas,
    exceptions,
    deliveredAt: waiting.length === 0 ? latestOf(deliveries, shipment.timeZone) : null,
    sailing: sailingIn(history, etas, exceptions),
  };
}

interface Trouble extends Entry {
  kind: ExceptionKind;
}

/** Goods that arrive like this have not kept the promise, so a person must say when they have. */
const spoilsDelivery: ExceptionKind[] = ["damage", "shortage"];

function foldPiece(history: Entry[], shipment: Shipment) {
  const zone = shipment.timeZone;
  const etas = destinationEtas(history, shipment);
  const troubles = latestTroubles(history, zone).filter((it) => !isReleased(it, history, zone));

  const delivery = deliveryIn(history, shipment);
  if (!delivery) {
    const exceptions = troubles.flatMap((trouble) => unanswered(trouble, etas, shipment));
    return { etas, exceptions, deliveredAt: null };
  }

  const { event, happened } = delivery;
  const spoiling = troubles.filter(
    (it) => spoilsDelivery.includes(it.kind) && it.happened >= happened,
  );
  const deliveredAt = happenedAt(event) ?? statedDay(event.receivedAt, zone);
  return {
    etas,
    exceptions: spoiling.map(exceptionOf),
    deliveredAt: spoiling.length > 0 ? null : deliveredAt,
  };
}

/** For each kind, the last time that it happened, as that was first said. */
function latestTroubles(history: Entry[], zone: string): Trouble[] {
  const reported = history.flatMap((entry): Trouble[] =>
    entry.event.exception ? [{ ...entry, kind: entry.event.exception }] : [],
  );
  const inferred = rolloversIn(history, zone).map((it): Trouble => ({ ...it, kind: "rollover" }));
  const byKind = groupBy([...reported, ...inferred], ({ kind }) => kind);
  return [...byKind.values()].map((troubles) =>
    troubles.reduce((last, each) => (each.happened > last.happened ? each : last)),
  );
}

/** A release at the same minute, or on the same day with no time, can only have come second. */
function isReleased({ kind, happened }: Trouble, history: Entry[], zone: string): boolean {
  return history.some(({ event }) => {
    if (!event.releases.includes(kind) || event.certainty !== "actual") return false;
    const at = happenedAt(event);
    return (at ? endOf(at, zone) : "") >= happened;
  });
}

/** A scan knows when. A summary only knows that it had happened by the time of the message. */
function deliveryIn(history: Entry[], { destination }: Shipment): Entry | undefined {
  const isAtAnotherStop = ({ place }: HeardEvent) =>
    place?.isDestination === false && !isTheDestination(place, destination);
  const deliveries = history
    .filter(({ event }) => isDelivery(event) && !isAtAnotherStop(event))
    .sort((a, b) => compareText(a.happened, b.happened) || compareText(a.event.id, b.event.id));
  return deliveries.findLast(({ event }) => event.at) ?? deliveries[0];
}

/** An ETA that only repeats the one from before the trouble is no answer to it. */
function unanswered(trouble: Trouble, etas: EtaEntry[], shipment: Shipment): OpenException[] {
  const exception = exceptionOf(trouble);
  if (stopsTheGoods(trouble.kind)) return [exception];

  const before = etas.findLast(({ said }) => said < trouble.said)?.eta.iso;
  const since = etas.filter(({ said, eta }) => said >= trouble.said && eta.iso !== before);
  const later = since.filter(({ said }) => said > trouble.said);
  return afterEtas({ ...exception, awaitsEta: since.length === 0 }, later, shipment);
}

function exceptionOf({ kind, event, happened }: Trouble): OpenException {
  const reportedAt = happened || event.receivedAt;
  return {
    kind,
    reportedAt,
    unitsAffected: null,
    awaitsEta: false,
    bookingId: null,
    eventId: event.id,
  };
}

function oneOfEachKind(exceptions: OpenException[]): OpenException[] {
  const rankOf = (each: OpenException) => `${each.kind} ${each.reportedAt} ${each.eventId}`;
  const ordered = exceptions.toSorted((a, b) => compareText(rankOf(a), rankOf(b)));
  return [...groupBy(ordered, ({ kind }) => kind).values()].map((group) =>
    group.reduce((last, each) => ({ ...each, awaitsEta: last.awaitsEta || each.awaitsEta })),
  );
}

/** A plan names every leg at once, so what counts is the leg that arrives, or the one rolled to. */
function sailingIn(history: Entry[], etas: EtaEntry[], exceptions: OpenException[]) {
  const named = history.map(({ event }) => event).filter(({ voyage }) => voyage);
  const telling = new Set([
    ...etas.map(({ event }) => event.id),
    ...exceptions.map(({ kind, eventId }) => kind === "rollover" && eventId),
  ]);
  const sailing = (named.findLast(({ id }) => telling.has(id)) ?? named.at(-1))?.voyage;
  if (!sailing) return null;

  // An arrival often names the vessel alone, and its departure the voyage.
  const numbered = named.findLast(
    ({ voyage }) => voyage?.vessel === sailing.vessel && voyage.number,
  );
  return { ...sailing, number: sailing.number ?? numbered?.voyage?.number ?? null };
}
