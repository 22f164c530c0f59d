import { type OpenException, stopsTheGoods } from "../case/shipment.ts";
import { compareText } from "../lists.ts";
import type { StatedTime } from "../time.ts";
import { type Bound, type FoldedEta, promisesMissedBy } from "./fold-eta.ts";
import { type FactIndex, type Word, wordsOn } from "./words.ts";

type Subject = Pick<OpenException, "kind" | "bookingId">;

/** The exceptions that nobody has cleared, and that no ETA has answered. */
export function foldExceptions(index: FactIndex, eta: FoldedEta, bound: Bound): OpenException[] {
  const clearings = wordsOn(index.shipment, "cleared");
  const words = [...wordsOn(index.shipment, "exception"), ...unknownEtaAsDelay(eta)];
  const uncleared = words.filter((word) => !clearings.some((it) => clears(it, word)));

  // A second report takes the place of the first. A carrier's stands beside a person's.
  const keyOf = (word: Word<OpenException>) =>
    [word.value.kind, word.value.bookingId, isByCarrier(word)].join();
  const latest = new Map(uncleared.map((word) => [keyOf(word), word]));

  const inOrder = [...latest].sort(([a], [b]) => compareText(a, b));
  return inOrder.flatMap(([, word]) => {
    const { kind, bookingId } = word.value;
    // Where there is an ETA, it alone says whether a delay matters.
    if (kind === "delay" && !bookingId && eta.counting && !eta.counting.by.isReplay) return [];
    const answers = eta.counting ? eta.words.filter((it) => mayAnswer(it, word)) : [];
    const etas = answers.map(({ claim }) => claim.eta);
    return afterEtas(word.value, etas, bound);
  });
}

/** An ETA that we held before we heard of the trouble is no answer to it, whatever its date. */
function mayAnswer(eta: Word<unknown>, trouble: Word<OpenException>): boolean {
  // A carrier's exceptions have already been set against its own ETAs.
  if (isByCarrier(eta) && isByCarrier(trouble)) return false;
  if (eta.by.isReplay) return false;
  return eta.rank > trouble.rank && eta.by.revision > trouble.by.revision;
}

/** A date that has become "TBC" keeps no promise. */
function unknownEtaAsDelay({ withdrawal }: FoldedEta): Word<OpenException>[] {
  if (!withdrawal) return [];
  const { by, rank } = withdrawal;
  const delay = { kind: "delay", unitsAffected: null, awaitsEta: true, bookingId: null } as const;
  return [{ value: { ...delay, reportedAt: by.trueAt }, by, rank }];
}

/** A person clears what we knew of by then. A carrier's release clears what people reported before. */
function clears(clearing: Word<Subject>, word: Word<OpenException>): boolean {
  const isIt =
    clearing.value.kind === word.value.kind && clearing.value.bookingId === word.value.bookingId;
  if (!isIt || clearing.by === word.by) return false;
  if (isByCarrier(clearing)) return !isByCarrier(word) && clearing.by.trueAt > word.by.trueAt;
  return clearing.by.revision >= word.by.revision;
}

function isByCarrier({ by }: Word<unknown>): boolean {
  return by.source.kind === "carrier";
}

/** What is left of an exception once these ETAs have followed it: itself, or nothing. */
export function afterEtas(
  exception: OpenException,
  etas: StatedTime[],
  bound: Bound,
): OpenException[] {
  const { kind, bookingId, isReturn } = exception;
  if (etas.length === 0 || bookingId || isReturn || stopsTheGoods(kind)) return [exception];
  const isAnswered = etas.some((eta) => promisesMissedBy(eta, bound) === 0);
  return isAnswered ? [] : [{ ...exception, awaitsEta: false }];
}
