import { compareText } from "../lists.ts";
import type { FactPart } from "./statement.ts";
import {
  type IdentifierFacts,
  isSameFact,
  type LineFacts,
  numberOfLine,
  type ShipmentFacts,
  type Statement,
} from "./statement.ts";

// `rank` orders statements by when they were true, and settles whose word counts. Their `revision`
// orders them by when we learnt them, and settles what a person had seen when they acted.

/** One part of a statement. A higher rank was true later. */
export interface Said<Part> {
  facts: Part;
  by: Statement;
  rank: number;
}

/** One source's word on one field. */
export interface Word<Value> {
  value: Value;
  by: Statement;
  rank: number;
}

/** A shipment's statements by what they are about, oldest first. */
export interface FactIndex {
  shipment: Said<ShipmentFacts>[];
  identifiers: Said<IdentifierFacts>[];
  /** By line id, in the order in which the lines were added. */
  lines: Map<string, Said<LineFacts>[]>;
  /** The statement that first listed any line. */
  opening: Said<unknown> | undefined;
}

/** The order comes from the statements alone, so the order in which they are given plays no part. */
export function indexFacts(statements: Statement[]): FactIndex {
  const ordered = statements.toSorted(
    (a, b) => compareText(a.trueAt, b.trueAt) || a.revision - b.revision || compareText(a.id, b.id),
  );
  const index: FactIndex = { shipment: [], identifiers: [], lines: new Map(), opening: undefined };
  for (const [rank, by] of ordered.entries()) {
    if (by.shipment) index.shipment.push({ facts: by.shipment, by, rank });
    if (by.identifiers) index.identifiers.push({ facts: by.identifiers, by, rank });
    for (const [id, facts] of Object.entries(by.lines ?? {})) {
      const said = index.lines.get(id) ?? [];
      said.push({ facts, by, rank });
      index.lines.set(id, said);
      if (facts.listing) index.opening ??= { facts, by, rank };
    }
  }
  const lines = [...index.lines].sort(([a], [b]) => numberOfLine(a) - numberOfLine(b));
  return { ...index, lines: new Map(lines) };
}

type Given<Value> = Exclude<Value, undefined>;

/**
 * Oldest first. A feed that repeats its own last word has said nothing. What an old file said again
 * is forgotten once its feed speaks anew, so that going back to its usual word overrules nobody.
 */
export function wordsOn<Part, Field extends keyof Part>(said: Said<Part>[], field: Field) {
  let words: Word<Given<Part[Field]>>[] = [];
  for (const { facts, by, rank } of said) {
    const value = facts[field];
    if (value === undefined) continue;
    let own = by.source.kind === "feed" ? lastWordBy(words, by.source.id) : undefined;
    if (own?.by.isReplay && !by.isReplay) {
      words = words.filter((word) => !(word.by.isReplay && word.by.source.id === by.source.id));
      own = lastWordBy(words, by.source.id);
    }
    if (own && isSameFact(own.value, value)) continue;
    words.push({ value: value as Given<Part[Field]>, by, rank });
  }
  return words;
}

/** What the newest word says. */
export function currentValue<Part, Field extends keyof Part>(said: Said<Part>[], field: Field) {
  return wordsOn(said, field).at(-1)?.value ?? undefined;
}

/** The newest word, and before it the newest that is no replay, which a replay can only worsen. */
export function rivalValues<Part, Field extends keyof Part>(said: Said<Part>[], field: Field) {
  const words = wordsOn(said, field);
  const values = [words.findLast(({ by }) => !by.isReplay)?.value, words.at(-1)?.value];
  return values.filter((value) => value !== undefined && value !== null);
}

export function lastWordBy<Value>(words: Word<Value>[], sourceId: string) {
  return words.findLast(({ by }) => by.source.id === sourceId);
}

/** Each source's last word, oldest first. */
export function lastWords<Value>(words: Word<Value>[]): Word<Value>[] {
  if (words.length < 2) return words;
  const bySource = new Map(words.map((word) => [word.by.source.id, word]));
  return [...bySource.values()].sort((a, b) => a.rank - b.rank);
}

/** Whether it is a report, a correction or an ending, and not a feed's or a carrier's statement. */
export function isEntered({ by }: { by: Statement }): boolean {
  return by.source.kind === "person" || by.source.kind === "integration";
}

/** The words on a field. Taking back every delivery of a shipment is a word on each line's. */
export function wordsAbout(index: FactIndex, field: string, part: FactPart): Word<unknown>[] {
  const said: Said<object>[] | undefined =
    part.of === "line" ? index.lines.get(part.lineId) : index[part.of];
  const words = wordsOn((said ?? []) as Said<Record<string, unknown>>[], field);
  if (field !== "delivered") return words;
  const takenBack = wordsOn(index.shipment, "deliveredAt").filter(
    (word) => isEntered(word) && word.value === null,
  );
  return [...words, ...takenBack].sort((a, b) => a.rank - b.rank);
}
