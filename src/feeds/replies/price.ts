import type { Charge, Offer, Quotation, Tariff } from "../../domain/freight/offer.ts";
import { parseMoney } from "../../domain/money.ts";
import type { Figure } from "./figures.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import { blanks } from "./tokens.ts";
import * as says from "./vocabulary.ts";
import { everyMatch, words } from "./vocabulary.ts";

export type Price = Pick<Offer, "total" | "tariff" | "charges" | "doubts" | "quoted"> & {
  notes: string[];
};

type Sure = Figure & { value: string; currency: string };

/** A rate or a charge, with the minimum and the worked-out amount that belong to it. */
type Item = Sure & { minimum?: Sure; workedOut?: Sure };

/** Below these, an amount with no unit is more likely a rate per kg than a price. */
const leastFlat = { price: 20, charge: 3 };

export const cited = (text: string) =>
  `“${text.replace(/\s+/g, " ").slice(0, 120)}${text.length > 120 ? "…" : ""}”`;

function doubtAbout({ role, value, currency, per, quotation }: Figure): string | null {
  const where = cited(quotation);
  if (role === "unknown") return `It is not clear what this amount is for: ${where}`;
  if (role === "unsure") return `This is not a firm price for this cargo: ${where}`;
  if (value === null) return `This number can be read in more than one way: ${where}`;
  if (currency === null) return `It is not clear which currency this is in: ${where}`;
  const least = role === "charge" ? leastFlat.charge : leastFlat.price;
  const isTooSmall = per === "shipment" && role !== "worked_out" && Number(value) < least;
  const isFree = role === "charge" && Number(value) === 0;
  if (isTooSmall && !isFree) return `It is not clear whether this is per kg: ${where}`;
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
    } else if (figure.role === "worked_out")
      doubts.push(doubtAbout({ ...figure, role: "unknown" }) ?? "");
    else if (figure.role !== "minimum") items.push({ ...figure });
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

/** Costs that a freight quote leaves out as a matter of course, or that its scope accounts for. */
const usuallyLeftOut = new RegExp(
  [
    says.tax.source,
    says.insurance.source,
    says.contingent.source,
    words(`(?:import |export )?(?:customs|clearance|brokerage)(?: [a-z]+){0,2}, [a-z]*verzollung,
      zoll[a-z]*, despacho(?: de)?(?: aduan[a-z]+)?, aduanas?`).source,
  ].join("|"),
  "g",
);
const denial = words(
  "no, any, free of, waived, keine?, ohne weitere, sin (?:recargos|gastos|costes)",
);
const farEnd = words("(?:destination|origin|local) charges, gastos (?:en|de) (?:destino|origen)");

