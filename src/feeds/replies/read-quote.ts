import type { Offer } from "../../domain/freight/offer.ts";
import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import type { QuoteReading, ReplyContext } from "../../domain/mail/reading.ts";
import { caveatsIn } from "./caveats.ts";
import { type Figure, figuresIn, isPayable } from "./figures.ts";
import { declining, machineKind } from "./kinds.ts";
import { type Message, messageOf } from "./message.ts";
import { forAll, type Option, optionsOf } from "./options.ts";
import { priceFrom } from "./price.ts";
import { scopeClaims, scopeFrom } from "./scope.ts";
import { cited, quotationOf, type Sentence } from "./sentences.ts";
import {
  chargeableWeightsIn,
  divisorsIn,
  heaviestIn,
  modeIn,
  quoteNumbersIn,
  single,
} from "./terms.ts";
import { arrivalOf, type Dated, datesIn, expiryOf } from "./times.ts";
import { added } from "./vocabulary.ts";

/** More than any quote has, and a bound on the work of fitting them together. */
const figuresMax = 200;

/** What the rules found in a message, before it is put together. */
export interface Findings {
  message: Message;
  figures: Figure[];
  dates: Dated[];
}

/** Null for a message that is too long to read. */
export function findingsIn(mail: ReceivedMail, context: ReplyContext): Findings | null {
  const message = messageOf(mail, context);
  const figures = message ? figuresIn(message) : [];
  if (!message || figures.length > figuresMax) return null;
  return { message, figures, dates: datesIn(message.sentences, message) };
}

const trusted = (sentences: Sentence[]) => sentences.filter(({ isSuspect }) => !isSuspect);

/** An option's own words on each part of the scope go before those for all. */
function scopeOf({ own, shared }: Option, figures: Figure[]) {
  const claimsIn = (part: Sentence[]) =>
    trusted(part).flatMap((each) => scopeClaims(each, figures));
  const stated = new Set(claimsIn(own).flatMap(({ value }) => Object.keys(value)));
  const inherited = claimsIn(shared).filter(
    ({ value }) => !Object.keys(value).some((key) => stated.has(key)),
  );
  return scopeFrom([...claimsIn(own), ...inherited]);
}

/** Money beside several options, and not said to be for all, may be for any of them. */
function strayCosts({ shared, perhaps }: Option, figures: Figure[]): string[] {
  const isPriced = (each: Sentence) =>
    figures.some((figure) => figure.sentence === each && isPayable(figure));
  return [
    ...shared.filter((each) => isPriced(each) && !forAll.test(each.rest)),
    ...perhaps.filter(
      (each) => caveatsIn(each, []).length > 0 && (!isPriced(each) || added.test(each.rest)),
    ),
  ].map((each) => `It is not clear which option this belongs to: ${cited(quotationOf(each))}`);
}

export function offerOf(option: Option, { message, figures, dates }: Findings): Offer {
  const { label, own, shared } = option;
  const sentences = [...own, ...shared];
  const find = <T>(finder: (sentence: Sentence) => T[], common = shared): T[] => {
    const found = trusted(own).flatMap(finder);
    return found.length > 0 ? found : trusted(common).flatMap(finder);
  };
  const datesOn = (events: Dated["event"][]) => (each: Sentence) =>
    dates.filter(({ sentence, event }) => sentence === each && events.includes(event));

  const price = priceFrom(
    figures.filter(({ sentence }) => sentences.includes(sentence)),
    sentences,
  );
  const weights = find((sentence) => chargeableWeightsIn(sentence, message.notation));
  const weight = single(weights);
  const namedKg =
    price.tariff && !price.total && !weight && heaviestIn(sentences, message.notation);
  const divisor = single(find(divisorsIn));
  const quoteNumber = single(find(quoteNumbersIn));
  const saidForAll = shared.filter(({ rest }) => forAll.test(rest));
  const eta = arrivalOf(
    find(datesOn(["arrival", "delivery", "departure", null]), saidForAll),
    sentences,
  );
  const expiry = expiryOf(find(datesOn(["expiry"])));
  const { scope, quoted: scopeQuoted } = scopeOf(option, figures);

  const doubts = [...message.doubts, ...price.doubts, ...strayCosts(option, figures)];
  const notes = [...message.notes, ...price.notes];
  // A stated total holds whatever else was sent. A rate may have more to it.
  (price.total ? notes : doubts).push(
    ...message.unread.map((name) => `${cited(name)} could not be read, and may hold more charges.`),
    ...(weights.length > 0 && !weight ? ["Several chargeable weights are stated."] : []),
  );

  const sources = [
    ["chargeableWeightKg", weight?.text],
    ["chargeableWeightKg", divisor?.text],
    ["eta", eta?.quotation],
    ["expiresAt", expiry?.quotation],
    ["quoteNumber", quoteNumber?.text],
  ] as const;
  return {
    ...price,
    label,
    quoteNumber: quoteNumber?.value ?? null,
    mode: modeIn(own) ?? modeIn(shared),
    statedWeightKg: weight?.value ?? null,
    ...(namedKg && { namedKg }),
    ...(divisor && { volumeDivisor: divisor.value }),
    eta: eta?.time ?? null,
    expiresAt: expiry?.time ?? null,
    scope,
    doubts,
    notes,
    quoted: [
      ...price.quoted,
      ...sources.flatMap(([field, text]) => (text ? { field, text } : [])),
      ...scopeQuoted,
    ],
  };
}

/** Reads a reply to a request for quotes by rules alone, and leaves blank what it is unsure of. */
export function readQuoteReply(mail: ReceivedMail, context: ReplyContext): QuoteReading {
  const findings = findingsIn(mail, context);
  if (!findings) return { kind: machineKind(mail, "", "hint") ?? "other", offers: [] };

  const { message, figures, dates } = findings;
  const payable = figures.filter(isPayable);
  const hasPrice = figures.some(({ isCalledPrice }) => isCalledPrice);
  const declines = declining.test(message.body);
  const namesMoney = payable.some(
    ({ sentence }) =>
      !sentence.isInSignature && sentence.tokens.some(({ kind }) => kind === "money"),
  );
  const hint = declines || namesMoney || message.unread.length > 0 ? "hint" : null;
  const byMachine = machineKind(mail, message.body, hasPrice ? "answer" : hint);
  if (byMachine) return { kind: byMachine, offers: [] };
  if (!hasPrice && declines) return { kind: "decline", offers: [] };
  if (!hasPrice && !namesMoney) return { kind: "other", offers: [] };

  const offers = optionsOf(message.sentences, figures, dates).map((option) =>
    offerOf(option, findings),
  );
  return { kind: "quote", offers };
}
