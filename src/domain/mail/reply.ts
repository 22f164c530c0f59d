import { sha256Hex } from "../canonical.ts";
import { quotedEvidence, statedEvidence } from "../case/evidence.ts";
import type { Change } from "../case/shipment-record.ts";
import type { Offer } from "../freight/offer.ts";
import type { PricedOffer } from "../freight/rates.ts";
import { withoutBlanks } from "../lists.ts";
import { conflict, type Refusal } from "../refusal.ts";
import { readsLikeInstruction, untrusted } from "../text.ts";
import type { Instant } from "../time.ts";
import type { ReceivedMail } from "./mailbox.ts";
import { type OutgoingMail, withoutToken } from "./outgoing.ts";
import type { Party } from "./parties.ts";
import type { OrderReading, ReplyKind } from "./reading.ts";
import type { AnyRfq } from "./shared-rfq.ts";

export const replyRoutes = ["inbox", "paste", "file", "link"] as const;

/** A message that came to the desk. It changes nothing until a person acts on it. */
export interface Reply {
  id: string;
  /** Null while it matches nothing, and in answer to a request that several cases share. */
  caseId: string | null;
  rfqId: string | null;
  orderId: string | null;
  /** The letter that it answers, and who that was to. */
  letterId?: string;
  party?: Party;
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
  /** Set instead, where it answers a shared request. */
  sharedQuoteId?: string;
}

export function isMatched({ caseId, rfqId }: Reply): boolean {
  return caseId !== null || rfqId !== null;
}

export const repliesPerCaseMax = 500;
/** The rest of a longer message stays with the desk, and the evidence has the hash of its bytes. */
const journaledLengthMax = 100_000;

/** An out-of-office reply or a bounce is no answer, so the reminder still goes. */
export function isAnswer({ kind }: Pick<Reply, "kind">): boolean {
  return kind !== "automatic" && kind !== "bounce";
}

/** An answer to this order has come, and no person has dealt with it yet. */
export function hasUnreadAnswer(
  replies: Pick<Reply, "kind" | "orderId" | "needsPerson">[],
  orderId: string,
): boolean {
  return replies.some((reply) => isAnswer(reply) && reply.orderId === orderId && reply.needsPerson);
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
    (reply) =>
      isAnswer(reply) &&
      (sent.letter
        ? reply.letterId === sent.id
        : reply.rfqId === sent.rfqId && reply.orderId === sent.orderId),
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
  rfq: AnyRfq,
  { outgoing, replies, now }: { outgoing: OutgoingMail[]; replies: Reply[]; now: Instant },
): (typeof standings)[number] {
  const { id, replyBy } = rfq;
  const theirs = replies.filter(({ rfqId, orderId }) => rfqId === id && !orderId);
  const isQuote = ({ kind, drafts }: Reply) =>
    kind === "quote" || drafts.some(({ optionId, sharedQuoteId }) => optionId ?? sharedQuoteId);
  const last = theirs.findLast((reply) => reply.kind === "decline" || isQuote(reply));
  if (last) return isQuote(last) ? "quoted" : "declined";
  if (rfq.caseId && rfq.sharedQuote) return "quoted";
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
export function replyReceived(reply: Reply, rfq?: AnyRfq, bytes?: Uint8Array): Change {
  const { id, caseId, mail } = reply;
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
  const about = reply.orderId ?? rfq?.id ?? "our message";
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
