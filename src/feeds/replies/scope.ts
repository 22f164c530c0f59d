import type { Quotation } from "../../domain/freight/offer.ts";
import type { Scope } from "../../domain/freight/scope.ts";
import { coverOf } from "./caveats.ts";
import type { Figure } from "./figures.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import { type Found, single } from "./terms.ts";
import { ending, everyMatch, fold, included, negation, words } from "./vocabulary.ts";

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
    words(`(?<!export )(?:customs(?! (?:dut|value|tax|tariff|vat|exam|inspect|bond))|(?<!customs )clearance),
      (?:import|einfuhr)?verzollung, (?:import|einfuhr)?zollabfertigung,
      (?:despacho|aduanas?)(?![a-z ]{0,16}exporta)(?<!de aduanas?)`),
    { includesCustoms: true },
    { includesCustoms: false },
  ],
];

/** A claim is in passing where it may only tell the route, as "from PVG airport" does. */
type ScopeClaim = Found<Partial<Scope>> & { isInPassing?: boolean };

const only = words("only, nur, solo");
const along = ending("(?:with|mit|con)(?: import)?");

/** What a sentence says of the scope. A service that is priced as a charge is within it. */
export function scopeClaims(sentence: Sentence, figures: Figure[]): ScopeClaim[] {
  const { folded, rest } = sentence;
  const endOf = (word: string) => (new RegExp(`^(?:${door}|d)$`).test(word) ? "door" : "port");
  const isDenied = ({ index, 0: word }: RegExpExecArray) => {
    const after = folded.slice(index + word.length);
    const before = folded.slice(0, index).split(/[,;]/).at(-1) ?? "";
    return (
      negation.test(before) ||
      /^(?: [a-z]+){0,2} (?:not|nicht|no es) (?:possible|available|offered|moglich|posible)/.test(
        after,
      ) ||
      /(?:no|kein) $|must|please|deliver(?:ed)? $/.test(before) ||
      /\?$/.test(folded)
    );
  };
  const found = (match: RegExpExecArray, value: Partial<Scope>, mayBeRoute: boolean) =>
    isDenied(match)
      ? []
      : {
          value,
          text: quotationOf(sentence, match.index, match.index + match[0].length),
          isInPassing: mayBeRoute && !only.test(folded),
        };

  const whole = everyMatch(endToEnd, folded).flatMap((match) => {
    const [from = "", to = ""] = match.slice(1).filter(Boolean);
    // "PVG airport to FRA airport" is a lane, where "airport to airport" is a term.
    const isLane = endOf(from) === "port" && endOf(to) === "port" && match[0].split(" ").length > 3;
    return found(match, { from: endOf(from), to: endOf(to) }, isLane);
  });
  const ends = endWords.flatMap(([value, pattern]) => {
    const isPort = Object.values(value).includes("port");
    return everyMatch(pattern, folded).flatMap((match) => found(match, value, isPort));
  });
  const covered = services.flatMap(([pattern, yes, no]) =>
    everyMatch(pattern, rest).flatMap(({ index, 0: word }) => {
      const isPriced = figures.some(
        (each) =>
          each.sentence === sentence && each.role === "charge" && pattern.test(fold(each.name)),
      );
      const isTime = /^[a-z :]{0,24}D/.test(rest.slice(index));
      const cover = isTime ? null : coverOf(rest, index, index + word.length);
      // "With customs clearance" says that it is in, unless more is said of it.
      const isAlong =
        along.test(rest.slice(0, index)) &&
        /^(?: clearance| de aduanas?)?(?:[,.;]|$| \(| but )/.test(rest.slice(index + word.length));
      const isIn = isPriced || isAlong || (cover === "in" && included.test(rest));
      const isOut =
        cover === "out" || (cover !== "in" && cover !== null && "includesCustoms" in no);
      return isIn || isOut ? { value: isIn ? yes : no, text: quotationOf(sentence) } : [];
    }),
  );
  return [...whole, ...ends, ...covered];
}

/** What the claims agree on. */
export function scopeFrom(claims: ScopeClaim[]): {
  scope: Partial<Scope>;
  quoted: Quotation[];
} {
  const scope: Partial<Scope> = {};
  const texts = new Set<string>();
  for (const key of ["from", "to", "includesCustoms"] as const) {
    const made = claims.filter(({ value }) => key in value);
    const firm = made.filter(({ isInPassing }) => !isInPassing);
    const agreed = single(
      (firm.length > 0 ? firm : made).map(({ value, text }) => ({ value: value[key], text })),
    );
    if (!agreed) continue;
    Object.assign(scope, { [key]: agreed.value });
    texts.add(agreed.text);
  }
  return { scope, quoted: [...texts].map((text) => ({ field: "scope", text })) };
}
