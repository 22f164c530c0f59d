import {
  type Acceptance,
  type Identifier,
  identifierTypes,
  type OpenException,
  type Shipment,
} from "../case/shipment.ts";
import { groupBy, withoutBlanks } from "../lists.ts";
import { latestOf } from "../time.ts";
import { isSameIdentifier, spellingsOf } from "../tracking/identifiers.ts";
import { foldEta } from "./fold-eta.ts";
import { foldExceptions } from "./fold-exceptions.ts";
import { foldLines, returnRankIn } from "./fold-lines.ts";
import type { FactLog } from "./statement.ts";
import {
  currentValue,
  type FactIndex,
  indexFacts,
  isEntered,
  lastWords,
  type Word,
  wordsOn,
} from "./words.ts";

/** What the statements make of a shipment. It reads nothing else, not even the time. */
export function foldShipment(reference: string, log: FactLog): Shipment {
  const index = indexFacts(log.statements);
  const said = index.shipment;
  const destination = currentValue(said, "destination");
  const timeZone = currentValue(said, "timeZone") ?? currentValue(said, "defaultZone") ?? "UTC";
  const lines = foldLines(index, timeZone);
  const cancellation = wordsOn(said, "cancelled").at(-1);
  const isCancelled = cancellation?.value && cancellation.rank > returnRankIn(index);

  const bound = { destination, timeZone, lines };
  const eta = foldEta(index, bound);
  const exceptions = foldExceptions(index, eta, bound);
  const deliveries = lines.flatMap(({ deliveredAt }) => deliveredAt ?? []);
  const deliveredAt = deliveries.length === lines.length ? latestOf(deliveries, timeZone) : null;

  return withoutBlanks({
    reference,
    revision: log.revision,
    knownSince: index.opening?.by.trueAt,
    identifiers: identifiersIn(index).map(({ value }) => value),
    origin: currentValue(said, "origin"),
    destination,
    timeZone,
    mode: currentValue(said, "mode"),
    carrier: currentValue(said, "carrier"),
    vessel: currentValue(said, "vessel"),
    voyage: currentValue(said, "voyage"),
    onwardDays: currentValue(said, "onwardDays"),
    lines,
    eta: eta.counting?.claim ?? null,
    etaClaims: eta.claims,
    sourcesDisagree: eta.isDisputed,
    exceptions,
    legs: currentValue(said, "legs") ?? [],
    acceptance: acceptanceIn(index, exceptions),
    deliveredAt: deliveredAt ?? undefined,
    cancelledAt: isCancelled ? cancellation.by.trueAt : undefined,
    listedIn: feedsListing(index),
  });
}

/** A feed corrects only its own, and a person can strike off anybody's. */
export function identifiersIn(index: FactIndex): Word<Identifier>[] {
  if (index.identifiers.length === 0) return [];
  const given = identifierTypes.flatMap((type) => {
    const words = wordsOn(index.identifiers, type);
    if (words.length === 0) return [];
    const byFeeds = words.filter((word) => !isEntered(word));
    // A replayed file adds its identifiers to those of the feed's newest file, and removes none.
    const replayed = lastWords(byFeeds).filter(({ by }) => by.isReplay);
    const firm = lastWords(byFeeds.filter(({ by }) => !by.isReplay));
    return [...replayed, ...firm, ...words.filter(isEntered)].flatMap((word) =>
      word.value.map((value) => ({ ...word, value: { type, value } })),
    );
  });
  const strikes = wordsOn(index.shipment, "wrongIdentifiers").flatMap(({ value, rank }) =>
    value.flatMap((wrong) => spellingsOf(wrong).map((spelling) => ({ spelling, wrong, rank }))),
  );
  const bySpelling = groupBy(strikes, ({ spelling }) => spelling);
  const isStruckOff = ({ value, rank }: Word<Identifier>) =>
    strikes.length > 0 &&
    spellingsOf(value)
      .flatMap((spelling) => bySpelling.get(spelling) ?? [])
      .some((strike) => strike.rank > rank && isSameIdentifier(strike.wrong, value));

  const standing = given.filter((word) => !isStruckOff(word));
  const keyOf = ({ value }: Word<Identifier>) => `${value.type} ${value.value}`;
  return [...new Map(standing.map((word) => [keyOf(word), word])).values()];
}

/** The identifiers that only a replayed file gives. */
export function replayedIdentifiersIn(index: FactIndex): Identifier[] {
  if (!index.identifiers.some(({ by }) => by.isReplay)) return [];
  return identifiersIn(index).flatMap(({ value, by }) => (by.isReplay ? value : []));
}

/** An exception that ended and then happened again is not the one that was accepted. */
function acceptanceIn(index: FactIndex, standing: OpenException[]): Acceptance | undefined {
  const word = wordsOn(index.shipment, "acceptance").at(-1);
  if (!word?.value) return undefined;

  const clearedSince = wordsOn(index.shipment, "cleared").filter(({ rank }) => rank > word.rank);
  const newSince = standing.filter(({ since }) => since !== undefined && since > word.by.trueAt);
  const lapsed = [...clearedSince.map(({ value }) => value), ...newSince];
  const exceptions = word.value.exceptions.filter(
    ({ kind, bookingId }) => !lapsed.some((it) => it.kind === kind && it.bookingId === bookingId),
  );
  return { ...word.value, exceptions };
}

function feedsListing(index: FactIndex): string[] {
  const since = wordsOn(index.shipment, "unlisted").at(-1)?.rank ?? -1;
  const said = [index.shipment, ...index.lines.values()].flat();
  const recent = said.filter(({ by, rank }) => by.source.kind === "feed" && rank > since);
  return [...new Set(recent.map(({ by }) => by.source.id))].sort();
}
