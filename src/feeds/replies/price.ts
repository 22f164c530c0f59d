import type { Charge, Offer, Quotation, Tariff } from "../../domain/freight/offer.ts";
import { parseMoney } from "../../domain/money.ts";
import { isLargeUnit } from "./amounts.ts";
import { caveatsIn, oneUnitMinimum } from "./caveats.ts";
import { type Figure, isPayable } from "./figures.ts";
import { declining } from "./kinds.ts";
import { cited, quotationOf, type Sentence } from "./sentences.ts";
import * as says from "./vocabulary.ts";

export type Price = Pick<
  Offer,
  "total" | "tariff" | "charges" | "coversKg" | "doubts" | "quoted"
> & {
  notes: string[];
};

type Sure = Figure & { value: string; currency: string };

/** A rate or a charge, with the minimum and the worked-out amount that belong to it. */
type Item = Sure & { minimum?: Sure; workedOut?: Sure };

/** Below these, an amount with no unit is more likely a rate per kg than a price. */
const leastFlat = { price: 20, charge: 3 };

function doubtAbout({ role, value, currency, per, clause, quotation }: Figure): string | null {
  const where = cited(quotation);
  if (role === "unknown") return `It is not clear what this amount is for: ${where}`;
  if (role === "unsure") return `This is not a firm price for this cargo: ${where}`;
  if (value === null) return `This number can be read in more than one way: ${where}`;
  if (currency === null) return `It is not clear which currency this is in: ${where}`;
  const least = role === "charge" ? leastFlat.charge : leastFlat.price;
  const isTooSmall = per === "shipment" && role !== "worked_out" && Number(value) < least;
  const isFree = role === "charge" && Number(value) === 0;
  // In a currency of small units, a rate per kg is as large as a price.
  const mayBeRate =
    per === "shipment" &&
    (role === "price" || role === "freight") &&
    /rate|tarifa/.test(clause.head) &&
    Number(value) < (isLargeUnit(currency) ? 100 : 5000);
  if ((isTooSmall && !isFree) || mayBeRate)
    return `It is not clear whether this is per kg: ${where}`;
  const isTooFine = per === "shipment" && parseMoney(value, currency) === null;
  return isTooFine ? `This is not an amount in ${currency}: ${where}` : null;
}

const isRate = ({ role, per }: Figure) => role === "freight" && per !== "shipment";
const isSame = (a: Sure, b: Sure) =>
  Number(a.value) === Number(b.value) && a.currency === b.currency && a.per === b.per;

/** The item that a minimum is of. Null where it could be of either the freight or a charge. */
function ownerOf(minimum: Sure, items: Item[]): Item | null {
  const beside = items.filter(({ sentence }) => sentence === minimum.sentence);
  const rate = items.find(isRate) ?? null;
  const named = items.find((item) => item.role === "charge" && item.name === minimum.name);
  if (named) return named;
  if (says.fee.test(minimum.clause.head) || says.leg.test(minimum.clause.head)) return null;

  const previous = beside.findLast((item) => item.position < minimum.position);
  if (!previous) return beside.find((item) => item.per !== "shipment") ?? rate;
  if (previous.role !== "charge" || previous.per === "shipment") return rate;
  const isSetApart = /^ ?(?:[,;]|with|mit|con)/.test(minimum.clause.head) && beside.some(isRate);
  if (!isSetApart || rate?.minimum) return previous;
  return Number(minimum.value) >= 10 * Number(rate?.value) ? rate : null;
}

function itemsOf(figures: Sure[], doubts: string[]): Item[] {
  const items: Item[] = [];
  for (const figure of figures) {
    const last = items.at(-1);
    if (figure.role === "worked_out" && last?.currency === figure.currency && !last.workedOut) {
      last.workedOut = figure;
    } else if (figure.role === "worked_out") {
      doubts.push(`It is not clear what this amount is for: ${cited(figure.quotation)}`);
    } else if (figure.role !== "minimum") items.push({ ...figure });
  }

  // A covering note often repeats what its attachment says.
  const distinct = items.filter(
    (item, at) =>
      !items.slice(0, at).some((earlier) => {
        const isRepeat =
          item.role === "charge"
            ? earlier.sentence.source !== item.sentence.source
            : earlier.range?.from === item.range?.from;
        return earlier.role === item.role && isSame(earlier, item) && isRepeat;
      }),
  );
  for (const minimum of figures.filter(({ role }) => role === "minimum")) {
    const owner = ownerOf(minimum, distinct);
    const fits = owner?.currency === minimum.currency && isSame(owner.minimum ?? minimum, minimum);
    if (owner && fits) owner.minimum = minimum;
    else doubts.push(`It is not clear what this is the minimum of: ${cited(minimum.quotation)}`);
  }
  return distinct;
}

