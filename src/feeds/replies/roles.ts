import * as says from "./vocabulary.ts";
import { anyOf, ending, words } from "./vocabulary.ts";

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
  hasWeight: boolean;
  /** A weight break stands in it. */
  hasBreak: boolean;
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
  ["kg", words("kilo(?:preis|rate), (?:a|el|das|the|le|al) (?:kilo|kg), p/kg")],
  ["wm", words("w/m, wm, (?:revenue|freight) ton(?:ne)?, frachttonne, /rt")],
  ["package", per("packages?, pkg, packstue?ck, colli, kollo, bulto")],
  [
    "other",
    per(`pallets?, plt, palette, palet, piece, pcs?, unit, item, carton, ctn, box, crate, stue?ck,
      karton, caja, pieza, unidad, cbm, m3, ton(?:ne|elada)?, t, lbs?, pound, km, mile, ldm, container,
      day, hour, hr, week, tag, stunde, dia, hora, leg, way, truck, lkw, camion, [\\dN]+`),
  ],
];
const perShipment = per(`shipment, shpt, [hm]?awb, b/?l, consignment, entry, job, set, lot, flat,
  sendung, auftrag, pauschal, envio, embarque, expedicion, guia, air, luftfracht, avion, via, el, la,
  todo, your, our`);
const eachOf = words("each(?! option), both ends, a side, je seite, cada");
const gross = words("gross, actual, brutto[a-z]*, bruto, real, g\\.?w");

