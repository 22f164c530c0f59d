import { blanks } from "./tokens.ts";
import * as says from "./vocabulary.ts";
import { words } from "./vocabulary.ts";

/** The folded words on each side of a figure, with all tokens blanked out. */
export interface Clause {
  head: string;
  tail: string;
  sentence: string;
  isFirst: boolean;
  isLast: boolean;
  /** The figure before it in the sentence is a rate. */
  followsRate: boolean;
  /** A weight stands in it. */
  multiplies: boolean;
}

export type Role =
  /** An all-in price or a total. */
  | "total"
  /** A price that does not say what it covers. */
  | "price"
  | "freight"
  | "minimum"
  | "charge"
  /** What the rate before it works out at. */
  | "worked_out"
  /** It is not paid, or is already in another figure: a liability limit, an old price, a subtotal. */
  | "aside"
  /** It is paid only in some event, such as storage. */
  | "contingent"
  /** Its words make it unfit as a price: an estimate, a range, a discount. */
  | "unsure"
  /** The rules do not know its words. */
  | "unknown";

/** `other` is a unit that the cargo cannot be counted in, such as a pallet or an hour. */
export type Unit = "shipment" | "kg" | "gross_kg" | "wm" | "package" | "percent" | "other";

const per = (things: string) =>
  new RegExp(`(?:/ ?|(?<![a-z])(?:per|pro|je|por|cada|each) {1,3})${words(things).source}`);

const kilo = "(?:chargeable |frachtpfl[a-z.]* |gross |actual )?(?:kgs?|kilos?|kilogram[a-z]*|k)";
const units: [Unit, RegExp][] = [
  ["kg", per(kilo)],
  ["kg", words("kilo(?:preis|rate), (?:a|el|das|the) (?:kilo|kg), p/kg")],
  ["wm", words("w/m, wm, (?:revenue|freight) ton(?:ne)?, frachttonne, /rt")],
  ["package", per("packages?, pkg, packstue?ck, colli, kollo, bulto")],
  [
    "other",
    per(`pallets?, plt, palette, palet, piece, pcs?, unit, item, carton, ctn, box, crate, stue?ck,
      karton, caja, pieza, unidad, cbm, m3, ton(?:ne|elada)?, t, lbs?, pound, km, mile, ldm, container,
      day, hour, hr, week, tag, stunde, dia, hora, leg, way, truck, lkw, camion, [\\d\u0003]+`),
  ],
];
const perShipment = per(`shipment, shpt, [hm]?awb, b/?l, consignment, entry, job, set, lot, flat,
  sendung, auftrag, pauschal, envio, embarque, expedicion, guia, air, luftfracht, avion, via, el, la,
  todo, your, our`);
const gross = words("gross, actual, brutto[a-z]*, bruto, real, g\\.?w");