/** Whether a sentence names a cost that comes on top, and gives no figure for it. */
function leavesCostOpen(sentence: Sentence, figures: Figure[]): boolean {
  let text = sentence.rest;
  for (const { role, position, clause } of figures) {
    // The words that name a charge are accounted for by its figure.
    const isMain = ["total", "price", "freight"].includes(role);
    const from = isMain ? position : position - clause.head.length;
    const ownTail = isMain ? "" : (clause.tail.split(/[,;+(]| plus | zzgl| mas /)[0] ?? "");
    const to = sentence.tokens.find(({ start }) => start === position)?.end ?? position;
    text =
      text.slice(0, from) +
      blanks.money.repeat(to + ownTail.length - from) +
      text.slice(to + ownTail.length);
  }
  text = text.replace(usuallyLeftOut, blanks.other);

  return text.split(/[,;()]| but | aber | pero /).some((part, at, parts) => {
    const isAdded = says.added.test(part) || says.unpriced.test(part);
    if (denial.test(part) && !says.excluded.test(part.replace(/sin|ohne/, ""))) return false;
    const followsPrice = parts
      .slice(0, at + 1)
      .join()
      .includes(blanks.money);
    const addsWords = everyMatch(/(?:plus|zzgl\.?|zuzue?glich|\+) ?([a-z][^MN]*)$/, part);
    const mark = part.search(new RegExp(`${says.included.source}|${says.excluded.source}`));
    const isCovered =
      mark >= 0 &&
      !says.excluded.test(part) &&
      addsWords.every(({ index }) => index > mark && /\+/.test(part));
    if (isCovered) return false;
    if (followsPrice && addsWords.length > 0) return true;
    const isNamed = says.fee.test(part) || /charges|costs|kosten|cargos/.test(part);
    if (isAdded)
      return isNamed || (says.leg.test(part) && !part.includes(blanks.day) && !/N/.test(part));
    const isLeftOut =
      says.excluded.test(part) ||
      (/subject to|sujet[oa] a|vorbehalt/.test(part) && !/change|cambio/.test(part));
    return (
      isLeftOut &&
      says.fee.test(part.replace(farEnd, "").replace(/dangerous goods|dgr?|gefahrgut/, ""))
    );
  });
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

/** Puts one offer's figures together. Whatever does not fit is a doubt. */
export function priceFrom(allFigures: Figure[], sentences: Sentence[]): Price {
  const figures = withListedCharges(allFigures).filter(
    ({ role }) => role !== "aside" && role !== "contingent",
  );
  const doubts = figures.flatMap((figure) => doubtAbout(figure) ?? []);
  for (const sentence of sentences) {
    const own = allFigures.filter((figure) => figure.sentence === sentence);
    if (!leavesCostOpen(sentence, own)) continue;
    doubts.push(`A cost is named but not priced: ${cited(quotationOf(sentence))}`);
  }

  const items = itemsOf(
    figures.filter((figure): figure is Sure => doubtAbout(figure) === null),
    doubts,
  );
  const rates = items.filter(isRate);
  const tariff = tariffOf(rates);
  if (rates.length > 0 && !tariff) doubts.push("It is not clear which of the rates applies.");

  const fees = items.filter(({ role }) => role === "charge");
  const flat = items.filter((item) => item.role === "freight" && !isRate(item));
  const stated = items.filter(({ role }) => role === "total" || role === "price");
  const [main, ...others] = stated.length > 0 ? stated : flat;
  const hasRivals = others.some((other) => main && !isSame(main, other));
  if (hasRivals || flat.length + Math.min(rates.length, 1) > 1) {
    doubts.push("More than one price is stated, and it is not clear which applies.");
  }
  const names = fees.map(({ name, per }) => `${name} ${per}`.toLowerCase());
  if (new Set(names).size < names.length) doubts.push("A charge is stated twice.");
  if (!main && rates.length === 0 && fees.length > 0) {
    doubts.push("Charges are stated, but not the price of the freight.");
  }

  // In "USD 1,500 plus fuel USD 200" the first figure is the freight, whatever it is called.
  const isItemised = rates.length > 0 || (stated.length > 0 && flat.length > 0);
  const addsFees = fees.length > 0 && (stated.length === 0 || fees.some(({ isAdded }) => isAdded));
  const isBase = main !== undefined && !isItemised && addsFees;
  const isOnTop = (fee: Item) =>
    fees.some((each) => each.isAdded && each.sentence === fee.sentence);
  if (isBase && stated.length > 0 && !fees.every(isOnTop)) {
    doubts.push("It is not clear which of the charges the price includes.");
  }
  const totalItem = isBase || hasRivals ? undefined : main;
  const charged = [...(isBase ? [main] : flat.filter((item) => item !== main)), ...fees];

  const isRevised = sentences.some(({ rest }) => says.revision.test(rest));
  const isWhole = stated.length > 0 || sentences.some(({ rest }) => says.allIn.test(rest));
  if (isRevised && items.length > 0 && !isWhole) {
    doubts.push("This changes an earlier quote, and may not repeat all of its charges.");
  }

  return {
    total: totalItem ? parseMoney(totalItem.value, totalItem.currency) : null,
    tariff,
    charges: charged.flatMap(chargeOf),
    doubts: [...new Set(doubts)],
    notes: notesOn(allFigures),
    quoted: [
      ...(totalItem ? quotationsOf(totalItem, "cost") : []),
      ...(tariff ? rates.flatMap((rate) => quotationsOf(rate, "rate")) : []),
      ...charged.flatMap((item) => quotationsOf(item, "charge")),
    ],
  };
}
