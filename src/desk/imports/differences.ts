import { currentEta, type Line, type Shipment } from "../../domain/case/shipment.ts";
import { formatMoney } from "../../domain/money.ts";

export interface Difference {
  field: string;
  /** Counts from 1. Null for a field of the shipment itself. */
  line: number | null;
  before: string | null;
  after: string | null;
}

type Facts = Record<string, string | undefined>;

/** What an update would change, in words. Lines have no ids, so like is paired with like first. */
export function differences(before: Shipment | null, after: Shipment): Difference[] {
  const oldLines = (before?.lines ?? []).map(lineFacts);
  const newLines = after.lines.map(lineFacts);
  const gone = unmatched(oldLines, newLines);
  const come = unmatched(newLines, oldLines);
  return [
    ...compare(before ? shipmentFacts(before) : {}, shipmentFacts(after), null),
    ...come.flatMap(({ facts, line }, at) => compare(gone[at]?.facts ?? {}, facts, line)),
    ...gone.slice(come.length).flatMap(({ facts, line }) => compare(facts, {}, line)),
  ];
}

function unmatched(lines: Facts[], others: Facts[]): { facts: Facts; line: number }[] {
  const spare = new Map<string, number>();
  for (const key of others.map((facts) => JSON.stringify(facts))) {
    spare.set(key, (spare.get(key) ?? 0) + 1);
  }
  return lines.flatMap((facts, index) => {
    const key = JSON.stringify(facts);
    const left = spare.get(key) ?? 0;
    spare.set(key, left - 1);
    return left > 0 ? [] : [{ facts, line: index + 1 }];
  });
}

function compare(before: Facts, after: Facts, line: number | null): Difference[] {
  return Object.keys({ ...before, ...after })
    .filter((field) => before[field] !== after[field])
    .map((field) => ({ field, line, before: before[field] ?? null, after: after[field] ?? null }));
}

function shipmentFacts(shipment: Shipment): Facts {
  const { origin, destination, timeZone, mode, carrier, vessel, voyage } = shipment;
  const identifiers = shipment.identifiers.map(({ value }) => value).join(", ") || undefined;
  const eta = currentEta(shipment)?.eta.iso;
  return { eta, origin, destination, timeZone, mode, carrier, vessel, voyage, identifiers };
}

function lineFacts(line: Line): Facts {
  const { item, customer, value, latenessCost: cost } = line;
  return {
    units: String(line.units),
    promisedBy: line.promisedBy.iso,
    deliveredAt: line.deliveredAt?.iso,
    item,
    customer,
    value: value && formatMoney(value),
    stockCover: line.stockCover?.toString(),
    latenessCost: cost && `${formatMoney(cost.amount)} ${cost.basis.replace("_", " ")}`,
  };
}
