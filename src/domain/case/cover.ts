import { numberOfLine } from "../facts/statement.ts";
import { compareText, groupBy, sum, withoutBlanks } from "../lists.ts";
import { endOf, type Instant, instantAt, isAfter, type StatedTime, statedTime } from "../time.ts";
import { type Line, type Shipment, type TrackedLeg, unitsAwaited } from "./shipment.ts";

/** Units of one line that a booking carries, and how that line stood when it was approved. */
export interface CarriedLine {
  lineId: string;
  units: number;
  customer?: string;
  promisedBy: string;
  unitsAwaited: number;
  /** How many of them stand in for units that are in trouble on an earlier booking. */
  replaces: number;
}

/** Which goods a booking carries. It is fixed when the booking is approved. */
export interface Cover {
  /** The shipment's, so that what the approval rested on is known. */
  revision: number;
  lines: CarriedLine[];
}

/** A booking that is moving units by another route. */
export interface Recovery {
  bookingId: string;
  approvedAt: Instant;
  /** The ETA that was approved, and the one that the carrier confirmed. */
  approvedEta: string | null;
  confirmedEta: string | null;
  /** What a person has heard since. */
  reportedEta?: string;
  lines: CarriedLine[];
}

/** How a line's awaited units stand on the bookings that carry them. */
export interface LineCover {
  safe: number;
  /** Lost, held or late on their leg, and not replaced. */
  inTrouble: number;
  isLate: boolean;
  /** Each booking's safe units, oldest first. */
  legs: { recovery: Recovery; units: number }[];
}

/** By line id. A line that no booking carries is left out. */
export function coverOfLines(shipment: Shipment, recoveries: Recovery[], now: Instant) {
  const covers = new Map<string, LineCover>();
  if (recoveries.length === 0) return covers;

  const loads = loadsOf(shipment, recoveries, now);
  for (const [line, all] of groupBy(loads, (load) => load.line)) {
    const legs = stillOnTheirWay(all, unitsAwaited(line));
    const safe = sum(legs.map(({ units }) => units));
    const unreplaced = sum(all.map(({ troubled, carried }) => troubled - carried.replaces));
    const inTrouble = Math.max(0, Math.min(unitsAwaited(line) - safe, unreplaced));
    const isLate = inTrouble > 0 && all.some((load) => load.isLate);
    covers.set(line.id, { safe, inTrouble, isLate, legs });
  }
  return covers;
}

/** Which bookings a line's awaited units travel on, however those bookings are doing. */
export function legsOfLines(shipment: Shipment, recoveries: Recovery[]) {
  return legsUnder(loadsOf(shipment, recoveries, beforeAnyPromise));
}

function legsUnder(loads: Load[]) {
  return new Map(
    [...groupBy(loads, (load) => load.line)].map(([line, all]) => {
      const untroubled = all.map((load) => ({ ...load, troubled: 0 }));
      return [line.id, stillOnTheirWay(untroubled, unitsAwaited(line))];
    }),
  );
}

/** How many of a booking's units a fall in quantity has taken off it. See `stillOnTheirWay`. */
export function unitsNotCountedOn(bookingId: string, shipment: Shipment, recoveries: Recovery[]) {
  const loads = loadsOf(shipment, recoveries, beforeAnyPromise);
  const legs = legsUnder(loads);
  // A part delivery or a replacement takes units off too, and those are accounted for.
  const replaced = new Set(
    loads.flatMap(({ line, carried }) => (carried.replaces > 0 ? line : [])),
  );
  const isExplained = (line: Line) => line.partDelivered || replaced.has(line);
  const own = loads.filter((it) => it.recovery.bookingId === bookingId && !isExplained(it.line));
  return sum(
    own.map(({ line, carried, recovery }) => {
      const counted = legs.get(line.id)?.find((leg) => leg.recovery === recovery);
      return carried.units - (counted?.units ?? 0);
    }),
  );
}

/** The first promise that this booking was bought to keep, and by its latest date will miss. */
export function promiseMissedOn(recovery: Recovery, shipment: Shipment): StatedTime | null {
  const late = loadsOf(shipment, [recovery], beforeAnyPromise).filter(({ isLate }) => isLate);
  const lines = late.map(({ line }) => line);
  return earliestPromiseFirst(lines, shipment.timeZone)[0]?.promisedBy ?? null;
}

/** At this time nothing is overdue, so only the stated dates count. */
const beforeAnyPromise = instantAt(0);

function loadsOf(shipment: Shipment, recoveries: Recovery[], now: Instant): Load[] {
  const lines = new Map(shipment.lines.map((line) => [line.id, line]));
  return recoveries.flatMap((recovery) => loadsOn(recovery, shipment, lines, now));
}

interface Load {
  recovery: Recovery;
  line: Line;
  carried: CarriedLine;
  troubled: number;
  isLate: boolean;
}

