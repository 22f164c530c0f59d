import type { Quotation } from "../../domain/freight/offer.ts";
import type { Scope } from "../../domain/freight/scope.ts";
import { coverOf } from "./caveats.ts";
import type { Figure } from "./figures.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import { type Found, single } from "./terms.ts";
import { everyMatch, fold, included, negation, words } from "./vocabulary.ts";

const door = "door|haus|tue?r|puerta|domicilio";
const port = "airport|port|terminal|cfs|cy|flughafen|hafen|aeropuerto|puerto";
const endToEnd = words(`
    (${door}|${port})(?: [a-z]{3})?[ -]{1,3}(?:to|zu|bis|a)[ -]{1,3}(?:[a-z]{3} )?(${door}|${port}),
    (${door}|${port})[-/](${door}|${port}), ([dap])[2t]([dap])(?<!ata|atd)`);

const endWords: [Partial<Scope>, RegExp][] = [
  [
    { to: "door" },
    words(
      "frei haus, dap(?! [a-z]* ?airport), ddp, ddu, to (?:your|the) door, door delivery, a domicilio",
    ),
  ],
  [
    { to: "port" },
    words(`(?:up to|to|bis|frei|hasta(?: el)?) (?:[a-z]{3,12} )?(?:airport|flughafen|aeropuerto)`),
  ],
  [{ from: "door" }, words("exw, ex[- ]works, ab werk")],
  [
    { from: "port" },
    words("(?:from|ex|ab|desde(?: el)?) (?:[a-z]{3,12} )?(?:airport|flughafen|aeropuerto)"),
  ],
];

const services: [RegExp, Partial<Scope>, Partial<Scope>][] = [
  [
    words("pick[- ]?up, collection, abholung, vorlauf, recogida, recoleccion"),
    { from: "door" },
    { from: "port" },
  ],
  [words("delivery, zustellung, nachlauf, entrega"), { to: "door" }, { to: "port" }],
  [
    words(`(?<!export )(?:customs(?! dut| value)|(?<!customs )clearance),
      (?:import|einfuhr)?verzollung, (?:import|einfuhr)?zollabfertigung,
      (?:despacho|aduanas?)(?![a-z ]{0,16}exporta)(?<!de aduanas?)`),
    { includesCustoms: true },
    { includesCustoms: false },
  ],
];

/** What a sentence says of the scope. A service that is priced as a charge is within it. */
export function scopeClaims(sentence: Sentence, figures: Figure[]): Found<Partial<Scope>>[] {
  const { folded, rest } = sentence;
  const endOf = (word: string) => (new RegExp(`^(?:${door}|d)$`).test(word) ? "door" : "port");
  const isDenied = (index: number) => {
    const before = folded.slice(0, index).split(/[,;]/).at(-1) ?? "";
    return (
      negation.test(before) ||
      /(?:no|kein) $|must|please|deliver(?:ed)? $/.test(before) ||
      /\?$/.test(folded)
    );
  };
  const found = (match: RegExpExecArray, value: Partial<Scope>) =>
    isDenied(match.index)
      ? []
      : { value, text: quotationOf(sentence, match.index, match.index + match[0].length) };

  const whole = everyMatch(endToEnd, folded).flatMap((match) => {
    const [from = "", to = ""] = match.slice(1).filter(Boolean);
    return found(match, { from: endOf(from), to: endOf(to) });
  });
  const ends = endWords.flatMap(([value, pattern]) =>
    everyMatch(pattern, folded).flatMap((match) => found(match, value)),
  );
  const covered = services.flatMap(([pattern, yes, no]) =>
    everyMatch(pattern, rest).flatMap(({ index, 0: word }) => {
      const isPriced = figures.some(
        (each) =>
          each.sentence === sentence && each.role === "charge" && pattern.test(fold(each.name)),
      );
      const isTime = /^[a-z :]{0,24}D/.test(rest.slice(index));
      const cover = isTime ? null : coverOf(rest, index, index + word.length);
      const isIn = isPriced || (cover === "in" && included.test(rest));
      const isOut =
        cover === "out" || (cover !== "in" && cover !== null && "includesCustoms" in no);
      return isIn || isOut ? { value: isIn ? yes : no, text: quotationOf(sentence) } : [];
    }),
  );
  return [...whole, ...ends, ...covered];
}

/** What the claims agree on. */
export function scopeFrom(claims: Found<Partial<Scope>>[]): {
  scope: Partial<Scope>;
  quoted: Quotation[];
} {
  const scope: Partial<Scope> = {};
  const texts = new Set<string>();
  for (const key of ["from", "to", "includesCustoms"] as const) {
    const agreed = single(
      claims.flatMap(({ value, text }) => (key in value ? { value: value[key], text } : [])),
    );
    if (!agreed) continue;
    Object.assign(scope, { [key]: agreed.value });
    texts.add(agreed.text);
  }
  return { scope, quoted: [...texts].map((text) => ({ field: "scope", text })) };
}
