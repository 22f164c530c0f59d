import type { EtaClaim, Onward, Shipment } from "../case/shipment.ts";
import { withoutBlanks } from "../lists.ts";
import { dayMs, isAfter, msBetween, plusDays, type StatedTime } from "../time.ts";
import { isTheDestination } from "../tracking/places.ts";
import { type EtaFact, isSameFact } from "./statement.ts";
import {
  currentValue,
  type FactIndex,
  isByPerson,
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
/** How long an export's ETA may have gone unrevised when a feed first shows it to us. */
const firstWordAgeMsMax = 14 * dayMs;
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
      if (isByPerson(withdrawal)) return withdrawal.rank;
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

/** An old file can raise an alarm, but it must not hide a worse one that comes to light later. */
function worstDespiteReplays(words: EtaWord[], all: Word<EtaFact | null>[], zone: string) {
  const counting = countingAmong(standingAmong(words, all), zone);
  const isFirm = ({ by }: Word<unknown>) => !by.isReplay;
  if (all.every(isFirm)) return counting;
  const rival = countingAmong(standingAmong(words.filter(isFirm), all.filter(isFirm)), zone);
  return counting && rival && isAfter(rival.claim.eta, counting.claim.eta, zone) ? rival : counting;
}

/**
 * The newest ETA at the door counts. Two kinds of word can make it later, and never earlier: a newer
 * ETA at a place on the way, which may be far from the end of the journey, and a carrier's word from
 * shortly before a feed's first, since nobody knows how old that first one was.
 */
function countingAmong(standing: EtaWord[], zone: string): EtaWord | undefined {
  const atDoor = standing.filter(({ claim }) => !claim.via);
  const newest = atDoor.at(-1);
  if (!newest) return standing.at(-1);

  const isFirstWord =
    newest.by.source.kind === "feed" &&
    standing.find(({ by }) => by.source.id === newest.by.source.id) === newest;
  const mayBeNewer = ({ rank, claim }: EtaWord) =>
    rank > newest.rank ||
    (isFirstWord &&
      claim.sourceKind === "carrier" &&
      msBetween(claim.assertedAt, newest.by.trueAt) <= firstWordAgeMsMax &&
      !atDoor.some((word) => isByPerson(word) && word.rank > rank));

  const rivals = [
    standing.findLast(({ claim }) => claim.via),
    atDoor.findLast(({ claim }) => claim.sourceKind === "carrier"),
  ];
  return rivals.reduce<EtaWord>(
    (worst, rival) =>
      rival && mayBeNewer(rival) && isAfter(rival.claim.eta, worst.claim.eta, zone) ? rival : worst,
    newest,
  );
}

/** Another source differs on whether a promise is kept, and the word that counts is not simply newer. */
function isDisputed(counting: EtaWord, standing: EtaWord[], bound: Bound): boolean {
  if (isByPerson(counting)) return false;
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
