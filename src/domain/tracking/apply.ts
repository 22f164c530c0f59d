import type { Booking } from "../booking/booking.ts";
import { isSame } from "../canonical.ts";
import { withoutBlanks } from "../case/lines.ts";
import { afterEtas, recentClaims } from "../case/news.ts";
import { unitsIn } from "../case/risk.ts";
import {
  type EtaClaim,
  type OpenException,
  type Shipment,
  type Tracked,
  undeliveredLines,
} from "../case/shipment.ts";
import { latestOf, type StatedTime } from "../time.ts";
import type { EtaEntry } from "./etas.ts";
import type { Voyage } from "./event.ts";
import { fold, type Journey } from "./fold.ts";
import { asLabel, type HeardEvent, happenedAt, knownBy, saidAt } from "./heard.ts";

/** An event on a shipment's own journey, or on the recovery leg that is named. */
export interface Attached {
  event: HeardEvent;
  bookingId: string | null;
}

const nothingTracked: Tracked = { exceptions: [], deliveredAt: null, legs: [] };

/** The shipment with what all of its events say, set beside what people and sheets have said. */
export function applyTracking(shipment: Shipment, bookings: Booking[], all: Attached[]): Shipment {
  const eventsOn = (id: string | null) =>
    all.filter(({ bookingId }) => bookingId === id).map(({ event }) => event);
  const own = fold(eventsOn(null), shipment, shipment.identifiers);
  const legs = bookings
    .filter(({ id, status }) => status === "booked" && eventsOn(id).length > 0)
    .map((booking) => ({ booking, journey: fold(eventsOn(booking.id), shipment, []) }));

  const claims = claimsIn(own.etas);
  const etaClaims = recentClaims(interleaved(shipment.etaClaims, claims));
  const tracked: Tracked = {
    exceptions: [
      ...exceptionsOn(own, null, etaClaims.length > 0),
      ...legs.flatMap(({ booking, journey }) =>
        exceptionsOn(journey, booking.id, journey.etas.length > 0 || booking.action.eta !== null),
      ),
    ],
    deliveredAt: own.deliveredAt ?? deliveryByLegs(shipment, legs),
    legs: legs.map(({ booking, journey }) => ({
      bookingId: booking.id,
      bookedEta: booking.action.eta,
      eta: journey.etas.at(-1)?.eta ?? null,
      deliveredAt: journey.deliveredAt,
    })),
    ...(own.sailing && { sailing: labelsOf(own.sailing) }),
  };

  return withoutBlanks({
    ...shipment,
    etaClaims,
    exceptions: [...stillReported(shipment, claims, all), ...notOverruled(shipment, tracked)],
    deliveredAt: deliveryAfter(shipment, tracked),
    ...sailingAfter(shipment, tracked),
    tracked,
  });
}

/** A source that repeats its ETA has one claim, which is as fresh as the last repeat. */
function claimsIn(etas: EtaEntry[]): EtaClaim[] {
  const isRepeated = ({ eta, event }: EtaEntry, next?: EtaEntry) =>
    next?.eta.iso === eta.iso && next.event.source === event.source;
  return etas
    .filter((entry, index) => !isRepeated(entry, etas[index + 1]))
    .map(({ eta, event }) => {
      const assertedAt = knownBy(saidAt(event), event);
      return { eta, source: event.source, assertedAt, eventId: event.id };
    });
}

/** The carriers' claims keep their own order, each after whatever was said here before it. */
function interleaved(known: EtaClaim[], tracked: EtaClaim[]): EtaClaim[] {
  function follows(ours: EtaClaim | undefined, theirs: EtaClaim): boolean {
    if (!ours || ours.isOpening) return false;
    const place = known.findIndex(({ eventId }) => eventId === theirs.eventId);
    return ours.assertedAt > theirs.assertedAt || (place !== -1 && place < known.indexOf(ours));
  }

  const merged = known.filter(({ eventId }) => !eventId);
  let position = merged.length;
  for (const claim of tracked.toReversed()) {
    while (follows(merged[position - 1], claim)) position -= 1;
    merged.splice(position, 0, claim);
  }
  return merged;
}

/** Where there is an ETA, it alone says whether a delay matters. */
function exceptionsOn(journey: Journey, bookingId: string | null, hasEta: boolean) {
  return journey.exceptions
    .filter(({ kind }) => kind !== "delay" || !hasEta)
    .map((each) => (bookingId ? { ...each, bookingId, awaitsEta: false } : each));
}

function deliveryByLegs(shipment: Shipment, legs: { booking: Booking; journey: Journey }[]) {
  const arrived = legs.filter(({ journey }) => journey.deliveredAt);
  const owed = unitsIn(undeliveredLines({ ...shipment, deliveredAt: undefined }));
  if (unitsIn(arrived.map(({ booking }) => booking.action)) < owed) return null;
  const deliveries = arrived.flatMap(({ journey }) => journey.deliveredAt ?? []);
  return latestOf(deliveries, shipment.timeZone);
}

/** What people reported, less what a carrier has since released or answered with an ETA. */
function stillReported(shipment: Shipment, claims: EtaClaim[], all: Attached[]): OpenException[] {
  const isReleased = ({ kind, reportedAt, bookingId }: OpenException) =>
    all.some(
      ({ event, bookingId: leg }) =>
        leg === bookingId &&
        event.certainty === "actual" &&
        event.releases.includes(kind) &&
        knownBy(happenedAt(event), event) > reportedAt,
    );
  return shipment.exceptions
    .filter((exception) => !exception.eventId && !isReleased(exception))
    .flatMap((exception) => {
      const later = claims.filter(({ assertedAt }) => assertedAt > exception.reportedAt);
      return afterEtas(exception, later, shipment);
    });
}

/** An exception that a person has cleared comes back only if it happens again. */
function notOverruled(shipment: Shipment, { exceptions }: Tracked): OpenException[] {
  const before = shipment.tracked ?? nothingTracked;
  return exceptions.flatMap((exception) => {
    const isIt = (other: OpenException) =>
      other.eventId !== undefined &&
      other.kind === exception.kind &&
      other.bookingId === exception.bookingId &&
      other.reportedAt === exception.reportedAt;
    const asFolded = before.exceptions.find(isIt);
    if (!asFolded) return [exception];

    const asItStands = shipment.exceptions.find(isIt);
    if (!asItStands) return [];
    return [isSame(asFolded, exception) ? asItStands : exception];
  });
}

function labelsOf({ vessel, number }: Voyage): Tracked["sailing"] {
  return { ...(vessel && { vessel: asLabel(vessel) }), ...(number && { voyage: asLabel(number) }) };
}

/** Where no event names one, a sheet's sailing stands, and one whose event was taken off goes. */
function sailingAfter({ vessel, voyage, tracked: before }: Shipment, { sailing }: Tracked) {
  if (sailing) return { vessel: sailing.vessel, voyage: sailing.voyage };
  const wasFromEvents = isSame({ vessel, voyage }, before?.sailing);
  return wasFromEvents ? { vessel: undefined, voyage: undefined } : { vessel, voyage };
}

/** A delivery that a person entered, or took back, is left as they have it. */
function deliveryAfter(shipment: Shipment, tracked: Tracked): StatedTime | undefined {
  const before = (shipment.tracked ?? nothingTracked).deliveredAt;
  const isTheirs = shipment.deliveredAt && !isSame(shipment.deliveredAt, before);
  if (isTheirs || isSame(before, tracked.deliveredAt)) return shipment.deliveredAt;
  return tracked.deliveredAt ?? undefined;
}
