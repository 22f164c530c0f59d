import type { EtaClaim, Onward, Shipment } from "../case/shipment.ts";
import { withoutBlanks } from "../lists.ts";
import { dayMs, isAfter, msBetween, plusDays, type StatedTime } from "../time.ts";
import { isTheDestination } from "../tracking/places.ts";
import {
  type Assertion,
  assertionsOn,
  currentValue,
  type FactIndex,
  isEntered,
  latestBy,
} from "./fact-index.ts";
import { type EtaFact, isSameFact } from "./statement.ts";

export type DeliveryTerms = Pick<Shipment, "destination" | "timeZone" | "lines">;

export interface EtaAssertion extends Assertion<EtaFact> {
  claim: EtaClaim;
}

export interface FoldedEta {
  /** Every ETA that was given, oldest first. */
  assertions: EtaAssertion[];
  counting: EtaAssertion | undefined;
  /** The withdrawal of the ETA, if no other ETA has replaced it. */
  withdrawal: Assertion<unknown> | undefined;
  /** The ETAs that the timeline shows, with the one that counts last. */
  claims: EtaClaim[];
  isDisputed: boolean;
}

/** The timeline needs no more than this, and the journal keeps them all. */
export const etaClaimsKept = 50;
/** A message that arrives after a feed's first ETA, and is this much older, is simply old. */
const lateMessageAgeMsMax = 14 * dayMs;
/** A warning this recent is not simply overtaken by another source's good news. */
const warningLastsMs = 3 * dayMs;

