import {
  type ExceptionKind,
  holdKinds,
  type Identifier,
  type OpenException,
  type Shipment,
  stopsTheGoods,
} from "../case/shipment.ts";
import { afterEtas } from "../facts/fold-exceptions.ts";
import { compareText, groupBy } from "../lists.ts";
import { endOf, latestOf, plusMs, type StatedTime, statedDay } from "../time.ts";
import { deliveryIn, isReturnOfEmpty, visitMs } from "./delivery.ts";
import { destinationEtas, type EtaEntry, endingLatest, renewalOf } from "./etas.ts";
import type { Voyage } from "./event.ts";
import { byPiece, type HistoryEntry, historyOf } from "./history.ts";
import { holdNeedIn } from "./hold-reasons.ts";
import { happenedAt, type ReceivedEvent } from "./received-event.ts";
import { rolloversIn } from "./rollovers.ts";

/** What a set of events says of one journey. Their order and their repeats make no difference. */
export interface Journey {
  /** Oldest first. */
  etas: EtaEntry[];
  exceptions: OpenException[];
  /** The delivery of the last container or parcel, once all have come. */
  delivery: { at: StatedTime; event: ReceivedEvent } | null;
  /** The voyage that is bringing the goods. */
  sailing: Voyage | null;
}

/** `listed` are the identifiers of the containers or parcels that must all arrive. */
export function fold(events: ReceivedEvent[], shipment: Shipment, listed: Identifier[]): Journey {
  const history = historyOf(events, shipment.timeZone);
  const pieces = byPiece(history, listed).map((piece) => foldPiece(piece, shipment));

  const waiting = pieces.filter(({ delivery }) => !delivery);
  const runs = (waiting.length > 0 ? waiting : pieces).map((piece) => piece.etas);
  const etas = endingLatest(runs, shipment);
  const deliveries = waiting.length > 0 ? [] : pieces.flatMap(({ delivery }) => delivery ?? []);
  const dates = deliveries.map(({ at }) => at);
  const last = latestOf(dates, shipment.timeZone);
  const exceptions = oneOfEachKind(pieces.flatMap((piece) => piece.exceptions));
  return {
    etas: [...etas, ...renewalOf(etas, runs, shipment)],
    exceptions,
    delivery: deliveries.find(({ at }) => at === last) ?? null,
    sailing: sailingIn(history, etas, exceptions),
  };
}

interface Trouble extends HistoryEntry {
  kind: ExceptionKind;
  /** When it first happened, since it was last released. */
  began: string;
}

/** Goods that arrive like this have not kept the promise, so a person must say when they have. */
const spoilsDelivery: ExceptionKind[] = ["damage", "shortage"];

function foldPiece(history: HistoryEntry[], shipment: Shipment) {
  const zone = shipment.timeZone;
  const troubles = standingTroubles(history, zone);
  const standing = troubles.map(({ kind }) => kind);

  // Once goods turn back, their ETAs and their delivery are the sender's.
  const turn = history
    .filter(({ event }) => event.isReturn && event.certainty === "actual")
    .find((entry) => !isReturnOfEmpty(entry, history, shipment, standing));
  const outbound = turn ? history.filter(({ happened }) => happened < turn.happened) : history;
  const etas = destinationEtas(outbound, shipment);

  const delivery = turn ? undefined : deliveryIn(history, shipment, standing);
  if (!delivery) {
    const others = troubles.filter(({ kind }) => !turn || kind !== "delivery_failed");
    const exceptions = others.flatMap((trouble) => unanswered(trouble, etas, shipment));
    if (turn) exceptions.push(returnAt(turn));
    return { etas, exceptions, delivery: null };
  }

  const { event, happened } = delivery;
  // A driver reports a part delivery first, and the end of the unloading after it.
  const countsFrom = ({ kind }: Trouble) =>
    kind === "shortage" && happened ? plusMs(happened, -visitMs) : happened;
  const at = happenedAt(event) ?? statedDay(event.receivedAt, zone);
  const exceptions = troubles
    .filter(({ kind }) => spoilsDelivery.includes(kind))
    .map((trouble): OpenException => {
      const exception = { ...exceptionOf(trouble), arrivedAt: at };
      return trouble.happened >= countsFrom(trouble) ? exception : { ...exception, isPast: true };
    });
  const isSpoiled = exceptions.some(({ isPast }) => !isPast);
  return { etas, exceptions, delivery: isSpoiled ? null : { at, event } };
}

