// A model only says what the message's figures are for. Their values are read by the rules, which
// also put the price together, so it can neither make a figure up nor leave one out.

import { z } from "zod";
import type { Offer } from "../../domain/freight/offer.ts";
import type { QuoteReading } from "../../domain/mail/reading.ts";
import { type Figure, isPayable } from "./figures.ts";
import { type Option, optionsOf } from "./options.ts";
import { type Findings, offerOf } from "./read-quote.ts";
import { quotationOf, type Sentence } from "./sentences.ts";
import type { Dated } from "./times.ts";

const dateClaim = z.object({ text: z.string(), date: z.string() }).nullable();

const offerClaims = z.object({
  amounts: z.array(
    z.object({
      text: z.string(),
      role: z.enum(["total", "freight", "minimum", "charge"]),
      amount: z.string(),
      currency: z.string(),
      per: z.enum(["shipment", "kg", "gross_kg", "wm", "package", "percent"]),
    }),
  ),
  eta: dateClaim,
  expiresAt: dateClaim,
});
type OfferClaims = z.infer<typeof offerClaims>;

/** What a model says of a reply. `declinedWith` is the words that decline, if any do. */
export const replyClaims = z.object({
  declinedWith: z.string().nullable(),
  offers: z.array(offerClaims),
});

const offersMax = 10;

/** The words that a model may see and quote: no history, and nothing aimed at a program. */
export function passagesOf({ message }: Findings): string[] {
  return message.sentences.filter(({ isSuspect }) => !isSuspect).map((each) => quotationOf(each));
}

/** Whether the rules left blank something that the message has words for. */
export function hasBlanks(byRules: QuoteReading, findings: Findings): boolean {
  if (byRules.kind === "other") return passagesOf(findings).length > 0;
  const hasSpareDate = (events: Dated["event"][]) =>
    findings.dates.some(({ time, event }) => time && events.includes(event));
  return byRules.offers.some(
    ({ doubts, eta, expiresAt }) =>
      doubts.length > 0 ||
      (!eta && hasSpareDate(eventsFor.eta)) ||
      (!expiresAt && hasSpareDate(eventsFor.expiresAt)),
  );
}

const eventsFor: Record<"eta" | "expiresAt", Dated["event"][]> = {
  eta: [null, "arrival", "delivery"],
  expiresAt: [null, "expiry"],
};

/** Whether `text` stands in the sentence word for word, and holds what is claimed of it. */
function quotes(text: string, sentence: Sentence, written: string): boolean {
  return !sentence.isSuspect && text.includes(written) && quotationOf(sentence).includes(text);
}

function bearsOut(figure: Figure, claim: OfferClaims["amounts"][number]): boolean {
  const { sentence, position, value, currency, per } = figure;
  const written = sentence.tokens.find(({ start }) => start === position)?.parts.number ?? "";
  return (
    quotes(claim.text, sentence, written) &&
    value !== null &&
    Number(value) === Number(claim.amount) &&
    per === claim.per &&
    (per === "percent" || currency === claim.currency)
  );
}

/** Only a figure that the rules could not place takes its role from the model. */
function placed(figure: Figure, { amounts }: OfferClaims): Figure {
  const claim = amounts.find((each) => bearsOut(figure, each));
  return claim && figure.role === "unknown" ? { ...figure, role: claim.role } : figure;
}

const claudeNote = "Claude read a part of this. Check it against their words.";

function withDates(offer: Offer, claims: OfferClaims, dates: Dated[]): Offer {
  let filled = offer;
  for (const field of ["eta", "expiresAt"] as const) {
    const claim = claims[field];
    if (offer[field] || !claim) continue;
    const time = dates.find(
      ({ time, event, sentence }) =>
        time?.iso.slice(0, 10) === claim.date &&
        eventsFor[field].includes(event) &&
        quotes(claim.text, sentence, time.raw),
    )?.time;
    if (!time) continue;
    filled = {
      ...filled,
      [field]: time,
      quoted: [...filled.quoted, { field, text: claim.text }],
      notes: [...new Set([...(filled.notes ?? []), claudeNote])],
    };
  }
  return filled;
}

/** The offer read again from these figures. Null where that leaves a doubt. */
function reread(option: Option, figures: Figure[], findings: Findings): Offer | null {
  const offer = offerOf(option, { ...findings, figures });
  const isPriced = offer.total !== null || offer.tariff !== null || offer.charges.length > 0;
  if (!isPriced || offer.doubts.length > 0) return null;
  return { ...offer, notes: [...(offer.notes ?? []), claudeNote] };
}

/** Several offers out of what the rules took for one. Each must have one whole price of its own. */
function splitOffers(option: Option, claims: OfferClaims[], findings: Findings): Offer[] | null {
  const payable = findings.figures.filter(isPayable);
  const owned = claims.map(({ amounts }) =>
    payable.filter((figure) => amounts.some((claim) => bearsOut(figure, claim))),
  );
  const isAlike = new Set(payable.map(({ per }) => per)).size === 1;
  const isOneEach =
    isAlike &&
    owned.every((own) => own.length === 1) &&
    new Set(owned.flat()).size === owned.length;
  if (!isOneEach || payable.length !== owned.length) return null;

  const offers = claims.flatMap((claim, at) => {
    const own = (owned[at] ?? []).map((figure) => placed(figure, claim));
    if (
      own.some(
        ({ role, per, isAdded }) =>
          isAdded || role === "charge" || (role === "freight" && per === "shipment"),
      )
    )
      return [];
    // The other offers' prices are set aside, and the words around them still count.
    const figures = findings.figures.map(
      (figure): Figure =>
        owned[at]?.includes(figure) ? placed(figure, claim) : { ...figure, role: "aside" },
    );
    const offer = reread({ ...option, label: `Option ${at + 1}` }, figures, findings);
    // An arrival that the rules found may be another offer's.
    const quoted = offer?.quoted.filter(({ field }) => field !== "eta") ?? [];
    return offer ? withDates({ ...offer, eta: null, quoted }, claim, findings.dates) : [];
  });
  return offers.length === claims.length ? offers : null;
}

/** Fills the blanks of the rules' reading with those of a model's claims that the words bear out. */
export function withClaims(
  byRules: QuoteReading,
  claims: z.infer<typeof replyClaims>,
  findings: Findings,
): QuoteReading {
  const { message, figures, dates } = findings;
  const { declinedWith } = claims;
  const declines = declinedWith && passagesOf(findings).some((each) => each.includes(declinedWith));
  if (byRules.kind === "other") return declines ? { kind: "decline", offers: [] } : byRules;

  const options = optionsOf(message.sentences, figures, dates);
  const [only] = options;
  const maySplit = options.length === 1 && byRules.offers.every(({ doubts }) => doubts.length > 0);
  if (only && maySplit && claims.offers.length > 1 && claims.offers.length <= offersMax) {
    return { kind: "quote", offers: splitOffers(only, claims.offers, findings) ?? byRules.offers };
  }
  if (claims.offers.length !== options.length) return byRules;

  const offers = byRules.offers.map((offer, at) => {
    const [option, claim] = [options[at], claims.offers[at]];
    if (!option || !claim) return offer;
    const told = figures.map((figure) => placed(figure, claim));
    const priced = offer.doubts.length > 0 ? reread(option, told, findings) : null;
    return withDates(
      priced ?? offer,
      claim,
      dates.filter(({ sentence }) => [...option.own, ...option.shared].includes(sentence)),
    );
  });
  return { kind: "quote", offers };
}