export function foldEta(index: FactIndex, bound: DeliveryTerms): FoldedEta {
  const all = assertionsOn(index.shipment, "eta");
  const onward = onwardIn(index);
  const assertions = all.flatMap(({ value, by, rank }): EtaAssertion[] =>
    value ? [{ value, by, rank, claim: claimOf({ value, by, rank }, onward, bound) }] : [],
  );
  const standing = standingAmong(assertions, all);
  const counting = worstDespiteReplays(assertions, all, bound.timeZone);

  const others = assertions.filter((assertion) => assertion !== counting);
  const shown = [...others, ...(counting ? [counting] : [])].slice(-etaClaimsKept);
  return {
    assertions,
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

function claimOf(
  { value, by }: Assertion<EtaFact>,
  onward: Onward,
  { destination }: DeliveryTerms,
): EtaClaim {
  const { time, place, repeatedAt } = value;
  // A sheet may give its port as a UN/LOCODE.
  const locode = /^[A-Z]{2}[A-Z2-9]{3}$/.exec(place ?? "")?.[0] ?? null;
  const isOnTheWay =
    place !== undefined &&
    isTheDestination({ name: place, locode, isDestination: null }, destination) !== true;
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
function standingAmong(
  assertions: EtaAssertion[],
  all: Assertion<EtaFact | null>[],
): EtaAssertion[] {
  const withdrawn = all
    .filter(({ value }) => value === null)
    .map((withdrawal) => {
      if (isEntered(withdrawal)) return withdrawal.rank;
      const earlier = assertions.filter(({ rank }) => rank < withdrawal.rank);
      return latestBy(earlier, withdrawal.by.source.id)?.rank ?? -1;
    });
  const voidThrough = Math.max(-1, ...withdrawn);
  const lastWithdrawal = all.findLast(({ value }) => value === null)?.rank ?? -1;
  // An ETA that may be older than it looks does not stand in for the one that was withdrawn.
  const isTooOld = (assertion: EtaAssertion) =>
    assertion.rank < lastWithdrawal && mayBeOlder(assertion, assertions);
  return assertions.filter((assertion) => assertion.rank > voidThrough && !isTooOld(assertion));
}

/** An ETA may be old if it is replayed, or if a new feed starts with another's overruled ETA. */
function mayBeOlder({ by, rank, value }: EtaAssertion, assertions: EtaAssertion[]): boolean {
  if (by.source.kind !== "feed") return false;
  const earlier = assertions.filter((assertion) => assertion.rank < rank);
  const saysIt = (assertion: EtaAssertion | undefined) => isSameFact(assertion?.value, value);
  const isEcho =
    !latestBy(earlier, by.source.id) &&
    !saysIt(earlier.at(-1)) &&
    earlier.some((assertion) => assertion.by.source.kind === "feed" && saysIt(assertion));
  return by.isReplay === true || isEcho;
}

/** A replayed file can raise an alarm, but it must not hide a worse ETA, or a withdrawn one. */
function worstDespiteReplays(
  assertions: EtaAssertion[],
  all: Assertion<EtaFact | null>[],
  zone: string,
) {
  const counting = countingAmong(standingAmong(assertions, all), assertions, zone);
  const isFirm = ({ by }: Assertion<unknown>) => !by.isReplay;
  if (all.every(isFirm)) return counting;

  const [firmEtas, allFirm] = [assertions.filter(isFirm), all.filter(isFirm)];
  const rival = countingAmong(standingAmong(firmEtas, allFirm), firmEtas, zone);
  if (!rival) return allFirm.length > 0 ? undefined : counting;
  return counting && isAfter(rival.claim.eta, counting.claim.eta, zone) ? rival : counting;
}

/**
 * The newest ETA at the door counts. Two kinds of ETA can make it later, and never earlier: a newer
 * one for a stop, which may be far from the end of the journey, and one that only a feed's first
 * ETA has followed, since nobody knows how old that was.
 */
function countingAmong(
  standing: EtaAssertion[],
  all: EtaAssertion[],
  zone: string,
): EtaAssertion | undefined {
  const atDoor = standing.filter(({ claim }) => !claim.via);
  const newest = atDoor.at(-1);
  if (!newest) return standing.at(-1);

  const lastOfKnownAge = atDoor.findLast((assertion) => !isFirstFromFeed(assertion, all));
  const mayBeNewer = ({ rank, by, claim }: EtaAssertion) => {
    if (rank > newest.rank) return true;
    if (by.source.kind === "feed" || rank < (lastOfKnownAge?.rank ?? -1)) return false;
    const wasKnown = by.revision <= newest.by.revision;
    return wasKnown || msBetween(claim.assertedAt, newest.by.trueAt) <= lateMessageAgeMsMax;
  };

  return [standing.findLast(({ claim }) => claim.via), lastOfKnownAge].reduce<EtaAssertion>(
    (worst, rival) =>
      rival && mayBeNewer(rival) && isAfter(rival.claim.eta, worst.claim.eta, zone) ? rival : worst,
    newest,
  );
}

function isFirstFromFeed({ by, rank }: EtaAssertion, all: EtaAssertion[]): boolean {
  const isEarlier = (assertion: EtaAssertion) =>
    assertion.rank < rank && assertion.by.source.id === by.source.id;
  return by.source.kind === "feed" && !all.some(isEarlier);
}

/** Whether another source differs on a promise, and the ETA that counts is not clearly newer. */
function isDisputed(
  counting: EtaAssertion,
  standing: EtaAssertion[],
  bound: DeliveryTerms,
): boolean {
  if (counting.by.source.kind === "person") return false;
  const lastBySource = new Map(standing.map((assertion) => [assertion.by.source.id, assertion]));
  lastBySource.delete(counting.by.source.id);
  if (lastBySource.size === 0) return false;

  const missed = promisesMissedBy(counting.claim.eta, bound);
  return [...lastBySource.values()].some(({ claim, rank }) => {
    const theirs = promisesMissedBy(claim.eta, bound);
    if (rank > counting.rank) return theirs !== missed && !claim.via;
    return theirs > missed && msBetween(claim.assertedAt, counting.by.trueAt) < warningLastsMs;
  });
}

export function promisesMissedBy(eta: StatedTime, { lines, timeZone }: DeliveryTerms): number {
  return lines.filter((line) => !line.deliveredAt && isAfter(eta, line.promisedBy, timeZone))
    .length;
}
