import type { Line } from "../case/shipment.ts";
import { compareText, groupBy, sum, withoutBlanks } from "../lists.ts";
import { isAfter, type StatedTime, statedDay } from "../time.ts";
import type { Delivery, LineFacts } from "./statement.ts";
import {
  currentValue,
  type FactIndex,
  isEntered,
  lastWords,
  rivalValues,
  type Said,
  type Word,
  wordsOn,
} from "./words.ts";

/** The lines that some source still lists, in the order in which a feed last had them. */
export function foldLines(index: FactIndex, zone: string): Line[] {
  const deliveryOf = deliveryFinder(index, zone);
  const byPresence = groupBy([...index.lines], ([, said]) => presenceOf(said));
  const linesThatAre = (presence: Presence) =>
    (byPresence.get(presence) ?? []).flatMap(
      ([id, said]) => lineOf(id, said, deliveryOf(said)?.value) ?? [],
    );

  const [itemised, summaries] = [linesThatAre("listed"), linesThatAre("summary")];
  if (itemised.length === 0) {
    // A person's removal must not leave a shipment that a feed still lists with nothing to watch.
    return summaries.length > 0 ? summaries : linesThatAre("removed");
  }
  const outgrown = summaries.filter((it) =>
    hasOutgrown(it, index.lines.get(it.id) ?? [], itemised),
  );
  const lines = [...itemised, ...outgrown];

  const order = currentValue(index.shipment, "lineOrder");
  if (!order) return lines;
  const places = new Map(order.map((id, place) => [id, place]));
  const placeOf = ({ id }: Line) => places.get(id) ?? order.length;
  return lines.sort((a, b) => placeOf(a) - placeOf(b));
}

type Presence = "listed" | "summary" | "removed" | "gone";

/** A feed withdraws only its own listing. A person's removal holds until a feed lists it anew. */
export function presenceOf(said: Said<LineFacts>[]): Presence {
  const words = wordsOn(said, "listing");
  const removal = words.findLast(({ value }) => value === "removed")?.rank ?? -1;
  const listings = lastWords(words).filter(
    ({ value }) => value === "listed" || value === "summary",
  );
  const standing = listings.filter(({ rank }) => rank > removal);
  if (standing.length === 0) return listings.length > 0 ? "removed" : "gone";
  return standing.some(({ value }) => value === "summary") ? "summary" : "listed";
}

/** A summary row that has since asked for more, or sooner, than the lines do is no longer theirs. */
function hasOutgrown(summary: Line, said: Said<LineFacts>[], lines: Line[]): boolean {
  const since = said.findLast(({ facts }) => facts.listing === "summary")?.rank ?? 0;
  const news = said.filter(({ rank }) => rank > since).map(({ facts }) => facts);
  const isSooner = lines.every(({ promisedBy }) => summary.promisedBy.iso < promisedBy.iso);
  const isMore = summary.units > sum(lines.map(({ units }) => units));
  return news.some(({ units, promisedBy }) => (units && isMore) || (promisedBy && isSooner));
}

type Arrival = Required<Delivery>;

function lineOf(id: string, said: Said<LineFacts>[], arrived: Arrival | undefined): Line | null {
  const units = Math.max(0, ...rivalValues(said, "units"));
  const [promisedBy] = rivalValues(said, "promisedBy").sort((a, b) => compareText(a.iso, b.iso));
  if (!units || !promisedBy) return null;

  const isWhole = arrived !== undefined && arrived.units >= units;
  return withoutBlanks({
    id,
    units,
    promisedBy,
    lineNumber: currentValue(said, "lineNumber"),
    purchaseOrder: currentValue(said, "purchaseOrder"),
    item: currentValue(said, "item"),
    customer: currentValue(said, "customer"),
    value: currentValue(said, "value"),
    stockCover: currentValue(said, "stockCover"),
    latenessCost: currentValue(said, "latenessCost"),
    deliveredAt: isWhole ? arrived.at : undefined,
    partDelivered: isWhole ? undefined : arrived,
  });
}

/** When a feed last listed the shipment again. What people had said of its ending no longer holds. */
export function returnRankIn(index: FactIndex): number {
  return wordsOn(index.shipment, "returned").at(-1)?.rank ?? -1;
}

/** `isOfShipment` marks a word on the whole shipment, which names no quantity. */
type DeliveryWord<Value = Arrival | null> = Word<Value> & { isOfShipment: boolean };

/** Says how much of a line has arrived, and on whose word. */
export function deliveryFinder(index: FactIndex, zone: string) {
  const ofShipment = wordsOn(index.shipment, "deliveredAt");
  const returnRank = returnRankIn(index);

  /** A shipment's delivery brought what was on order by then, and no back order. */
  function asOfThen(word: Word<StatedTime | null>, said: Said<LineFacts>[]): DeliveryWord {
    const then = Math.max(word.rank, index.opening?.rank ?? 0);
    const units = wordsOn(said, "units").findLast(({ rank }) => rank <= then)?.value;
    const value = word.value && units ? { units, at: word.value } : null;
    return { ...word, value, isOfShipment: true };
  }

  function dated({ value, by, rank }: Word<Delivery | null>): DeliveryWord {
    const arrival = value && { units: value.units, at: value.at ?? statedDay(by.trueAt, zone) };
    return { value: arrival, by, rank, isOfShipment: false };
  }

  return (said: Said<LineFacts>[]): Word<Arrival> | undefined => {
    const own = wordsOn(said, "delivered").map(dated);
    const words = [...ofShipment.map((word) => asOfThen(word, said)), ...own]
      .filter((word) => !(isEntered(word) && word.value && word.rank < returnRank))
      .sort((a, b) => a.rank - b.rank);

    // A person's word sets aside all that came before it.
    const current = words.slice(Math.max(0, words.findLastIndex(isEntered)));
    const standing = current.filter(
      (word): word is DeliveryWord<Arrival> => word.value !== null && isLastWord(word, current),
    );
    const units = currentValue(said, "units") ?? 0;
    return standing.reduce<DeliveryWord<Arrival> | undefined>(
      (known, next) => (known && saysMore(known, next, units, zone) ? known : next),
      undefined,
    );
  };
}

function isLastWord(word: DeliveryWord, words: DeliveryWord[]): boolean {
  const isItsKind = ({ by, isOfShipment }: DeliveryWord) =>
    by.source.id === word.by.source.id && isOfShipment === word.isOfShipment;
  return words.findLast(isItsKind) === word;
}

/** A carrier's "delivered" on the day that 400 of 1,000 came is those 400, and not the rest. */
function saysMore(
  known: DeliveryWord<Arrival>,
  next: DeliveryWord<Arrival>,
  units: number,
  zone: string,
): boolean {
  if (known.isOfShipment || !next.isOfShipment) return false;
  return known.value.units >= units || !isAfter(next.value.at, known.value.at, zone);
}