function loadsOn(
  recovery: Recovery,
  shipment: Shipment,
  lines: Map<string, Line>,
  now: Instant,
): Load[] {
  const troubles = shipment.exceptions.filter(({ bookingId }) => bookingId === recovery.bookingId);
  let troubledLeft = sum(troubles.map(({ unitsAffected }) => unitsAffected ?? Infinity));

  return recovery.lines.flatMap((carried) => {
    const line = lines.get(carried.lineId);
    if (!line || line.deliveredAt) return [];
    const reported = Math.min(carried.units, troubledLeft);
    troubledLeft -= reported;
    const isLate = landsTooLate(recovery, carried, line, shipment, now);
    return [{ recovery, line, carried, troubled: isLate ? carried.units : reported, isLate }];
  });
}

/** Where its tracking and a person disagree, the later date counts, so that no delay is missed. */
export function expectedOn(recovery: Recovery, legs: TrackedLeg[]): string | null {
  const { bookingId, approvedEta, confirmedEta, reportedEta } = recovery;
  const tracked = legs.find((leg) => leg.bookingId === bookingId)?.eta?.iso;
  const news = [tracked, reportedEta].filter((eta) => eta !== undefined).sort(compareText);
  return news.at(-1) ?? confirmedEta ?? approvedEta;
}

/** A person may knowingly buy a leg that misses a promise. That holds until either date worsens. */
function landsTooLate(
  recovery: Recovery,
  carried: CarriedLine,
  { promisedBy }: Line,
  { legs, timeZone }: Shipment,
  now: Instant,
): boolean {
  if (legs.some((leg) => leg.bookingId === recovery.bookingId && leg.deliveredAt)) return false;

  const lands = statedTime(expectedOn(recovery, legs) ?? "");
  const misses = (deadline: StatedTime) =>
    now > endOf(deadline, timeZone) || (lands !== null && isAfter(lands, deadline, timeZone));

  const promisedThen = statedTime(carried.promisedBy);
  if (promisedThen && isAfter(promisedThen, promisedBy, timeZone)) {
    return lands === null || misses(promisedBy);
  }
  const approved = statedTime(recovery.approvedEta ?? "");
  return misses(promisedBy) && (approved === null || misses(approved));
}

/**
 * Nobody says which units a part delivery brought, or why a quantity fell. Assume the worst: that
 * it was those on the bookings, so that the rest are not taken for covered.
 */
function stillOnTheirWay(loads: Load[], awaitedNow: number): LineCover["legs"] {
  const legs: LineCover["legs"] = [];
  function takeOff(count: number): void {
    let left = Math.max(0, count);
    for (const leg of legs) {
      const taken = Math.min(leg.units, left);
      leg.units -= taken;
      left -= taken;
    }
  }

  let awaited = 0;
  for (const { recovery, carried, troubled } of loads) {
    takeOff(awaited - carried.unitsAwaited);
    legs.push({ recovery, units: carried.units - troubled });
    awaited = carried.unitsAwaited;
  }
  takeOff(awaited - awaitedNow);
  takeOff(sum(legs.map(({ units }) => units)) - awaitedNow);
  return legs;
}

/** Ties go by id, so that sorting a sheet another way changes no case. */
export function earliestPromiseFirst(lines: Line[], zone: string): Line[] {
  return lines
    .map((line) => ({ line, due: endOf(line.promisedBy, zone) }))
    .sort((a, b) => compareText(a.due, b.due) || numberOfLine(a.line.id) - numberOfLine(b.line.id))
    .map(({ line }) => line);
}

/**
 * What a new booking of so many units carries: those at risk, earliest promise first, and then, if
 * it is for more than that, the shipment's other units in the same order.
 */
export function coverFor(
  units: number,
  atRisk: { lineId: string; units: number }[],
  { shipment, recoveries, now }: { shipment: Shipment; recoveries: Recovery[]; now: Instant },
): Cover {
  const lines = earliestPromiseFirst(shipment.lines, shipment.timeZone);
  const covers = coverOfLines(shipment, recoveries, now);
  const taken = new Map<string, number>();
  let left = units;
  function take(lineId: string, upTo: number): void {
    const had = taken.get(lineId) ?? 0;
    const more = Math.max(0, Math.min(left, upTo - had));
    left -= more;
    if (more > 0) taken.set(lineId, had + more);
  }

  for (const exposure of atRisk) take(exposure.lineId, exposure.units);
  for (const line of lines) take(line.id, unitsAwaited(line) - (covers.get(line.id)?.safe ?? 0));

  const carried = lines.flatMap((line): CarriedLine[] => {
    const count = taken.get(line.id);
    if (!count) return [];
    const replaces = Math.min(count, covers.get(line.id)?.inTrouble ?? 0);
    const stood = { promisedBy: line.promisedBy.iso, unitsAwaited: unitsAwaited(line) };
    return [
      withoutBlanks({ lineId: line.id, units: count, customer: line.customer, ...stood, replaces }),
    ];
  });
  return { revision: shipment.revision, lines: carried };
}
