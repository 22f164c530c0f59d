import type { Line, Shipment } from "../case/shipment.ts";
import type { Container, ContainerFacts } from "../free-time/container.ts";
import { isAfter } from "../time.ts";
import { type Assertion, assertionsAbout, indexFacts, latestBy } from "./fact-index.ts";
import {
  type FactPart,
  factsWhere,
  isSameFact,
  type LineFacts,
  type NewStatement,
  type ShipmentFacts,
  type Statement,
} from "./statement.ts";

// A value that may be out of date is accepted only if it puts more at risk.

/** What is known of the file that an update came in. */
export interface FileHistory {
  /** Its name, less dates and numbers, and its columns. */
  fileSeries?: string;
  /** This very file was imported before. */
  isReplay?: boolean;
  /** Its feed's files take turns between two series, so they may be two sources'. */
  alternatesFileSeries?: boolean;
}

/**
 * A value may be old if its file has been imported before, or if a new feed starts with a value that
 * another feed gave and that was overruled. `assertions` are all on that field, oldest first.
 */
export function mayBeStale(
  value: unknown,
  assertions: Assertion<unknown>[],
  sourceId: string,
  file: FileHistory,
): boolean {
  const saysIt = (assertion: Assertion<unknown>) => isSameFact(assertion.value, value);
  const own = assertions.filter(({ by }) => by.source.id === sourceId);
  // Some facts count source by source, so another's agreeing does not let a replay undo its own.
  if (file.isReplay && own.length > 0) return true;

  const newest = assertions.at(-1);
  // A value that agrees only with a replay is still in doubt, since the replay may be old too.
  const believed = assertions.findLast(({ by }) => !by.isReplay) ?? newest;
  if (!newest || !believed || (saysIt(newest) && saysIt(believed))) return false;
  if (file.isReplay) return true;

  if (own.length === 0) return assertions.some((it) => it.by.source.kind === "feed" && saysIt(it));
  const inSeries = own.findLast(({ by }) => by.fileSeries === file.fileSeries);
  return inSeries ? saysIt(inSeries) : file.alternatesFileSeries === true && own.some(saysIt);
}

/** An import that is undone and made again must not overrule a person who had corrected it. */
export function wasCorrected(
  value: unknown,
  assertions: Assertion<unknown>[],
  undone: Statement[],
  valueIn: (statement: Statement) => unknown,
): boolean {
  const newest = assertions.at(-1);
  if (newest?.by.source.kind !== "person" || isSameFact(newest.value, value)) return false;
  return undone.some((it) => it.revision < newest.by.revision && isSameFact(valueIn(it), value));
}

/** These are actions and not values, so each counts however often it is done. */
const repeatableFields = ["exception", "cleared", "deliveredAt", "unlisted", "wrongIdentifiers"];

/** A person who repeats a value has checked it again. A program may only be resending it. */
export function withoutResent(statement: NewStatement, earlier: Statement[]): NewStatement[] {
  if (statement.source.kind !== "integration") return [statement];
  const index = indexFacts(earlier);
  const news = factsWhere(statement, (field, value, part) => {
    if (part.of === "identifiers" || repeatableFields.includes(field)) return true;
    const own = latestBy(assertionsAbout(index, field, part), statement.source.id);
    return !own || !isSameFact(own.value, value);
  });
  const { shipment: _, identifiers: __, lines: ___, containers: ____, ...origin } = statement;
  return news ? [{ ...origin, ...news }] : [];
}

/** Whether a fact would put more at risk. False also where that cannot be told. */
export function raisesAlarm(field: string, value: unknown, part: FactPart, shipment: Shipment) {
  const fact = { [field]: value };
  if (part.of === "container") {
    const container = shipment.containers?.find(({ number }) => number === part.number);
    return worsensContainer(fact, container ?? shipment.containers?.[0], shipment.timeZone);
  }
  if (part.of !== "line") return worsensShipment(fact, shipment);
  const line = shipment.lines.find(({ id }) => id === part.lineId);
  return worsensLine(fact, line, shipment.timeZone);
}

function worsensShipment({ eta, onwardDays, returned }: ShipmentFacts, shipment: Shipment) {
  if (eta === null) return true;
  if (eta) return shipment.eta !== null && isAfter(eta.time, shipment.eta.eta, shipment.timeZone);
  if (onwardDays) return onwardDays > (shipment.onwardDays ?? 0);
  return returned !== undefined;
}

function worsensContainer(fact: ContainerFacts, known: Container | undefined, zone: string) {
  const isSooner = (field: "dischargedAt" | "lastFreeDay" | "returnBy") => {
    const [time, was] = [fact[field], known?.[field]];
    return time ? !was || isAfter(was, time, zone) : false;
  };
  const isUnmoved = fact.pickedUpAt === null || fact.returnedAt === null;
  const isHeld = Boolean(fact.holds?.length) && !known?.holds;
  return (
    isSooner("dischargedAt") ||
    isSooner("lastFreeDay") ||
    isSooner("returnBy") ||
    isUnmoved ||
    isHeld
  );
}

function worsensLine(fact: LineFacts, line: Line | undefined, zone: string): boolean {
  const { listing, units, promisedBy, stockCover, delivered } = fact;
  if (listing) return listing !== "dropped";
  // A line that had left the shipment comes back with its own delivery.
  if (!line) return delivered === undefined;
  if (promisedBy) return isAfter(line.promisedBy, promisedBy, zone);
  // A part delivery is left alone: the line is watched, and without it a carrier's would be whole.
  if (delivered !== undefined)
    return Boolean(line.deliveredAt) && (delivered?.units ?? 0) < line.units;
  if (stockCover !== undefined) return (stockCover ?? 0) < (line.stockCover ?? 0);
  return units !== undefined && units > line.units;
}
