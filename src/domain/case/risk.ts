import { compareText, sum } from "../lists.ts";
import {
  endOf,
  type Instant,
  isAfter,
  plusMs,
  type StatedTime,
  soonest,
  statedTime,
} from "../time.ts";
import { stopsTheGoods } from "./news.ts";
import {
  currentEta,
  deliveryOf,
  type ExceptionKind,
  type LatenessCost,
  type Line,
  type Shipment,
  undeliveredLines,
} from "./shipment.ts";

/** Units of one line that will miss that line's promise. */
export interface Exposure {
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

/** A booking that is moving units by another route, and the promises that it was bought for. */
export interface Recovery {
  bookingId: string;
  units: number;
  protects: { promisedBy: string; units: number }[];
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

  const lastEta = currentEta(shipment)?.eta ?? null;
  const isOverdue = (line: Line) => now > endOf(line.promisedBy, zone);
  const isDelayed = (line: Line) => lastEta !== null && isAfter(lastEta, line.promisedBy, zone);
  const late = new Set(lines.filter((line) => awaitsEta || isOverdue(line) || isDelayed(line)));

  const legs = recoveries.map((recovery) => stateOfLeg(recovery, shipment, now));
  const lostOnLegs = sum(legs.map((leg) => leg.inTrouble)) - unitsIn([...late]);
  const stopped = sum(stopping.map((exception) => exception.unitsAffected ?? Infinity));
  const exposed = expose(lines, late, stopped + Math.max(0, lostOnLegs));

  const unitsRecovered = sum(legs.map((leg) => leg.onItsWay));
  const exposures = splitUnits(exposed, unitsRecovered).rest;
  const kinds = standing.map((exception) => exception.kind);
  if (lines.some((line) => isDelayed(line) || isOverdue(line))) kinds.push("delay");
  if (legs.some((leg) => leg.isLate)) kinds.push("delay");

  return {
    eta: awaitsEta || stopping.length > 0 ? null : lastEta,
    lastEta,
    exceptions: [...new Set(kinds)].sort(),
    overdue: lines.some(isOverdue),
    exposures,
    units: unitsIn(exposures),
    unitsRecovered,
  };
}

function earliestPromiseFirst(lines: Line[], zone: string): Line[] {
  return lines
    .map((line) => ({ line, due: endOf(line.promisedBy, zone) }))
    .sort((a, b) => compareText(a.due, b.due))
    .map(({ line }) => line);
}

/** Nobody says which units are stopped, so assume the worst: those that would have been on time. */
function expose(lines: Line[], late: Set<Line>, stoppedUnits: number): Exposure[] {
  let stoppedLeft = stoppedUnits;
  return lines.flatMap((line) => {
    const stopped = late.has(line) ? 0 : Math.min(line.units, stoppedLeft);
    stoppedLeft -= stopped;
    const units = (late.has(line) ? line.units : stopped) - (line.stockCover ?? 0);
    if (units <= 0) return [];
    const { promisedBy, latenessCost = null, customer } = line;
    return [{ units, promisedBy, latenessCost, ...(customer && { customer }) }];
  });
}

/** Units that a leg has already delivered cover nothing else, and nor do units in trouble on it. */
function stateOfLeg(recovery: Recovery, shipment: Shipment, now: Instant) {
  const arrived = recovery.protects.map(({ promisedBy, units }) => {
    const lines = shipment.lines.filter((line) => line.promisedBy.iso === promisedBy);
    const waiting = lines.filter((line) => !deliveryOf(line, shipment));
    return waiting.length < lines.length ? Math.max(0, units - unitsIn(waiting)) : 0;
  });
  const carried = recovery.units - sum(arrived);

  const troubles = shipment.exceptions.filter(({ bookingId }) => bookingId === recovery.bookingId);
  const troubled = sum(troubles.map((each) => each.unitsAffected ?? Infinity));
  const late = Math.min(carried, unitsLateOnLeg(recovery, shipment, now));
  const inTrouble = Math.min(carried, Math.max(troubled, late));
  return { inTrouble, onItsWay: carried - inTrouble, isLate: late > 0 };
}

/** Units that a tracked leg will bring after their promise, and later than was approved. */
function unitsLateOnLeg(recovery: Recovery, shipment: Shipment, now: Instant): number {
  const leg = shipment.tracked?.legs.find(({ bookingId }) => bookingId === recovery.bookingId);
  if (!leg || leg.deliveredAt) return 0;

  const zone = shipment.timeZone;
  const misses = (deadline: StatedTime | null) =>
    deadline !== null &&
    (now > endOf(deadline, zone) || (leg.eta !== null && isAfter(leg.eta, deadline, zone)));
  if (leg.bookedEta && !misses(statedTime(leg.bookedEta))) return 0;
  return unitsIn(recovery.protects.filter(({ promisedBy }) => misses(statedTime(promisedBy))));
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
    const delivery = deliveryOf(line, shipment);
    if (delivery) return isAfter(delivery, line.promisedBy, shipment.timeZone);
    return !shipment.cancelledAt && now > endOf(line.promisedBy, shipment.timeZone);
  });
}

/** When the clock alone will next change this shipment's risk. */
export function nextPromisePasses(shipment: Shipment, now: Instant): Instant | null {
  const promises = undeliveredLines(shipment).map((line) => line.promisedBy);
  const legs = promises.length > 0 ? (shipment.tracked?.legs ?? []) : [];
  const deadlines = [...promises, ...legs.flatMap((leg) => statedTime(leg.bookedEta ?? "") ?? [])];
  const moments = deadlines.map((deadline) => plusMs(endOf(deadline, shipment.timeZone), 1));
  return soonest(moments.filter((moment) => moment > now));
}
