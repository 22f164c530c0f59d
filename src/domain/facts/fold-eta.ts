import type { EtaClaim, Onward, Shipment } from "../case/shipment.ts";
import { withoutBlanks } from "../lists.ts";
import { dayMs, isAfter, msBetween, plusDays, type StatedTime } from "../time.ts";
import { isTheDestination } from "../tracking/places.ts";
import { type EtaFact, isSameFact } from "./statement.ts";
import {
  currentValue,
  type FactIndex,
  isEntered,
  lastWordBy,
  type Word,
  wordsOn,
} from "./words.ts";

export type Bound = Pick<Shipment, "destination" | "timeZone" | "lines">;

export interface EtaWord extends Word<EtaFact> {
  claim: EtaClaim;
}

export interface FoldedEta {
  /** Every ETA that was given, oldest first. */
  words: EtaWord[];
  counting: EtaWord | undefined;
  /** The word that took the ETA back, where none has taken its place. */
  withdrawal: Word<unknown> | undefined;
  /** For the timeline. The one that counts comes last. */
  claims: EtaClaim[];
  isDisputed: boolean;
}

/** Enough for the timeline. The journal keeps them all. */
export const etaClaimsKept = 50;
/** A message that arrives after a feed's first ETA, and is this much older, is simply old. */
const lateMessageAgeMsMax = 14 * dayMs;
/** A warning this recent is not simply overtaken by another source's good news. */
const warningLastsMs = 3 * dayMs;

export function foldEta(index: FactIndex, bound: Bound): FoldedEta {
  const all = wordsOn(index.shipment, "eta");
  const onward = onwardIn(index);
  const words = all.flatMap(({ value, by, rank }): EtaWord[] =>
    value ? [{ value, by, rank, claim: claimOf({ value, by, rank }, onward, bound) }] : [],
  );
  const standing = standingAmong(words, all);
  const counting = worstDespiteReplays(words, all, bound.timeZone);

  const others = words.filter((word) => word !== counting);
  const shown = [...others, ...(counting ? [counting] : [])].slice(-etaClaimsKept);
  return {
    words,
    counting,
    withdrawal: counting ? undefined : all.at(-1),
    claims: shown.map(({ claim }) => claim),
    isDisputed: counting !== undefined && isDisputed(counting, standing, bound),
  };
}

function onwardIn({ shipment }: FactIndex): Onward {
  const days = currentValue(shipment, "onwardDays");
  if (days !== undefined) return { days, basis: "shipment" };
  return currentValue(shipment, "defaultOnward") ?? { days: 0, basis: "default" };
}

function claimOf({ value, by }: Word<EtaFact>, onward: Onward, { destination }: Bound): EtaClaim {
  const { time, place, repeatedAt } = value;
  const isOnTheWay =
    place !== undefined &&
    isTheDestination({ name: place, locode: null, isDestination: null }, destination) !== true;
  return withoutBlanks({
    eta: isOnTheWay ? plusDays(time, onward.days) : time,
    source: by.source.name,
    sourceKind: by.source.kind,
    assertedAt: repeatedAt ?? by.trueAt,
    via: isOnTheWay ? { place, eta: time, onward } : undefined,
    eventId: by.eventId,
  });
}

/** "TBC" takes back the source's own ETA, and with it the older ones which that had replaced. */
function standingAmong(words: EtaWord[], all: Word<EtaFact | null>[]): EtaWord[] {
  const withdrawn = all
    .filter(({ value }) => value === null)
    .map((withdrawal) => {
      if (isEntered(withdrawal)) return withdrawal.rank;
      const earlier = words.filter(({ rank }) => rank < withdrawal.rank);
      return lastWordBy(earlier, withdrawal.by.source.id)?.rank ?? -1;
    });
  const voidThrough = Math.max(-1, ...withdrawn);
  const lastWithdrawal = all.findLast(({ value }) => value === null)?.rank ?? -1;
  // A word that may be older than it looks is not left to stand in for the one that was withdrawn.
  const isTooOld = (word: EtaWord) => word.rank < lastWithdrawal && mayBeOlder(word, words);
  return words.filter((word) => word.rank > voidThrough && !isTooOld(word));
}