/** With a minimum of one W/M, whatever goes by W/M costs at least its rate. */
function withUnitMinimums(items: Item[], sentences: Sentence[]): Item[] {
  const stated = sentences.find(({ folded }) => oneUnitMinimum.test(folded));
  return items.map((item) =>
    stated && item.per === "wm" && !item.minimum
      ? { ...item, minimum: { ...item, quotation: quotationOf(stated) } }
      : item,
  );
}

const extrasOf = ({ minimum, workedOut }: Item) => ({
  ...(minimum && { minimum: minimum.value }),
  ...(workedOut && { statedAmount: workedOut.value }),
});

/** Null where the rates are not the breaks of one tariff. */
function tariffOf(rates: Item[]): Tariff | null {
  const [first] = rates;
  if (!first || (first.per !== "kg" && first.per !== "wm")) return null;
  if (rates.some(({ currency, per }) => currency !== first.currency || per !== first.per))
    return null;
  if (first.per === "wm" && rates.some(({ range }) => range)) return null;

  const ends = rates.flatMap(({ range }) => range?.upTo ?? []);
  const starts = rates.map(({ range }) => {
    const below = ends.filter((end) => end < (range?.upTo ?? 0));
    return range?.from ?? (below.length > 0 ? Math.max(...below) + 0.5 : 0);
  });
  if (new Set(starts).size < rates.length) return null;

  const breaks = rates.map(({ range, value }, at) => {
    const upTo = range?.upTo;
    const isLast = upTo !== undefined && !starts.some((from) => from >= upTo && from <= upTo + 1);
    return { from: starts[at] ?? 0, ...(isLast && { upTo }), rate: value };
  });
  return {
    currency: first.currency,
    per: first.per,
    breaks: breaks.sort((a, b) => a.from - b.from),
    ...Object.assign({}, ...rates.map(extrasOf)),
  };
}

function chargeOf(item: Item): Charge[] {
  const { role, name, currency, per, value } = item;
  if (per === "other") return [];
  const what =
    role === "charge" ? { name: name || "Charge" } : { name: "Freight", isFreight: true };
  return [{ ...what, currency, per, rate: value, ...extrasOf(item) }];
}

function quotationsOf(item: Item, field: string): Quotation[] {
  const beside = [
    ["minimum", item.minimum],
    [field, item.workedOut],
  ] as const;
  return [
    { field, text: item.quotation },
    ...beside.flatMap(([field, figure]) => (figure ? { field, text: figure.quotation } : [])),
  ];
}

function notesOn(figures: Figure[]): string[] {
  const dollar = figures.find(({ isPlainDollar, currency }) => isPlainDollar && currency);
  return [
    ...(dollar ? [`“$” was read as ${dollar.currency}.`] : []),
    ...figures
      .filter(({ role }) => role === "contingent")
      .map(({ quotation }) => `This is not counted in the cost: ${cited(quotation)}`),
  ];
}

/** A line of a bill needs no known name, since the total under it bears it out or does not. */
function withListedCharges(figures: Figure[]): Figure[] {
  const totalAt = figures.findLastIndex(({ role }) => role === "total");
  const hasFreight = figures.some(({ role }) => role === "freight");
  return figures.map((figure, at) => {
    const isListed = hasFreight && at < totalAt && figure.per !== "percent" && figure.name !== "";
    return isListed && figure.role === "unknown" ? { ...figure, role: "charge" } : figure;
  });
}

/** An offer's items, by what they are. */
function sorted(items: Item[]) {
  return {
    stated: items.filter(({ role }) => role === "total" || role === "price"),
    rates: items.filter(isRate),
    flat: items.filter((item) => item.role === "freight" && !isRate(item)),
    fees: items.filter(({ role }) => role === "charge"),
  };
}

