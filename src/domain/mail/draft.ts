import type { Option, Quote } from "../decision/option.ts";
import type { Offer } from "../freight/offer.ts";
import { doorToDoor, type MissingLegs, type Scope } from "../freight/scope.ts";
import { withoutBlanks } from "../lists.ts";
import type { Money } from "../money.ts";
import { conflict, invalid, type Refusal } from "../refusal.ts";
import type { StatedTime } from "../time.ts";
import type { Draft, Reply } from "./reply.ts";
import { linkTo, type Rfq } from "./rfq.ts";

// How an offer that was read from a reply becomes a quote on its case.

export const blankOffer: Offer = {
  label: null,
  quoteNumber: null,
  mode: null,
  total: null,
  tariff: null,
  charges: [],
  statedWeightKg: null,
  eta: null,
  expiresAt: null,
  scope: {},
  doubts: [],
  quoted: [],
};

export const draftsPerReplyMax = 10;

export function draftIdOf(replyId: string, position: number): string {
  return `${replyId}-${position + 1}`;
}

export function replyIdOf(draftId: string): string {
  return draftId.replace(/-\d+$/, "");
}

/**
 * The request asked for the whole journey, so that is the scope of a reply that names none. A price
 * that ends at a port seldom clears the goods there, so it does only where it says so.
 */
export function scopeOf({ scope }: Offer): Scope {
  return { ...doorToDoor, includesCustoms: scope.to !== "port", ...withoutBlanks(scope) };
}

export interface DraftCorrection {
  cost?: Money;
  eta?: StatedTime;
  expiresAt?: StatedTime;
  chargeableWeightKg?: number;
  mode?: string;
  label?: string;
  quoteNumber?: string;
  scope?: Scope;
  missingLegs?: MissingLegs;
  surchargesFinal?: boolean;
  capacityConfirmed?: boolean;
  /** It stands beside this forwarder's other quotes, where by default it revises them. */
  isAdditional?: boolean;
}

interface Thread {
  rfq: Rfq;
  /** Every reply to the request, oldest first. */
  replies: Reply[];
  options: Option[];
}

export function draftRefusal(draft: Draft, given: DraftCorrection, reply: Reply, replies: Reply[]) {
  const later = replies.slice(replies.findIndex(({ id }) => id === reply.id) + 1);
  const revised = later.flatMap(({ drafts }) => drafts).find(({ optionId }) => optionId);
  if (revised && !given.isAdditional) {
    const message = `A later quote of theirs is already on the case, as ${revised.optionId}.`;
    return conflict("quote_superseded", message);
  }
  const blank = (what: string, field: string): Refusal =>
    invalid("draft_incomplete", `The ${what} could not be read from the message. Enter it.`, field);
  if (!(given.cost ?? draft.cost)) return blank("price", "cost");
  return (given.eta ?? draft.offer.eta) ? null : blank("arrival date", "eta");
}

/** Says which figures a person entered, where the rest are the reader's. */
export function describeConfirmation(draft: Draft, given: DraftCorrection, { id }: Reply): string {
  const typed = Object.entries({
    price: given.cost,
    arrival: given.eta,
    validity: given.expiresAt,
    weight: given.chargeableWeightKg,
    scope: given.scope,
  }).flatMap(([name, value]) => (value === undefined ? [] : name));
  const how =
    typed.length > 0 ? `entering its ${new Intl.ListFormat("en").format(typed)}` : "as it was read";
  const weight =
    draft.chargeableWeightKg && !given.cost
      ? `, for ${draft.chargeableWeightKg} kg chargeable`
      : "";
  return `Confirmed a quote in ${id}, ${how}${weight}.`;
}

/** The draft as a quote. The offers of one reply share a version, and a later reply has the next. */
export function quoteOfDraft(
  draft: Draft & { cost: Money },
  given: DraftCorrection,
  { rfq, replies, options }: Thread,
): Omit<Quote, "connector"> {
  const { offer } = draft;
  const {
    chargeableWeightKg: _,
    isAdditional,
    label,
    quoteNumber,
    ...corrected
  } = withoutBlanks(given);
  const siblings = replies.find(({ id }) => id === replyIdOf(draft.id))?.drafts ?? [];
  const earlier = options.filter(({ quoteId }) => quoteId === rfq.id);
  const sibling = earlier.find(({ id }) => siblings.some(({ optionId }) => optionId === id));
  const nextVersion = Math.max(0, ...earlier.map(({ quoteVersion }) => quoteVersion)) + 1;

  return withoutBlanks({
    provider: rfq.forwarder.name,
    mode: offer.mode ?? rfq.terms.mode,
    description: label ?? offer.label ?? undefined,
    quoteId: isAdditional ? draft.id : rfq.id,
    quoteVersion: isAdditional ? 1 : (sibling?.quoteVersion ?? nextVersion),
    expiresAt: offer.expiresAt ?? undefined,
    eta: offer.eta,
    unitsProtected: rfq.terms.units,
    cost: draft.cost,
    scope: scopeOf(offer),
    ...corrected,
    byMail: {
      rfqId: rfq.id,
      forwarderId: rfq.forwarder.id,
      to: rfq.forwarder.email,
      quoteNumber: quoteNumber ?? offer.quoteNumber,
      cargo: rfq.terms.cargo,
      goods: rfq.goods,
      link: linkTo(rfq, rfq.orderToken),
    },
  });
}