/** `looksLikeRate` is for a small figure beside a weight break, which needs no "per kg". */
export function unitOf({ head, tail, multiplies }: Clause, looksLikeRate: boolean): Unit {
  // Words after a comma or a bracket may be about something else.
  const near = tail.split(/[,(]/)[0] ?? "";
  const unit = units.find(([, pattern]) => pattern.test(near) || pattern.test(head))?.[0];
  const isMultiplied = multiplies && (/[x@] ?$/.test(head) || /^ ?x /.test(tail));
  if (unit === "kg" || (!unit && (isMultiplied || looksLikeRate))) {
    return gross.test(tail.split(",")[0] ?? "") || (gross.test(head) && !multiplies)
      ? "gross_kg"
      : "kg";
  }
  if (unit) return unit;
  const hasUnit = /^ ?(?:\/[a-z]|(?:per|pro|je|each|apiece|cada|c\/u|x)(?![a-z]))/.test(tail);
  return hasUnit && !perShipment.test(near) ? "other" : "shipment";
}

const ending = (list: string) => new RegExp(`${words(list).source}[ :.]{0,3}$`);

const replaced = ending(`instead of, rather than, not, (?:down|up) from, replaces?,
  (?:reduced?|lowered|dropped|changed|revised|increased|raised|corrected) [a-z -]{0,30}from,
  (?:an)?statt(?: der)?(?: bisher)?, anstelle(?: von)?, nicht, en (?:lugar|vez) de(?: los)?, no`);
const past = words(`was, were, previous(?:ly)?, earlier, old, original(?:ly)?, bisher[a-z]*, vorher,
  zuvor, war, alter?, ursprunglich, antes, anterior, era`);
const present = words(`now, new, revised, updated, corrected, correct, jetzt, nun, neuer?, ahora,
  nuev[oa], correcto`);
const vague =
  ending(`about, around, some, from, starting(?: at)?, starts? at, up to, between, under,
  over, at least, max(?:imum)?, near(?:ly)?, region of, ab, bis(?: zu)?, zwischen, rund, desde, hasta,
  entre, unos, sobre, a partir de, or, oder, o, (?:up|down|increased?|reduced?|rises?) by, um`);
const onBooking = words(
  "book[a-z]*, confirm[a-z]*, order, buch[a-z]*, bestatig[a-z]*, reserv[a-z]*",
);
const scopeWords = words("door, haus, puerta, airport, dap, ddp, cpt");
const datedLeg = new RegExp(`${says.leg.source}[a-z :]{0,24}${blanks.day}`, "g");

/** Takes out what a price is said to include or to leave out, which does not name it. */
function withoutCover(text: string): string {
  const cover = [says.included, says.excluded, words("with, mit, con")].map(({ source }) => source);
  const at = text.search(new RegExp(cover.join("|")));
  return at < 0 ? text : text.slice(0, at);
}

function isOld({ head, tail, isFirst, isLast, sentence }: Clause): boolean {
  if (replaced.test(head) && !(isFirst && isLast)) return true;
  if (
    !isLast &&
    /^ ?(?:->|→|=>)/.test(sentence.slice(head.length).replace(/^\W[^ -~→]*/, "")) &&
    isFirst
  )
    return true;
  const wasReplaced = past.test(head) && !present.test(head.split(past).at(-1) ?? "");
  const isLowered =
    isFirst && !isLast && /(?:von|de) $/.test(head) && /reduz|senk|baja|reduc/.test(sentence);
  return wasReplaced || isLowered || /^ ?(?:was|war|era) /.test(tail);
}

function isUnsure({ head, tail, sentence }: Clause, near: string): boolean {
  const own = `${head} ${near}`;
  const isRange =
    /^ ?- ?$|^ (?:to|bis|a) $/.test(head) &&
    !/reduc|lower|drop|chang|revis|increas|rais|correct|baja/.test(sentence);
  const isAboutTime = new RegExp(
    `${says.estimate.source}[. ]{0,2}[${blanks.day}${blanks.other}]`,
    "g",
  );
  return (
    isRange ||
    vague.test(head) ||
    /(?:~|(?:^| )-)$/.test(head) ||
    /^ ?(?:ish|or so|\+\/-|\+{1,2} ?(?:$|[,.]))/.test(tail) ||
    says.estimate.test(`${head} ${tail}`.replace(isAboutTime, "")) ||
    says.reduction.test(own) ||
    says.elsewhere.test(head) ||
    says.negation.test(
      withoutCover(head.split(/,| but | aber | pero /).at(-1) ?? "") + withoutCover(near),
    )
  );
}

/** What a figure is, going by the words of its clause. */
export function roleOf(clause: Clause, unit: Unit, hasBreak: boolean): Role {
  const { head, tail, sentence, isFirst } = clause;
  const near = tail.split(/[,;(]| - /)[0] ?? "";
  const own = `${withoutCover(head)} ${withoutCover(near.split(says.added)[0] ?? "")}`;
  const label = own.replace(datedLeg, "").replace(perShipment, "");
  const isTotal = says.allIn.test(`${head} ${near}`) || says.total.test(own);
  const isNamed = says.fee.test(label) || (says.leg.test(label) && !says.allIn.test(head + tail));
  const isConditional = says.condition.test(`${head} ${tail}`);

  const lastWords = head.split(/,/).at(-1) ?? "";
  if (says.notAPrice.test(lastWords) && !says.allIn.test(near)) return "aside";
  if (!isTotal && !isNamed && !says.price.test(label) && says.notAPrice.test(sentence))
    return "aside";
  if (says.contingent.test(own) && !isTotal) return "contingent";
  if (says.insurance.test(own) && !isTotal && says.condition.test(sentence)) return "contingent";
  if (says.tax.test(own) && !isTotal && !isNamed && unit === "percent") return "contingent";
  if (isOld(clause) || says.subtotal.test(head)) return "aside";
  if (isUnsure(clause, near) || unit === "other") return "unsure";
  if (says.tax.test(own) && !says.price.test(label) && !isTotal) return "unsure";
  if (isConditional && (isNamed || !onBooking.test(sentence)) && says.condition.test(own))
    return "unsure";

  if (says.minimum.test(own)) return unit === "shipment" ? "minimum" : "unsure";
  const isBare = !/[a-z]{2}/.test(label.replace(/kgs?|total|amount|makes|ergibt|i\.e/g, ""));
  if (clause.followsRate && unit === "shipment" && isBare && !says.added.test(head) && !isTotal) {
    return "worked_out";
  }

  const isInside = says.included.test(head) && !says.excluded.test(head) && !isTotal;
  if (isInside && !isFirst && !/[a-z]/.test(withoutCover(head))) return "aside";
  if (
    isNamed &&
    !says.excluded.test(tail) &&
    /^[ (]*(?:is |already )?(?:includ|enthalten|incluid)[a-z]*(?:\W*$| in| en)/.test(tail)
  ) {
    return "aside";
  }
  if (isInside && !says.price.test(label) && !says.freight.test(label)) return "unknown";
  if (isInside && /(?:includes|enthalt|beinhaltet|incluye) /.test(head)) return "unknown";

  if (unit === "percent") return says.surcharge.test(label) ? "charge" : "unknown";
  const isFreight = says.freight.test(label);
  if (isNamed && isTotal)
    return says.allIn.test(head) && !says.surcharge.test(label) ? "total" : "unknown";
  if (isNamed)
    return isFreight && says.surcharge.test(label) && !/surcharge/.test(label)
      ? "freight"
      : "charge";
  if (says.added.test(head) && !hasBreak && !isFreight && !isTotal) return "unknown";

  const isPriced = isTotal || says.price.test(label) || scopeWords.test(label) || isBare;
  if (unit !== "shipment") {
    const isOnlyUnit = !/[a-z]{2}/.test(withoutCover(head));
    return isFreight || isPriced || hasBreak || isOnlyUnit ? "freight" : "unknown";
  }
  if (hasBreak) return "unsure";
  if (isTotal) return "total";
  if (isFreight) return "freight";
  return isPriced ? "price" : "unknown";
}
