import type { Figure } from "./figures.ts";
import type { Sentence } from "./sentences.ts";
import type { Dated } from "./times.ts";
import { anyOf, revision, words } from "./vocabulary.ts";

/** The sentences of one offer in a message. */
export interface Option {
  label: string | null;
  own: Sentence[];
  /** What the message says before and after its options. */
  shared: Sentence[];
  /** The last option's closing lines, which may be meant for this one too. */
  perhaps: Sentence[];
}

const numbered =
  /^[^a-z\d]{0,4}((?:option|opcion|variante|alternativ[ea]|angebot|offer|opt\.?) ?#?(?:[1-9]|[a-d]|one|two|three))(?![a-z\d]|[.,]\d)/;
const alternative =
  /^[^a-z\d]{0,4}(?:alternativ(?:e|ely|a|amente)?|as an alternative|als alternative|como alternativa|or|oder|otherwise|o bien)(?![a-z])/;
const priceLabel = /^\W*(?:total|price|all|gesamt|precio|preis|p\.?s)/;
const correction = anyOf(revision, words("sorry, actually"));
export const forAll = words(`both, either, each option, all (?:options|prices|rates), beide[nr]?,
  jeweils, ambas, ambos, las dos`);

/**
 * The first sentences of lines or paragraphs that each have a whole price of their own, as in
 * "Express: USD 2,400, ETA 6 Jan".
 */
function rivals(
  by: "line" | "paragraph",
  sentences: Sentence[],
  figures: Figure[],
  dates: Dated[],
) {
  const isBeside = (a: Sentence) => (b: { sentence: Sentence }) =>
    a.source === b.sentence.source && a[by] === b.sentence[by];
  const mains = figures.filter(({ isCalledPrice }) => isCalledPrice);
  const arrivals = dates.filter(({ event }) => event === "arrival" || event === "delivery");

  const starts = sentences.filter((sentence, at) => {
    const above = sentences[at - 1];
    const main = mains.find(isBeside(sentence));
    if (!main || (above && isBeside(above)({ sentence }))) return false;
    const isNamed = /^[^:]{1,30}:/.test(sentence.rest) && !priceLabel.test(sentence.rest);
    return arrivals.some(isBeside(sentence)) || (by === "line" && isNamed && main.role === "total");
  });
  const coversAll = mains.every((figure) => starts.some((start) => isBeside(start)(figure)));
  const areLegs = starts.filter(({ text }) => / (?:to|nach) \p{Lu}/u.test(text)).length > 1;
  const isCorrected = starts.some(({ rest }) => correction.test(rest));
  const isOneSource = new Set(starts.map(({ source }) => source)).size === 1;
  return starts.length > 1 && coversAll && isOneSource && !areLegs && !isCorrected ? starts : null;
}

/** The last option is taken to be as long as the first, and what follows it is for all. */
function endOfLast(first: Sentence[], last: Sentence[]): number {
  const count = (key: "line" | "paragraph") => new Set(first.map((each) => each[key])).size;
  const key = count("line") === 1 ? "line" : "paragraph";
  const kept = [...new Set(last.map((each) => each[key]))].slice(0, count(key));
  const end = last.findIndex(
    (each, at) =>
      at > 0 &&
      (!kept.includes(each[key]) || each.source !== last[0]?.source || forAll.test(each.rest)),
  );
  return end < 0 ? last.length : end;
}

export function optionsOf(sentences: Sentence[], figures: Figure[], dates: Dated[]): Option[] {
  const isPriced = (part: Sentence[]) =>
    figures.some(
      ({ sentence, role }) => role !== "aside" && role !== "contingent" && part.includes(sentence),
    );
  const labelOf = ({ folded, text }: Sentence) => {
    const match = numbered.exec(folded);
    return match?.[1] ? text.slice(match[0].length - match[1].length, match[0].length) : null;
  };

  const marked = sentences.filter((each) => labelOf(each) || alternative.test(each.folded));
  const starts = (
    marked.length > 0
      ? marked
      : (rivals("line", sentences, figures, dates) ??
        rivals("paragraph", sentences, figures, dates) ??
        [])
  ).map((each) => sentences.indexOf(each));
  const opening = sentences.slice(0, starts[0]);
  // What stands before "Alternatively" is itself the first option.
  const opensWithOffer =
    marked[0] && (!labelOf(marked[0]) || marked.length === 1) && isPriced(opening);
  if (opensWithOffer) starts.unshift(0);

  const parts = starts.map((start, at) => sentences.slice(start, starts[at + 1]));
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last || parts.length < 2)
    return [{ label: null, own: sentences, shared: [], perhaps: [] }];

  const closing = last.splice(
    endOfLast(opensWithOffer ? first.filter((each) => isPriced([each])) : first, last),
  );
  const shared = [...(opensWithOffer ? [] : opening), ...closing];
  const options = parts.filter(isPriced).map((own, at) => ({
    label: (own[0] && labelOf(own[0])) ?? `Option ${at + 1}`,
    own,
    shared,
    perhaps: own === last ? [] : last.slice(first.length),
  }));
  return options.length > 0 ? options : [{ label: null, own: sentences, shared: [], perhaps: [] }];
}
