import type { Shipment, Source } from "../case/shipment.ts";
import { formatLatenessCost } from "../decision/lateness-costs.ts";
import type { Instant } from "../time.ts";
import { identifiersIn } from "./fold.ts";
import { foldEta } from "./fold-eta.ts";
import { deliveryFinder } from "./fold-lines.ts";
import { type FactLog, isSameFact, type LineFacts, textFields } from "./statement.ts";
import { type FactIndex, indexFacts, lastWords, type Said, type Word, wordsOn } from "./words.ts";

/** One source's word, for people to read. A null value is one that it took back. */
export interface Saying {
  value: string | null;
  source: Source;
  /** When it was true, and when we learnt it. */
  at: Instant;
  learntAt: Instant;
  importId: string | null;
  reason: string | null;
}

/** Where one of a shipment's values came from. */
export interface Provenance extends Saying {
  field: string;
  lineId: string | null;
  /** The last word of each source that says something else. */
  others: Saying[];
}

export function provenanceOf(shipment: Shipment, log: FactLog): Provenance[] {
  const index = indexFacts(log.statements);
  const deliveryOf = deliveryFinder(index, shipment.timeZone);
  const zone = [...wordsOn(index.shipment, "defaultZone"), ...wordsOn(index.shipment, "timeZone")];
  const plainFields = [...textFields, "onwardDays"] as const;
  const cancellation = wordsOn(index.shipment, "cancelled").slice(-1);
  const acceptance = wordsOn(index.shipment, "acceptance").slice(-1);

  return [
    ...etaProvenance(index, shipment),
    ...plainFields.flatMap((field) => {
      const words = field === "timeZone" ? zone.slice(-1) : wordsOn(index.shipment, field);
      return traced<string | number>(field, null, words, String);
    }),
    ...identifiersIn(index).flatMap((word) =>
      traced(word.value.type, null, [word], ({ value }) => value),
    ),
    ...(shipment.cancelledAt ? traced("cancelled", null, cancellation, () => "yes") : []),
    ...(shipment.acceptance ? traced("acceptedUntil", null, acceptance, (it) => it.until) : []),
    ...shipment.lines.flatMap(({ id }) => {
      const said = index.lines.get(id) ?? [];
      const delivery = [deliveryOf(said) ?? []].flat();
      return [
        ...lineProvenance(id, said),
        ...traced("unitsDelivered", id, delivery, ({ units }) => String(units)),
        ...traced("deliveredAt", id, delivery, ({ at }) => at.iso),
      ];
    }),
  ];
}

function lineProvenance(id: string, said: Said<LineFacts>[]): Provenance[] {
  return [
    ...traced("units", id, wordsOn(said, "units"), String),
    ...traced("promisedBy", id, wordsOn(said, "promisedBy"), ({ iso }) => iso),
    ...traced("customer", id, wordsOn(said, "customer"), String),
    ...traced("item", id, wordsOn(said, "item"), String),
    ...traced("stockCover", id, wordsOn(said, "stockCover"), String),
    ...traced("latenessCost", id, wordsOn(said, "latenessCost"), formatLatenessCost),
  ];
}

function etaProvenance(index: FactIndex, shipment: Shipment): Provenance[] {
  const { words, counting, withdrawal } = foldEta(index, shipment);
  const atDoor = new Map(words.map(({ by, claim }) => [by, claim.eta.iso]));
  const all = wordsOn(index.shipment, "eta").map((word) => ({
    ...word,
    value: atDoor.get(word.by) ?? null,
  }));
  const current = all.find(({ by }) => by === (counting ?? withdrawal)?.by);
  if (!current) return [];
  const others = all.filter(({ by }) => by.source.id !== current.by.source.id);
  return traced("eta", null, [...others, current], String, current);
}

/** A feed that only agrees with a value is not where it came from. */
function firstToSay<Value>(words: Word<Value>[]): Word<Value> | undefined {
  const newest = words.at(-1);
  const before = words.findLastIndex(({ value }) => !isSameFact(value, newest?.value));
  return words[before + 1];
}

function traced<Value>(
  field: string,
  lineId: string | null,
  words: Word<Value | null>[],
  show: (value: Value) => string,
  current = firstToSay(words),
): Provenance[] {
  if (!current) return [];
  const sayingOf = ({ value, by }: Word<Value | null>): Saying => ({
    value: value === null ? null : show(value),
    source: by.source,
    at: by.trueAt,
    learntAt: by.learntAt,
    importId: by.importId ?? null,
    reason: by.reason ?? null,
  });
  const saying = sayingOf(current);
  const others = lastWords(words)
    .map(sayingOf)
    .filter(({ value }) => value !== saying.value);
  return [{ field, lineId, ...saying, others: others.reverse() }];
}
