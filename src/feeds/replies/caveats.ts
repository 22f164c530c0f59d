// What a reply says of its price in words alone, with no figure.

import type { Figure } from "./figures.ts";
import { cited, quotationOf, type Sentence } from "./sentences.ts";
import * as says from "./vocabulary.ts";
import { anyOf, everyMatch, words } from "./vocabulary.ts";

/** In this order, so that "not included" is found before "included". */
const marks = {
  none: words(`
    (?:no|without|keine?|ohne|sin) (?:any )?(?:additional|extra|other|weiteren?|zusatz[a-z]*),
    no(?! (?:estan? )?inclu), without any, free of, waived, keine?, sin(?= recargos| gastos)`),
  out: anyOf(says.excluded, words("by (?:you|your|consignee|shipper), (?:for|on) your account")),
  added: anyOf(says.added, says.unpriced, words("billed, charged, invoiced, berechnet")),
  in: anyOf(says.included, says.allIn),
};
type Cover = keyof typeof marks;

const anyMark = new RegExp(
  Object.entries(marks)
    .map(([cover, { source }]) => `(?<${cover}>${source})`)
    .join("|"),
);

/** How far from a name, in characters, the word that governs it may stand. */
const reach = 200;

/** Whether what is named at this place is in the price, going by the word that governs it. */
export function coverOf(rest: string, start: number, end: number): Cover | null {
  const ahead = rest.slice(end, end + reach).split(/[;(MD]| but | aber | pero /)[0] ?? "";
  const behind = rest.slice(Math.max(0, start - reach), start);
  // In "fuel included" the mark looks back, and in "including fuel" it looks ahead.
  const looksBack = ({ index, 0: word }: RegExpExecArray) =>
    word !== "+" &&
    /^\W*$|^\.?[,)]|^ (?:in|im|en|at|on|as|by|if|and) /.test(ahead.slice(index + word.length));
  const [next] = everyMatch(anyMark, ahead).filter(({ 0: word }) => word !== "+");
  const marksBefore = everyMatch(anyMark, behind).filter(
    // In "duties excluded, customs clearance by us" the mark has had its say.
    ({ index, 0: word, groups }) =>
      !groups?.out || !/^[,)]/.test(behind.slice(index + word.length)),
  );
  // The "+" in "incl. FSC + SSC" is only "and".
  const before = marksBefore.findLast(
    ({ 0: word }, at) => word !== "+" || !says.included.test(marksBefore[at - 1]?.[0] ?? ""),
  );
  const isNextNear = next && (!before || !/,| - /.test(ahead.slice(0, next.index)));
  const mark = isNextNear && looksBack(next) ? next : before;
  return (Object.keys(marks) as Cover[]).find((cover) => mark?.groups?.[cover]) ?? null;
}

/** Costs that a freight quote leaves out as a matter of course, or that its scope accounts for. */
const usuallyLeftOut = anyOf(
  words(`(?:import |export )?(?:customs|clearance|brokerage)(?: clearance)?(?: fees?| charges)?,
    [a-z]{0,12}verzollung, [a-z]{0,12}zoll[a-z]*, despacho(?: de)?(?: aduan[a-z]+)?, aduanas?,
    (?:cargo |transport )?insurance, (?:no|non|not)[- ](?:dgr?|dangerous goods), kein gefahrgut`),
  says.tax,
  says.insurance,
  new RegExp(`${says.contingent.source}(?: fees?| charges)?`),
);
const atTheEnds = words("(?:destination|origin|local) charges, gastos(?= en| de)");
const anyCost = anyOf(says.fee, says.leg, words("charges, costs, kosten, cargos"));
const plusWords = /(?:\+|(?<![a-z])(?:plus|zzgl\.?|zuzue?glich)) ?(?:\+|[a-z][^MN,;]*(?:[,;]|$))/;

/** The sentence without the words that name a priced charge. */
function unpricedWords({ rest, tokens }: Sentence, figures: Figure[]): string {
  let text = rest;
  for (const { role, position, clause } of figures) {
    const end = tokens.find(({ start }) => start === position)?.end ?? position;
    const isMain = role === "total" || role === "price" || role === "freight";
    const name = clause.tail.split(/[,;+]| plus | zzgl| mas | excl| and | und | y /)[0] ?? "";
    const [from, to] = isMain
      ? [position, end]
      : [position - clause.head.length, end + name.length];
    // "Freight and fuel: USD 5" prices the fuel.
    const isNamedBefore =
      isMain && says.freight.test(clause.head) && !says.excluded.test(clause.head);
    const start = isNamedBefore ? position - clause.head.length : from;
    text = text.slice(0, start) + "M".repeat(to - start) + text.slice(to);
  }
  return text.replace(new RegExp(usuallyLeftOut, "g"), "N");
}

