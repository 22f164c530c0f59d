import type { Line, Shipment } from "../case/shipment.ts";
import { isAfter } from "../time.ts";
import {
  type FactPart,
  factsWhere,
  isSameFact,
  type LineFacts,
  type NewStatement,
  type ShipmentFacts,
  type Statement,
} from "./statement.ts";
import { indexFacts, lastWordBy, type Word, wordsAbout } from "./words.ts";

// Old news can look new. A word that may be stale can still raise an alarm, and never call one off.

/** What is known of the file that an update came in. */
export interface FileHistory {
  /** Its name, less dates and numbers, and its columns. */
  fileSeries?: string;
  /** This very file was imported before. */
  isReplay?: boolean;
  /** Its feed's files take turns between two series, so they may be two sources'. */
  takesTurns?: boolean;
}

/**
 * A word may be old if its file has been seen before, or if it is a new feed's echo of what another
 * has said and has been overruled on. `words` are all on that field, oldest first.
 */
export function mayBeStale(
  value: unknown,
  words: Word<unknown>[],
  sourceId: string,
  file: FileHistory,
): boolean {
  const saysIt = (word: Word<unknown>) => isSameFact(word.value, value);
  const newest = words.at(-1);
  // To agree with a replay alone is to agree with what may itself be old.
  const believed = words.findLast(({ by }) => !by.isReplay) ?? newest;
  if (!newest || !believed || (saysIt(newest) && saysIt(believed))) return false;
  if (file.isReplay) return true;

  const own = words.filter(({ by }) => by.source.id === sourceId);
  if (own.length === 0) return words.some((it) => it.by.source.kind === "feed" && saysIt(it));
  const inSeries = own.findLast(({ by }) => by.fileSeries === file.fileSeries);
  return inSeries ? saysIt(inSeries) : file.takesTurns === true && own.some(saysIt);
}

/** An import that is undone and made again must not overrule a person who had corrected it. */
export function wasCorrected(
  value: unknown,
  words: Word<unknown>[],
  undone: Statement[],
  wordIn: (statement: Statement) => unknown,
): boolean {
  const newest = words.at(-1);
  if (newest?.by.source.kind !== "person" || isSameFact(newest.value, value)) return false;
  return undone.some((it) => it.revision < newest.by.revision && isSameFact(wordIn(it), value));
}

/** These are actions and not values, so each counts however often it is done. */
const repeatableFields = ["exception", "cleared", "deliveredAt", "unlisted", "wrongIdentifiers"];

/** A person who repeats a value has checked it again. A program may only be resending it. */
export function withoutResent(statement: NewStatement, earlier: Statement[]): NewStatement[] {
  if (statement.source.kind !== "integration") return [statement];
  const index = indexFacts(earlier);
  const news = factsWhere(statement, (field, value, part) => {
    if (part.of === "identifiers" || repeatableFields.includes(field)) return true;
    const own = lastWordBy(wordsAbout(index, field, part), statement.source.id);
    return !own || !isSameFact(own.value, value);
  });
  const { shipment: _, identifiers: __, lines: ___, ...origin } = statement;
  return news ? [{ ...origin, ...news }] : [];
}

/** Whether a fact would put more at risk. False also where that cannot be told. */
export function raisesAlarm(field: string, value: unknown, part: FactPart, shipment: Shipment) {
  const fact = { [field]: value };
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
