import { type assessRisk, type Risk, splitUnits, unitsIn } from "../../domain/case/risk.ts";
import {
  type Line,
  type OpenException,
  stopsTheGoods,
  type TrackedLeg,
} from "../../domain/case/shipment.ts";
import { compareText, sum } from "../../domain/lists.ts";
import { endOf, type Instant, isAfter, type StatedTime, statedTime } from "../../domain/time.ts";

// The risk as `scx-rules/1` assessed it, by which decisions made under those rules are redone.
// It is never changed.

interface Shipment {
  timeZone: string;
  lines: Line[];
  etaClaims: { eta: StatedTime }[];
  exceptions: OpenException[];
  deliveredAt?: StatedTime;
  cancelledAt?: Instant;
  tracked?: { legs: TrackedLeg[] };
}

interface Recovery {
  bookingId: string;
  units: number;
  protects: { promisedBy: string; units: number }[];
}

type Exposure = Risk["exposures"][number];

/** An entry that names these rules holds its shipment and its recoveries in their shapes. */
export const assessRiskByFirstRules: typeof assessRisk = (shipment, recoveries, now) =>
  riskOf(shipment, recoveries as unknown as Recovery[], now);

function deliveryOf(line: Line, shipment: Shipment): StatedTime | undefined {
  return line.deliveredAt ?? shipment.deliveredAt;
}

function undeliveredLines(shipment: Shipment): Line[] {
  if (shipment.cancelledAt) return [];
  return shipment.lines.filter((line) => !deliveryOf(line, shipment));
}

function riskOf(shipment: Shipment, recoveries: Recovery[], now: Instant): Risk {
  const zone = shipment.timeZone;
  const lines = earliestPromiseFirst(undeliveredLines(shipment), zone);
  const carrying = [null, ...recoveries.map(({ bookingId }) => bookingId)];
  const standing = shipment.exceptions.filter(
    ({ bookingId }) => lines.length > 0 && carrying.includes(bookingId),
  );
  const own = standing.filter((exception) => !exception.bookingId);
  const stopping = own.filter((exception) => stopsTheGoods(exception.kind));
  const awaitsEta = own.some((exception) => exception.awaitsEta);

  const lastEta = shipment.etaClaims.at(-1)?.eta ?? null;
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
    return [{ units, promisedBy, latenessCost, ...(customer && { customer }) } as Exposure];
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