function leavesCostOpen(sentence: Sentence, figures: Figure[]): boolean {
  const text = unpricedWords(sentence, figures);
  const afterPrice = text.includes("M") ? text.slice(text.indexOf("M")) : "";
  const plus = plusWords.exec(afterPrice);
  if (plus && !(plus[0].startsWith("+") && says.included.test(afterPrice.slice(0, plus.index)))) {
    return true;
  }
  return everyMatch(anyCost, text).some(({ index, 0: name }) => {
    const cover = coverOf(text, index, index + name.length);
    if (says.leg.test(name))
      return cover === "added" && !/^[a-z :]{0,24}[DN]/.test(text.slice(index));
    if (cover === "out") return !atTheEnds.test(text.slice(index, index + 30));
    if (cover !== null) return cover === "added";
    const isBoilerplate =
      sentence.isInSignature || /change|fluctuat|cambio|anderung|tolls?/.test(text);
    return says.surcharge.test(name) && !isBoilerplate;
  });
}

const amountInWords = words(`hundred, thousand, grand(?! total), fifty, double, twice, doppelte?,
  [a-z]{0,12}(?:hundert|tausend)[a-z]{0,12}, [a-z]{0,6}cient[oa]s, cien, quinientos, mil, doble`);
const partOfCargo = words(`(?:N+|\\d) (?:of (?:the|your)|von(?: den)?|de (?:los|las)) N+, partial,
  only (?:have )?(?:room|space|take|move|fly|load|fit), (?:part|half) of (?:the|it),
  (?:first|this) (?:lot|part|leg), the (?:rest|remaining|remainder|balance), teil(?:menge|sendung|lieferung),
  der rest, parcial, el resto`);

const leftToUs = words("(?:if|provided) you (?:can )?(?:truck|bring|deliver|drop|arrange)");

const notFirm =
  words(`indicative, ballpark, (?:just|only|rough|is) (?:an? )?(?:estimate|indication),
  (?:estimate|indication) only, richtpreis[a-z]*, nur eine schatzung, orientativ[oa]s?`);

/** "Minimum 1 w/m", which is how groupage is nearly always sold. */
export const oneUnitMinimum = new RegExp(
  `${says.minimum.source}[.: ]{1,3}(?:of |de )?1(?:[.,]0+)? ?(?:w/m|wm|cbm|m3|rt)(?![a-z])`,
);

const minimumQuantity = new RegExp(`${says.minimum.source}[a-z.: ]{1,20}(?=N|one |ein|un )`);

/** A minimum that is not money, such as one in tonnes, would leave the price too low. */
function hasUnreadMinimum({ folded, rest, tokens }: Sentence, figures: Figure[]): boolean {
  if (oneUnitMinimum.test(folded)) return false;
  return everyMatch(minimumQuantity, rest).some(({ index, 0: label }) => {
    const at = index + label.length;
    const token = tokens.find(({ start }) => start === at);
    const isTime = /day|hour|tag|stund|dia|hora/.test(token?.parts.unit ?? "");
    return !isTime && token?.kind !== "break" && !figures.some(({ position }) => position === at);
  });
}

/** Why a sentence leaves the price open. `figures` are its own. */
export function caveatsIn(sentence: Sentence, figures: Figure[]): string[] {
  const where = cited(quotationOf(sentence));
  // An amount may be spelled out again in brackets.
  const text = sentence.isInSignature ? "" : sentence.rest.replace(/M \([a-z -]+\)/g, "");
  const perKg = everyMatch(/N+(?= ?\/ ?kg)/, text).filter(({ index }) =>
    sentence.tokens.some(({ start, kind }) => start === index && kind === "other"),
  );
  const isUnread = (amountInWords.test(text) && !says.notAPrice.test(text)) || perKg.length > 0;
  const limitsWeight =
    figures.length === 0 && text !== "" && sentence.tokens.some(({ kind }) => kind === "break");
  return [
    leavesCostOpen(sentence, figures) && `A cost is named but not priced: ${where}`,
    notFirm.test(text) &&
      !/transit|times?|eta|laufzeit/.test(text) &&
      `The price is not firm: ${where}`,
    isUnread && `An amount here could not be read: ${where}`,
    hasUnreadMinimum(sentence, figures) && `A minimum here could not be read: ${where}`,
    partOfCargo.test(text) && `The price may be for a part of the cargo: ${where}`,
    leftToUs.test(text) && `The price leaves a part of the journey to us: ${where}`,
    limitsWeight && `The price may hold only for some weights: ${where}`,
  ].filter((caveat) => caveat !== false);
}