/** `looksLikeRate` is for a small figure beside a weight break, which needs no "per kg". */
export function unitOf({ head, tail, hasWeight }: Clause, looksLikeRate: boolean): Unit {
  // Words after a comma or a bracket may be about something else.
  const near = tail.split(/[,(]/)[0] ?? "";
  const ownHead = head.replace(/^ ?\//, "");
  const unit = units.find(([, pattern]) => pattern.test(near) || pattern.test(ownHead))?.[0];
  const isMultiplied = hasWeight && (/[x@] ?$/.test(head) || /^ ?x /.test(tail));
  if (unit === "kg" || (!unit && (isMultiplied || looksLikeRate))) {
    return gross.test(tail.split(",")[0] ?? "") || (gross.test(head) && !hasWeight)
      ? "gross_kg"
      : "kg";
  }
  if (unit) return unit;
  const isSeveral = /[N\d] ?x $/.test(head) || /^ an? [a-z]/.test(tail) || eachOf.test(head + near);
  if (isSeveral) return "other";
  const hasUnit = /^ ?(?:\/[a-z]|(?:per|pro|je|each|apiece|cada|c\/u|x)(?![a-z]))/.test(tail);
  return hasUnit && !perShipment.test(near) ? "other" : "shipment";
}

const replaced = ending(`instead of, rather than, not, (?:down|up) from,
    (?:replac|supersed)es?(?: our| the| my)?(?: [a-z]+){0,2}(?: of)?,
    (?:an)?statt(?: der)?(?: bisher)?, anstelle(?: von)?, nicht, en (?:lugar|vez) de(?: los)?, no`);
const past = ending(`was, were, previous(?:ly)?, earlier, originally, bisher, vorher, zuvor, war,
  ursprunglich, antes, era, (?:precio|tarifa) anterior(?: de)?, (?:alter|bisheriger) preis,
  (?:old|previous|earlier|original)(?: all[- ]in)? (?:price|rate|quote|offer|total)(?: of)?`);
const changed = words(`reduced?, lower(?:ed)?, drop(?:ped)?, changed, revised?, increased, raised,
  corrected, improved?, (?:gone|come|went) (?:up|down), reduzier[a-z]+, (?:ge)?senk[a-z]+,
  erhoh[a-z]+, (?:re)?baja[a-z]*, reduci[a-z]+, sube`);
const vague =
  ending(`about, around, some, from, starting(?: at)?, starts? at, up to, between, under, over,
    at least, max(?:imum)?, near(?:ly)?, region of, ab, bis(?: zu)?, zwischen, rund, desde, hasta,
    entre, unos, sobre, a partir de, um die, an die, cerca de, casi, close to, almost,
    est(?:imated?)?(?: at| of)?, expect, by, um, drop(?:s|ped)?, increase[sd], raised, lowered,
    falls, rises, sube, baja, steigt, (?:gone|went|come|came) (?:up|down), bajamos, rebajar,
    bajar`);
const onBooking = words(
  "book[a-z]*, confirm[a-z]*, order, buch[a-z]*, bestatig[a-z]*, reserv[a-z]*",
);
const service =
  words(`door, haus, puerta, airport, dap, ddp, cpt, direct, economy, express, standard,
  priority, deferred, consol, option, opcion, variante`);
const leadIn = ending("for, at, (?:would|will|'d|'ll) be, (?:it|that)(?: is|'s), fur, por");
const cover = anyOf(says.included, says.excluded, words("with, mit, con"));
const withBeforeMinimum = /(?:with|mit|con)(?= (?:an? |einem |un )?min)/;
const datedLeg = new RegExp(`${says.leg.source}[a-z :]{0,24}D`, "g");
const estimatedTime = new RegExp(`${says.estimate.source}[. ]{0,2}[DN]`, "g");
const anyLabel = anyOf(says.fee, says.leg, says.freight, says.price, says.total, says.allIn);

/** Takes out what a price is said to include or to leave out, which does not name it. */
const withoutCover = (text: string) => text.split(cover)[0] ?? "";
const lastPart = (head: string) => head.split(/,| but | aber | pero /).at(-1) ?? "";
const firstPart = (tail: string) => tail.split(/[,;(]| - /)[0] ?? "";

/** What the words of a clause call its figure. */
function labelsOf({ head, tail }: Clause) {
  const near = firstPart(tail);
  // A bracket in "all-in (pickup, fuel): USD 1,950" lists what is covered.
  const lead = says.allIn.test(head) ? head.replace(/\([^()]*\)/g, "") : head;
  const own = [lead.replace(withBeforeMinimum, ""), near.split(says.added)[0] ?? ""]
    .map(withoutCover)
    .join(" ");
  const label = own.replace(datedLeg, "").replace(perShipment, "");
  // A flat handling fee is no flat price.
  const isNamedFee =
    says.fee.test(label.replace(/fees?/g, "")) || (says.leg.test(label) && !says.price.test(label));
  const withoutFlat = (text: string) =>
    isNamedFee ? text.replace(/flat|pauschal(?!e)/g, "") : text;
  return {
    label,
    isTotal: says.allIn.test(withoutFlat(`${head} ${near}`)) || says.total.test(label),
    isFee:
      says.fee.test(label) || (says.leg.test(label) && !says.allIn.test(withoutFlat(head + tail))),
    isFreight: says.freight.test(label),
    isPrice: says.price.test(label),
  };
}
type Labels = ReturnType<typeof labelsOf>;

/** Whether the figure gives way to another, as 2,100 does in "was 2,100, now 1,950". */
function isOld({ head, tail, sentence, isFirst, isLast }: Clause, { isFee }: Labels): boolean {
  if (isFirst && isLast)
    return (past.test(head) || (/replaces|supersedes/.test(head) && replaced.test(head))) && !isFee;
  const isChangedFrom = /(?:from|von|de) $/.test(head) && changed.test(sentence) && !isLast;
  const isBeforeArrow = isFirst && /^[^M]*M+ ?(?:[-=]>|→)/.test(sentence);
  return (
    replaced.test(head) || past.test(head) || isChangedFrom || isBeforeArrow || /^ was /.test(tail)
  );
}

const isChangedTo = ({ head, sentence }: Clause) =>
  (/(?:^| )(?:to|auf|a) $/.test(head) && changed.test(sentence)) || /(?:[-=]>|→) ?$/.test(head);

/** Opens a bracket that gives the same amount in another currency. */
const restated = /^ ?\((?:approx|aprox|ca|about|equivalent to|entspricht|equivale a|~)[. ]*$/;

function isAside(clause: Clause, labels: Labels): boolean {
  const { head, tail, sentence, isFirst } = clause;
  const isSaidIncluded =
    /^[ (]*(?:is |already )?(?:included|enthalten|incluid[oa])(?:\W*$| in| en)/;
  return (
    (says.notAPrice.test(lastPart(head)) && !says.allIn.test(firstPart(tail))) ||
    (says.notAPrice.test(sentence) && !anyLabel.test(sentence)) ||
    says.subtotal.test(head) ||
    (!isFirst && restated.test(head) && tail.startsWith(")")) ||
    (/(?:match|beat|meet) $/.test(head) && says.negation.test(head)) ||
    isOld(clause, labels) ||
    (!isFirst && head.replace(/^\W+/, "").search(says.included) === 0 && !labels.isTotal) ||
    (labels.isFee && isSaidIncluded.test(tail))
  );
}

function isContingent(
  { sentence }: Clause,
  { label, isTotal, isFee }: Labels,
  unit: Unit,
): boolean {
  if (isTotal) return false;
  const isIffy = says.condition.test(sentence);
  if (says.contingent.test(label)) return isIffy || unit === "other" || /cancel|storn/.test(label);
  if (says.insurance.test(label)) return isIffy || unit === "percent";
  return says.tax.test(label) && !isFee && unit === "percent";
}

const atEachEnd = /(?:origin|export|origen).*(?:destin|import)/;
const paidByOthers = words(
  "paid by, prepaid, (?:by|to) the (?:shipper|supplier), zahlt, zu lasten, a cargo del?",
);
const outOfHours = words(
  `weekends?, after[- ]hours, overtime, holidays?, wochenend[a-z]*, fin de semana`,
);
const shareOf =
  /^[a-z ]{0,24} (?:on|of|auf|sobre) (?!(?:the |die |el )?(?:air ?)?(?:freight|fracht|flete)(?: rate| charges?)?\W*$)/;

/** Whether a fee is for two ends, for certain days or another payer, or a share of more than the freight. */
function isQualified({ head, tail }: Clause, unit: Unit): boolean {
  const isForOneDay = /D [a-z]/.test(lastPart(head)) && says.leg.test(head);
  const isOfMore = unit === "percent" && shareOf.test(firstPart(tail));
  return (
    isForOneDay ||
    isOfMore ||
    paidByOthers.test(tail) ||
    atEachEnd.test(head + tail) ||
    outOfHours.test(head + tail)
  );
}

function isUnsure(clause: Clause, { label, isFee, isPrice, isTotal }: Labels, unit: Unit): boolean {
  const { head, tail, sentence } = clause;
  const near = firstPart(tail);
  const isChange = isChangedTo(clause);
  const isRangeEnd = /^ ?- ?$|^ (?:to|bis|a) $/.test(head) && !isChange;
  const isRough =
    /(?:~|(?:^| )-)$/.test(head) || /^ ?(?:ish|or so|\+\/-|\+{1,2} ?(?:$|[,.]))/.test(tail);
  const isOnCondition = says.condition.test(label) && (isFee || !onBooking.test(sentence));
  return (
    isRangeEnd ||
    isRough ||
    isOnCondition ||
    (isFee && isQualified(clause, unit)) ||
    says.withdrawn.test(`${lastPart(head)} ${near}`) ||
    vague.test(head) ||
    past.test(head) ||
    says.estimate.test(`${head} ${tail}`.replace(estimatedTime, "")) ||
    (says.reduction.test(`${head} ${near}`) && !isChange) ||
    says.elsewhere.test(head) ||
    says.negation.test(withoutCover(lastPart(head)) + withoutCover(near)) ||
    (says.tax.test(label) && !isPrice && !isTotal)
  );
}

/** What a figure is, going by the words of its clause. */
export function roleOf(clause: Clause, unit: Unit): Role {
  const { head, hasBreak } = clause;
  const labels = labelsOf(clause);
  const { label, isTotal, isFee, isFreight, isPrice } = labels;
  if (isAside(clause, labels)) return "aside";
  if (isContingent(clause, labels, unit)) return "contingent";
  if (unit === "other" || isUnsure(clause, labels, unit)) return "unsure";
  if (says.minimum.test(label)) return unit === "shipment" ? "minimum" : "unsure";

  const isBare = !/[a-z]{2}/.test(lastPart(label).replace(/kgs?|amount|makes|ergibt/g, ""));
  const isAdded = says.added.test(head) && !hasBreak;
  if (clause.followsRate && unit === "shipment" && isBare && !isAdded && !isTotal && !isFee) {
    return "worked_out";
  }
  if (/(?:^| )(?:or|oder|o) $/.test(head) && !clause.isFirst && !hasBreak) return "unknown";
  // In "the price includes fuel of USD 200" the figure is not the price.
  if (/(?:includes|enthalt|beinhaltet|incluye) /.test(head) && !isTotal) return "unknown";

  if (unit === "percent") return says.surcharge.test(label) ? "charge" : "unknown";
  if (isFee && isTotal)
    return says.allIn.test(head) && !says.surcharge.test(label) ? "total" : "unknown";
  if (isFee)
    return isFreight && /fuel|security/.test(label) && !/surcharge/.test(label)
      ? "freight"
      : "charge";
  if (isAdded && !isFreight && !isTotal) return "unknown";

  const isPriced =
    isTotal ||
    isFreight ||
    isPrice ||
    isBare ||
    service.test(label) ||
    leadIn.test(head) ||
    isChangedTo(clause);
  if (unit !== "shipment") {
    return isPriced || hasBreak || !/[a-z]{2}/.test(withoutCover(head)) ? "freight" : "unknown";
  }
  if (hasBreak) return "unsure";
  if (isTotal) return "total";
  if (isFreight) return "freight";
  return isPriced ? "price" : "unknown";
}