/** Why items that are each clear do not make one price. */
function conflictsIn(
  { stated, rates, flat, fees }: ReturnType<typeof sorted>,
  sentences: Sentence[],
) {
  const freights = flat.length + Math.min(rates.length, 1);
  const names = fees.map(({ name, per }) => `${name} ${per}`.toLowerCase());
  const isOnTop = (fee: Item) =>
    fees.some((each) => each.isAdded && each.sentence === fee.sentence);
  const isRateAllIn = rates.some(({ clause }) => says.allIn.test(clause.head + clause.tail));
  const mayBeIncluded =
    (stated.length > 0 && freights === 0 && fees.some(isOnTop) && !fees.every(isOnTop)) ||
    (isRateAllIn && fees.some((fee) => fee.per !== "shipment" && !isOnTop(fee)));
  const isPartialRevision =
    stated.length === 0 &&
    sentences.some(({ rest }) => says.revision.test(rest)) &&
    !sentences.some(({ rest }) => says.allIn.test(rest));

  return [
    (freights > 1 || stated.some((each) => !isSame(each, stated[0] ?? each))) &&
      "More than one price is stated, and it is not clear which applies.",
    new Set(names).size < names.length && "A charge is stated twice.",
    stated.length + freights === 0 &&
      fees.length > 0 &&
      "Charges are stated, but not the price of the freight.",
    mayBeIncluded && "It is not clear which of the charges the price includes.",
    isPartialRevision && "This changes an earlier quote, and may not repeat all of its charges.",
  ].filter((conflict) => conflict !== false);
}

/** A refusal before a price leads up to another offer. One after it may take it back. */
function retractionsAfter(last: Figure | undefined, sentences: Sentence[]): string[] {
  if (!last) return [];
  return sentences
    .slice(sentences.indexOf(last.sentence))
    .filter((each) => {
      const text = each.rest.slice(each === last.sentence ? last.position : 0);
      return !each.isInSignature && takingBack.test(text.replace(otherGoods, ""));
    })
    .map((each) => `The offer may not stand: ${cited(quotationOf(each))}`);
}

/** "We cannot accept batteries" refuses something else. */
const otherGoods = /(?:accept|handle|carry|cover|provide|offer) (?!it|th|any|your|after)[a-z]/g;
const takingBack = says.anyOf(
  declining,
  says.words("no longer (?:valid|stands|holds), hinfallig, sin efecto"),
);

/** Puts one offer's figures together. Whatever does not fit is a doubt. */
export function priceFrom(allFigures: Figure[], sentences: Sentence[]): Price {
  const figures = withListedCharges(allFigures).filter(isPayable);
  const doubts = [
    ...figures.flatMap((figure) => doubtAbout(figure) ?? []),
    ...sentences.flatMap((each) =>
      caveatsIn(
        each,
        allFigures.filter(({ sentence }) => sentence === each),
      ),
    ),
  ];
  const sure = figures.filter((figure): figure is Sure => doubtAbout(figure) === null);
  const items = sorted(withUnitMinimums(itemsOf(sure, doubts), sentences));
  const { stated, rates, flat, fees } = items;
  const tariff = tariffOf(rates);
  if (rates.length > 0 && !tariff) doubts.push("It is not clear which of the rates applies.");
  doubts.push(...conflictsIn(items, sentences), ...retractionsAfter(figures.at(-1), sentences));

  const [main, ...others] = stated.length > 0 ? stated : flat;
  const isItemised = rates.length > 0 || (stated.length > 0 && flat.length > 0);
  const addsFees = fees.some(({ isAdded }) => isAdded || stated.length === 0);
  // In "USD 1,500 plus fuel USD 200" the first figure is the freight, whatever it is called.
  const isBase = main !== undefined && !isItemised && addsFees;
  const total = main && !isBase && others.every((other) => isSame(main, other)) ? main : null;
  const charged = [...(isBase ? [main] : flat.filter((item) => item !== total)), ...fees];
  const coversKg = main && rates.length === 0 ? main.forKg : null;

  return {
    total: total && parseMoney(total.value, total.currency),
    tariff,
    charges: charged.flatMap(chargeOf),
    ...(coversKg && { coversKg }),
    doubts: [...new Set(doubts)],
    notes: notesOn(allFigures),
    quoted: [
      ...(total ? quotationsOf(total, "cost") : []),
      ...(tariff ? rates.flatMap((rate) => quotationsOf(rate, "rate")) : []),
      ...charged.flatMap((item) => quotationsOf(item, "charge")),
    ],
  };
}