/** Sheets go on giving ETAs for goods that have turned back, so only a person can clear this. */
function returnAt(turn: HistoryEntry): OpenException {
  const failure = exceptionOf({ ...turn, kind: "delivery_failed", began: turn.happened });
  return { ...failure, awaitsEta: true, isReturn: true };
}

/** The latest report of each kind of exception that has not been released. */
function standingTroubles(history: HistoryEntry[], zone: string): Trouble[] {
  const troubleOf = (entry: HistoryEntry, kind: ExceptionKind) => ({
    ...entry,
    kind,
    began: entry.happened,
  });
  const reported = history.flatMap((entry) =>
    entry.event.exception ? [troubleOf(entry, entry.event.exception)] : [],
  );
  const inferred = rolloversIn(history, zone).map((entry) => troubleOf(entry, "rollover"));
  const standing = [...reported, ...inferred].filter((it) => !isReleased(it, history, zone));
  return [...groupBy(standing, ({ kind }) => kind).values()].map((troubles) => ({
    ...troubles.reduce((last, each) => (each.happened > last.happened ? each : last)),
    began: troubles.map(({ happened }) => happened).sort()[0] ?? "",
  }));
}

/** A release in the same minute as its hold, or on the same day with no time, is taken to follow it. */
function isReleased({ kind, happened }: Trouble, history: HistoryEntry[], zone: string): boolean {
  return history.some(({ event }) => {
    if (!event.releases.includes(kind) || event.certainty !== "actual") return false;
    const at = happenedAt(event);
    return (at ? endOf(at, zone) : "") >= happened;
  });
}

/** An ETA that only repeats the one from before the trouble is no answer to it. */
function unanswered(trouble: Trouble, etas: EtaEntry[], shipment: Shipment): OpenException[] {
  const exception = exceptionOf(trouble);
  if (stopsTheGoods(trouble.kind)) return [exception];

  const before = etas.findLast(({ said }) => said < trouble.said)?.eta.iso;
  const since = etas.filter(({ said, eta }) => said >= trouble.said && eta.iso !== before);
  const later = since.filter(({ said }) => said > trouble.said).map(({ eta }) => eta);
  return afterEtas({ ...exception, awaitsEta: since.length === 0 }, later, shipment);
}

function exceptionOf({ kind, event, happened, began }: Trouble): OpenException {
  const reportedAt = happened || event.receivedAt;
  const waitsFor = holdKinds.includes(kind) ? holdNeedIn(event) : undefined;
  return {
    kind,
    ...(waitsFor && { waitsFor }),
    reportedAt,
    since: began || reportedAt,
    unitsAffected: null,
    awaitsEta: false,
    bookingId: null,
    eventId: event.id,
  };
}

function oneOfEachKind(exceptions: OpenException[]): OpenException[] {
  // What is past for one container must not hide what stands for another.
  const rankOf = ({ kind, isPast, reportedAt, eventId }: OpenException) =>
    `${kind} ${isPast ? 0 : 1} ${reportedAt} ${eventId}`;
  const ordered = exceptions.toSorted((a, b) => compareText(rankOf(a), rankOf(b)));
  return [...groupBy(ordered, ({ kind }) => kind).values()].map((group) =>
    // One parcel's return is not hidden by another's later, lesser trouble.
    group.reduce((last, each) =>
      last.isReturn ? last : { ...each, awaitsEta: last.awaitsEta || each.awaitsEta },
    ),
  );
}

/** A plan names every leg at once, so what counts is the leg that arrives, or the one rolled to. */
function sailingIn(history: HistoryEntry[], etas: EtaEntry[], exceptions: OpenException[]) {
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
