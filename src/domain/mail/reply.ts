import { sha256Hex } from "../canonical.ts";
import { quotedEvidence, statedEvidence } from "../case/evidence.ts";
import type { Change } from "../case/shipment-record.ts";
import type { Option, Quote } from "../decision/option.ts";
import type { Offer } from "../freight/offer.ts";
import type { PricedOffer } from "../freight/rates.ts";
import { doorToDoor, type MissingLegs, type Scope } from "../freight/scope.ts";
import { withoutBlanks } from "../lists.ts";
import type { Money } from "../money.ts";
import { conflict, invalid, type Refusal } from "../refusal.ts";
import { readsLikeInstruction, untrusted } from "../text.ts";
import type { Instant, StatedTime } from "../time.ts";
import type { ReceivedMail } from "./mailbox.ts";
import { type OutgoingMail, withoutToken } from "./outgoing.ts";
import type { OrderReading, ReplyKind } from "./reading.ts";
import { linkTo, type Rfq } from "./rfq.ts";

export const replyRoutes = ["inbox", "paste", "file", "link"] as const;

/** A message that came to the desk. It changes nothing until a person acts on it. */
export interface Reply {
  id: string;
  /** Null while it matches nothing. */
  caseId: string | null;
  rfqId: string | null;
  orderId: string | null;
  via: (typeof replyRoutes)[number];
  receivedAt: Instant;
  mail: ReceivedMail;
  /** The name under which the bytes that it came as are kept, if they are. */
  fileName: string | null;
  kind: ReplyKind;
  /** Its sender is not the address that we wrote to. */
  isFromStranger: boolean;
  drafts: Draft[];
  /** What it says of the order that it answers. */
  answer: OrderReading | null;
  needsPerson: boolean;
}

/** An offer as it was read and priced, for a person to confirm. */
export interface Draft extends PricedOffer {
  id: string;
  offer: Offer;
  /** Set once it is confirmed. */
  optionId: string | null;
}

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
export const repliesPerCaseMax = 500;
/** The rest of a longer message stays with the desk, and the evidence has the hash of its bytes. */
const journaledLengthMax = 100_000;

export function draftIdOf(replyId: string, position: number): string {
  return `${replyId}-${position + 1}`;
}

export function replyIdOf(draftId: string): string {
  return draftId.replace(/-\d+$/, "");
}

/** An out-of-office reply or a bounce is no answer, so the reminder still goes. */
export function isAnswer({ kind }: Reply): boolean {
  return kind !== "automatic" && kind !== "bounce";
}

/**
 * Only a mail server's own report, of this very message and address, counts with no person. An
 * answer disproves it, since a mailbox can keep a copy and then fail to forward another.
 */
export function provesBounce(
  { via, mail: { bounce } }: Reply,
  sent: OutgoingMail,
  earlier: Reply[],
): boolean {
  const isAnswered = earlier.some(
    (reply) => isAnswer(reply) && reply.rfqId === sent.rfqId && reply.orderId === sent.orderId,
  );
  return (
    via === "inbox" &&
    !isAnswered &&
    bounce?.isStandard === true &&
    bounce.messageId === sent.messageId &&
    bounce.recipient?.toLowerCase() === sent.to.toLowerCase()
  );
}

/** Why a person may not take this reply as that answer to an order, if so. */
export function misreadingRefusal(
  { kind }: Reply,
  answer: "confirmed" | "declined",
): Refusal | null {
  if (kind !== "automatic" && (kind !== "bounce" || answer === "declined")) return null;
  return conflict(
    "not_an_answer",
    `A machine wrote this, so it does not show that they ${answer} it.`,
  );
}

export const standings = [
  "quoted",
  "declined",
  "answered",
  "undelivered",
  "waiting",
  "overdue",
] as const;

/** Where a request stands, by the forwarder's last word on it. */
export function standingOf(
  { id, replyBy }: Rfq,
  { outgoing, replies, now }: { outgoing: OutgoingMail[]; replies: Reply[]; now: Instant },
): (typeof standings)[number] {
  const theirs = replies.filter(({ rfqId, orderId }) => rfqId === id && !orderId);
  const isQuote = ({ kind, drafts }: Reply) =>
    kind === "quote" || drafts.some(({ optionId }) => optionId);
  const last = theirs.findLast((reply) => reply.kind === "decline" || isQuote(reply));
  if (last) return isQuote(last) ? "quoted" : "declined";
  if (theirs.some(isAnswer)) return "answered";

  const request = outgoing.find(({ rfqId, purpose }) => rfqId === id && purpose === "request");
  const isBounced = theirs.some(({ kind }) => kind === "bounce");
  if (isBounced || !["waiting", "sending", "sent"].includes(request?.status ?? ""))
    return "undelivered";
  return now < replyBy ? "waiting" : "overdue";
}

const kindNames: Record<ReplyKind, string> = {
  quote: "A quote",
  decline: "A refusal",
  automatic: "An automatic reply",
  bounce: "A bounce",
  other: "A message",
};

/** The entry that keeps a reply in its case's evidence. Its statement has none of the sender's words. */
export function replyReceived(reply: Reply, caseId: string, rfq?: Rfq, bytes?: Uint8Array): Change {
  const { id, mail } = reply;
  const texts = [mail.text, ...mail.attachments.flatMap(({ text }) => text ?? [])];
  const text = untrusted(withoutToken(texts.join("\n\n"), rfq?.token).slice(0, journaledLengthMax));
  const message = {
    from: mail.from,
    to: null,
    subject: mail.subject,
    text,
    sha256: bytes && sha256Hex(bytes),
  };

  const source = rfq?.forwarder.name ?? "mail";
  const about = reply.orderId ?? rfq?.id ?? "our update";
  const stranger = reply.isFromStranger ? " Its sender is not the address that we wrote to." : "";
  const statement = `${kindNames[reply.kind]} came in answer to ${about}, as ${id}.${stranger}`;
  const steering = text.untrusted
    .split("\n")
    .map((line) => untrusted(line.slice(0, 1000)))
    .find(readsLikeInstruction);
  const evidence = [
    statedEvidence("system", source, statement),
    ...(steering ? [quotedEvidence(source, steering)] : []),
  ];
  return { type: "mail.received", mail: { id, caseId, message: withoutBlanks(message) }, evidence };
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
