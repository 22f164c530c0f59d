import type { Offer, Quotation } from "../../domain/freight/offer.ts";
import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import type { QuoteReading, ReplyContext } from "../../domain/mail/reading.ts";
import { type Figure, figuresIn } from "./figures.ts";
import { declining, machineKind } from "./kinds.ts";
import { type Message, messageOf } from "./message.ts";
import { forAll, type Option, optionsOf } from "./options.ts";
import { cited, priceFrom } from "./price.ts";
import type { Sentence } from "./sentences.ts";
import {
  chargeableWeightsIn,
  divisorsIn,
  type Found,
  modeIn,
  quoteNumbersIn,
  scopeClaims,
  scopeFrom,
  single,
} from "./terms.ts";
import { arrivalOf, type Dated, datesIn, expiryOf } from "./times.ts";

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

export const isPayable = ({ role }: Figure) => role !== "aside" && role !== "contingent";

export function offerOf(
  { label, own, shared }: Option,
  { message, figures, dates }: Findings,
): Offer {
  const sentences = [...own, ...shared];
  const trusted = (part: Sentence[]) => part.filter(({ isSuspect }) => !isSuspect);
  /** What an option says for itself goes before what is said for all. */
  const ownOrShared = <T>(find: (sentence: Sentence) => T[]): T[] => {
    const found = trusted(own).flatMap(find);
    return found.length > 0 ? found : trusted(shared).flatMap(find);
  };
  const datesOf = (...wanted: Dated["event"][]) =>
    ownOrShared((each) =>
      dates.filter(({ sentence, event }) => sentence === each && wanted.includes(event)),
    );

  const ownFigures = figures.filter(({ sentence }) => sentences.includes(sentence));
  const price = priceFrom(ownFigures, sentences);
  const weights = ownOrShared((sentence) => chargeableWeightsIn(sentence, message.notation));
  const weight = single(weights);
  const divisor = single(ownOrShared(divisorsIn));
  const quoteNumber = single(ownOrShared(quoteNumbersIn));
  const eta = arrivalOf(datesOf("arrival", "delivery", "departure"), sentences);
  const expiry = expiryOf(datesOf("expiry"));
  const claimsOf = (sentence: Sentence) => scopeClaims(sentence, figures);
  const ownScope = scopeFrom(trusted(own).flatMap(claimsOf));
  const scope = scopeFrom([
    ...trusted(own).flatMap(claimsOf),
    ...trusted(shared)
      .flatMap(claimsOf)
      .filter(({ value }) => Object.keys(value).every((key) => !(key in ownScope.scope))),
  ]);

  const doubts = [...message.doubts, ...price.doubts];
  for (const { sentence, quotation } of ownFigures.filter(isPayable)) {
    if (!shared.includes(sentence) || forAll.test(sentence.rest)) continue;
    doubts.push(`It is not clear which option this belongs to: ${cited(quotation)}`);
  }
  if (weights.length > 0 && !weight && !price.total)
    doubts.push("Several chargeable weights are stated.");
  const unread = message.unread.map(
    (name) => `${cited(name)} could not be read, and may hold more charges.`,
  );

  const quotation = (
    field: string,
    found: Pick<Found<unknown>, "text"> | Dated | null,
  ): Quotation[] =>
    found ? [{ field, text: "text" in found ? found.text : found.quotation }] : [];
  return {
    label,
    quoteNumber: quoteNumber?.value ?? null,
    mode: modeIn(own) ?? modeIn(sentences),
    total: price.total,
    tariff: price.tariff,
    charges: price.charges,
    statedWeightKg: weight?.value ?? null,
    ...(divisor && { volumeDivisor: divisor.value }),
    eta: eta?.time ?? null,
    expiresAt: expiry?.time ?? null,
    scope: scope.scope,
    doubts: price.total ? doubts : [...doubts, ...unread],
    notes: [...message.notes, ...price.notes, ...(price.total ? unread : [])],
    quoted: [
      ...price.quoted,
      ...quotation("chargeableWeightKg", weight),
      ...quotation("chargeableWeightKg", divisor),
      ...quotation("eta", eta),
      ...quotation("expiresAt", expiry),
      ...scope.quoted,
      ...quotation("quoteNumber", quoteNumber),
    ],
  };
}

/** Reads a reply to a request for quotes by rules alone, and leaves blank what it is unsure of. */
export function readQuoteReply(mail: ReceivedMail, context: ReplyContext): QuoteReading {
  const findings = findingsIn(mail, context);
  if (!findings) return { kind: machineKind(mail, "", false) ?? "other", offers: [] };

  const { message, figures, dates } = findings;
  const payable = figures.filter(isPayable).filter(({ sentence }) => !sentence.isSuspect);
  const hasPrice = payable.some(({ role }) => role !== "unknown" && role !== "unsure");
  const declines = declining.test(message.body);
  const byMachine = machineKind(mail, message.body, hasPrice);
  if (byMachine) return { kind: byMachine, offers: [] };
  if (declines && !hasPrice) return { kind: "decline", offers: [] };
  const namesMoney = payable.some(
    ({ sentence, role }) =>
      role !== "unknown" || sentence.tokens.some(({ kind }) => kind === "money"),
  );
  if (!namesMoney) return { kind: "other", offers: [] };

  const offers = optionsOf(message.sentences, figures, dates).map((option) =>
    offerOf(option, findings),
  );
  return { kind: "quote", offers };
}
