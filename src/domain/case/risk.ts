import { sum } from "../lists.ts";
import {
  endOf,
  type Instant,
  isAfter,
  plusMs,
  type StatedTime,
  soonest,
  statedTime,
} from "../time.ts";
import { coverOfLines, earliestPromiseFirst, type LineCover, type Recovery } from "./cover.ts";
import {
  type ExceptionKind,
  type LatenessCost,
  type Line,
  type Shipment,
  stopsTheGoods,
  undeliveredLines,
  unitsAwaited,
} from "./shipment.ts";

/** Units of one line that will miss that line's promise. */
export interface Exposure {
  lineId: string;
  units: number;
  promisedBy: StatedTime;
  /** The line's own. Without one, the policy may have one for its customer. */
  latenessCost: LatenessCost | null;
  customer?: string;
}

export interface Risk {
  /** Null when there is none, or when an exception has made it worthless. */
  eta: StatedTime | null;
  /** The ETA last asserted, believed or not. */
  lastEta: StatedTime | null;
  exceptions: ExceptionKind[];
  /** A promise has passed, and its line is not delivered. */
  overdue: boolean;
  /** What is still at risk, earliest promise first. */
  exposures: Exposure[];
  units: number;
  unitsRecovered: number;
}

export function assessRisk(shipment: Shipment, recoveries: Recovery[], now: Instant): Risk {
  const zone = shipment.timeZone;
  const lines = earliestPromiseFirst(undeliveredLines(shipment), zone);
  const carrying = [null, ...recoveries.map(({ bookingId }) => bookingId)];
  const standing = shipment.exceptions.filter(
    ({ bookingId }) => lines.length > 0 && carrying.includes(bookingId),
  );
  const own = standing.filter((exception) => !exception.bookingId);
  const stopping = own.filter((exception) => stopsTheGoods(exception.kind));
  const awaitsEta = own.some((exception) => exception.awaitsEta);

  const lastEta = shipment.eta?.eta ?? null;
  const isOverdue = (line: Line) => now > endOf(line.promisedBy, zone);
  const isDelayed = (line: Line) => lastEta !== null && isAfter(lastEta, line.promisedBy, zone);
  const coverOf = coverOfLines(shipment, recoveries, now);
  const covers = lines.flatMap(({ id }) => coverOf.get(id) ?? []);

  // Nobody says which units are stopped, so assume the worst: those that would have been on time.
  let stoppedLeft = sum(stopping.map((exception) => exception.unitsAffected ?? Infinity));
  const stoppedSince = stopping.map(({ reportedAt }) => reportedAt).sort();

  const exposures = lines.flatMap((line): Exposure[] => {
    const cover = coverOf.get(line.id);
    const uncovered = unitsAwaited(line) - (cover?.safe ?? 0);
    if (awaitsEta || isOverdue(line) || isDelayed(line)) return exposureOf(line, uncovered);

    const stopped = Math.min(unitsAwaited(line), stoppedLeft);
    stoppedLeft -= stopped;
    const stillStopped = Math.max(0, stopped - unitsBookedSince(stoppedSince.at(-1), cover));
    const isAllStopped = stopped === unitsAwaited(line);
    const troubled = isAllStopped ? uncovered : stillStopped + (cover?.inTrouble ?? 0);
    return exposureOf(line, Math.min(uncovered, troubled));
  });

  const kinds = standing.map((exception) => exception.kind);
  if (lines.some((line) => isDelayed(line) || isOverdue(line))) kinds.push("delay");
  if (covers.some((cover) => cover.isLate)) kinds.push("delay");

  return {
    eta: awaitsEta || stopping.length > 0 ? null : lastEta,
    lastEta,
    exceptions: [...new Set(kinds)].sort(),
    overdue: lines.some(isOverdue),
    exposures,
    units: unitsIn(exposures),
    unitsRecovered: sum(covers.map(({ safe }) => safe)),
  };
}

/** Only a booking that was made after goods were stopped can stand in for them. */
function unitsBookedSince(since: Instant | undefined, cover: LineCover | undefined): number {
  if (!since || !cover) return 0;
  return unitsIn(cover.legs.filter(({ recovery }) => recovery.approvedAt >= since));
}

function exposureOf(line: Line, exposed: number): Exposure[] {
  const units = exposed - (line.stockCover ?? 0);
  if (units <= 0) return [];
  const { id: lineId, promisedBy, latenessCost = null, customer } = line;
  return [{ lineId, units, promisedBy, latenessCost, ...(customer && { customer }) }];
}

/** The first so many units, earliest promise first, and those that are left. */
export function splitUnits(exposures: Exposure[], count: number) {
  const first: Exposure[] = [];
  const rest: Exposure[] = [];
  let left = count;
  for (const exposure of exposures) {
    const taken = Math.min(exposure.units, left);
    left -= taken;
    if (taken > 0) first.push({ ...exposure, units: taken });
    if (taken < exposure.units) rest.push({ ...exposure, units: exposure.units - taken });
  }
  return { first, rest };
}

export function unitsIn(lines: { units: number }[]): number {
  return sum(lines.map((line) => line.units));
}

/** A line arrived after its promise, or its promise has passed and it has not arrived. */
export function hasMissedPromise(shipment: Shipment, now: Instant): boolean {
  return shipment.lines.some((line) => {
    if (line.deliveredAt) return isAfter(line.deliveredAt, line.promisedBy, shipment.timeZone);
    return !shipment.cancelledAt && now > endOf(line.promisedBy, shipment.timeZone);
  });
}

/** When the clock alone will next change this shipment's risk. */
export function nextPromisePasses(
  shipment: Shipment,
  recoveries: Recovery[],
  now: Instant,
): Instant | null {
  const promises = undeliveredLines(shipment).map((line) => line.promisedBy);
  if (promises.length === 0) return null;
  const deadlines = promises.map((promise) => endOf(promise, shipment.timeZone));
  // A leg that was bought to land after a promise is overdue only once its own ETA has passed.
  const landings = recoveries
    .flatMap(({ approvedEta }) => statedTime(approvedEta ?? "") ?? [])
    .map((eta) => endOf(eta, shipment.timeZone));
  deadlines.push(...landings.filter((landing) => deadlines.some((promise) => promise < landing)));
  if (shipment.acceptance) deadlines.push(shipment.acceptance.until);
  const next = soonest(deadlines.filter((deadline) => deadline >= now));
  return next && plusMs(next, 1);
}