/** It is from a replay, or is a feed's first word and one that another feed had been overruled on. */
function mayBeOlder({ by, rank, value }: EtaWord, words: EtaWord[]): boolean {
  if (by.source.kind !== "feed") return false;
  const earlier = words.filter((word) => word.rank < rank);
  const saysIt = (word: EtaWord | undefined) => isSameFact(word?.value, value);
  const isEcho =
    !lastWordBy(earlier, by.source.id) &&
    !saysIt(earlier.at(-1)) &&
    earlier.some((word) => word.by.source.kind === "feed" && saysIt(word));
  return by.isReplay === true || isEcho;
}

/** A replayed file can raise an alarm, but it must not hide a worse ETA, or a withdrawn one. */
function worstDespiteReplays(words: EtaWord[], all: Word<EtaFact | null>[], zone: string) {
  const counting = countingAmong(standingAmong(words, all), words, zone);
  const isFirm = ({ by }: Word<unknown>) => !by.isReplay;
  if (all.every(isFirm)) return counting;

  const [firmWords, allFirm] = [words.filter(isFirm), all.filter(isFirm)];
  const rival = countingAmong(standingAmong(firmWords, allFirm), firmWords, zone);
  if (!rival) return allFirm.length > 0 ? undefined : counting;
  return counting && isAfter(rival.claim.eta, counting.claim.eta, zone) ? rival : counting;
}

/**
 * The newest ETA at the door counts. Two kinds of ETA can make it later, and never earlier: a newer
 * one for a stop, which may be far from the end of the journey, and one that only a feed's first
 * ETA has followed, since nobody knows how old that was.
 */
function countingAmong(standing: EtaWord[], all: EtaWord[], zone: string): EtaWord | undefined {
  const atDoor = standing.filter(({ claim }) => !claim.via);
  const newest = atDoor.at(-1);
  if (!newest) return standing.at(-1);

  const lastOfKnownAge = atDoor.findLast((word) => !isFirstFromFeed(word, all));
  const mayBeNewer = ({ rank, by, claim }: EtaWord) => {
    if (rank > newest.rank) return true;
    if (by.source.kind === "feed" || rank < (lastOfKnownAge?.rank ?? -1)) return false;
    const wasKnown = by.revision <= newest.by.revision;
    return wasKnown || msBetween(claim.assertedAt, newest.by.trueAt) <= lateMessageAgeMsMax;
  };

  return [standing.findLast(({ claim }) => claim.via), lastOfKnownAge].reduce<EtaWord>(
    (worst, rival) =>
      rival && mayBeNewer(rival) && isAfter(rival.claim.eta, worst.claim.eta, zone) ? rival : worst,
    newest,
  );
}

function isFirstFromFeed({ by, rank }: EtaWord, all: EtaWord[]): boolean {
  const isEarlier = (word: EtaWord) => word.rank < rank && word.by.source.id === by.source.id;
  return by.source.kind === "feed" && !all.some(isEarlier);
}

/** Another source differs on whether a promise is kept, and the word that counts is not simply newer. */
function isDisputed(counting: EtaWord, standing: EtaWord[], bound: Bound): boolean {
  if (counting.by.source.kind === "person") return false;
  const lastBySource = new Map(standing.map((word) => [word.by.source.id, word]));
  lastBySource.delete(counting.by.source.id);
  if (lastBySource.size === 0) return false;

  const missed = promisesMissedBy(counting.claim.eta, bound);
  return [...lastBySource.values()].some(({ claim, rank }) => {
    const theirs = promisesMissedBy(claim.eta, bound);
    if (rank > counting.rank) return theirs !== missed && !claim.via;
    return theirs > missed && msBetween(claim.assertedAt, counting.by.trueAt) < warningLastsMs;
  });
}

export function promisesMissedBy(eta: StatedTime, { lines, timeZone }: Bound): number {
  return lines.filter((line) => !line.deliveredAt && isAfter(eta, line.promisedBy, timeZone))
    .length;
}
