import { orderIn } from "../../domain/booking/booking.ts";
import { staleAnswerRefusal } from "../../domain/booking/forwarder-answer.ts";
import { statusInWords } from "../../domain/booking/wording.ts";
import type { Shipment } from "../../domain/case/shipment.ts";
import type { ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { rateIn } from "../../domain/decision/rated.ts";
import { missingFrom } from "../../domain/freight/scope.ts";
import { scopeOf } from "../../domain/mail/draft.ts";
import { servesLane } from "../../domain/mail/forwarder.ts";
import {
  isOrder,
  isUndelivered,
  type OutgoingMail,
  outgoingStatuses,
  purposeNames,
  settlingRefusal,
  withoutToken,
} from "../../domain/mail/outgoing.ts";
import {
  type Draft,
  isMatched,
  misreadingRefusal,
  type Reply,
  standingOf,
} from "../../domain/mail/reply.ts";
import { askRefusal } from "../../domain/mail/rfq.ts";
import { sendingRefusal } from "../../domain/mail/send-now.ts";
import type { AnyRfq, SharedRfq } from "../../domain/mail/shared-rfq.ts";
import { requestFacts } from "../../domain/mail/wording.ts";
import { conflict, found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, may } from "../../domain/roles.ts";
import type { Instant } from "../../domain/time.ts";
import { composeEml } from "../../feeds/mail/compose.ts";
import { readShipmentRecord } from "../../store/desk/shipment-records.ts";
import {
  allForwarders,
  anyRfqsBy,
  findAnyRfq,
  recentRfqs,
  rfqsBy,
  sharedRfqsOn,
} from "../../store/mail/forwarders.ts";
import {
  findOutgoing,
  outgoingBy,
  recentLetters,
  undeliveredOutgoing,
} from "../../store/mail/outgoing.ts";
import {
  bytesOfReply,
  findReply,
  readInboxState,
  repliesBy,
  repliesForPerson,
} from "../../store/mail/replies.ts";
import type { TransactionContext } from "../context.ts";
import { readShipmentContext } from "../context.ts";
import { enclosuresOf } from "../quotes/attachments.ts";
import type { MailServices, Services } from "../services.ts";
import { caseIn } from "../situation.ts";
import { allowedAmong } from "../views/allowed.ts";
import { forwarderPageUrl, termsToAsk } from "./ask.ts";

export const caseMailActions = ["ask", "add_reply", "write"] as const;
export const replyActions = [
  "confirm_draft",
  "add_draft",
  "accept_confirmation",
  "accept_decline",
  "dismiss",
  "place",
] as const;
export const outgoingActions = ["send", "open_in_mail_program", "settle", "give_up"] as const;

type Records = Pick<ShipmentRecord, "bookings" | "options">;
const offCase: Records = { bookings: [], options: [] };

/** All of a case's mail, and what asking for quotes would send. */
export async function viewCaseMail(services: MailServices, actor: Actor, caseId: string) {
  const { db } = services;
  const context = await readShipmentContext(services, { kind: "case", id: caseId });
  const outgoing = await outgoingBy(db, "case_id", [caseId]);
  const replies = await repliesBy(db, "case_id", caseId);
  // The thread for an order from a shared quote is nothing to show until that order is written.
  const rfqs = (await rfqsBy(db, "case_id", [caseId])).filter(
    ({ id, sharedQuote }) => !sharedQuote || outgoing.some(({ rfqId }) => rfqId === id),
  );
  const shared = await sharedRfqsOn(db, [caseId]);

  const mayAsk = may(actor.role, "contribute") && !askRefusal(caseIn(context, caseId));
  const { record } = context;
  return {
    ...(await mailView(services, context, actor, { rfqs, outgoing, replies }, record)),
    forwarders: await forwardersFor(db, [record.shipment], [...rfqs, ...shared]),
    toAsk: mayAsk ? await termsToAsk(context, caseId, {}) : null,
    sharedRequests: await Promise.all(shared.map((rfq) => sharedRequestInBrief(db, rfq))),
    allowed: allowedAmong<(typeof caseMailActions)[number]>({
      ask: mayAsk,
      add_reply: may(actor.role, "contribute"),
      write: may(actor.role, "decide"),
    }),
  };
}

async function sharedRequestInBrief(db: Services["db"], { id, forwarder }: SharedRfq) {
  const replies = await repliesBy(db, "rfq_id", id);
  return { id, forwarder, toRead: replies.filter(({ needsPerson }) => needsPerson).length };
}

/** The requests that these cases share, and their messages. */
export async function viewSharedMail(
  services: MailServices,
  context: TransactionContext,
  actor: Actor,
  { caseIds, toAskFor }: { caseIds: string[]; toAskFor: Shipment[] },
) {
  const { db } = services;
  const rfqs = await sharedRfqsOn(db, caseIds);
  const ids = rfqs.map(({ id }) => id);
  const outgoing = await outgoingBy(db, "rfq_id", ids);
  const replies = (await Promise.all(ids.map((id) => repliesBy(db, "rfq_id", id)))).flat();
  const mayContribute = may(actor.role, "contribute");
  return {
    ...(await mailView(services, context, actor, { rfqs, outgoing, replies }, offCase)),
    forwarders: await forwardersFor(db, toAskFor, rfqs),
    toAsk: null,
    sharedRequests: [],
    allowed: allowedAmong<(typeof caseMailActions)[number]>({
      ask: mayContribute && toAskFor.length > 0,
      add_reply: mayContribute,
      write: false,
    }),
  };
}

async function mailView(
  services: MailServices,
  { now }: TransactionContext,
  actor: Actor,
  { rfqs, outgoing, replies }: { rfqs: AnyRfq[]; outgoing: OutgoingMail[]; replies: Reply[] },
  records: Records,
) {
  const rfqOf = ({ rfqId }: { rfqId: string | null }) => rfqs.find(({ id }) => id === rfqId);
  const viewing = { actor, now, hasMailServer: services.mailbox !== undefined };
  return {
    mailbox: await viewMailbox(services),
    requests: rfqs.map((rfq) => ({
      ...rfqView(rfq),
      standing: standingOf(rfq, { outgoing, replies, now }),
    })),
    sent: outgoing
      .filter(({ status }) => status !== "dropped")
      .map((mail) => outgoingView(mail, viewing, rfqOf(mail), records)),
    replies: replies.map((reply) => replyView(reply, actor, rfqOf(reply), records)),
  };
}

async function forwardersFor(db: Services["db"], shipments: Shipment[], asked: AnyRfq[]) {
  const forwarders = (await allForwarders(db)).filter(({ isRetired }) => !isRetired);
  return forwarders.map((forwarder) => ({
    ...forwarder,
    isSuggested:
      shipments.some((shipment) => servesLane(forwarder, shipment)) &&
      !asked.some((rfq) => rfq.forwarder.id === forwarder.id),
  }));
}

const listedMax = 100;

/** Everything in the desk's mail that waits for a person, on any case or on none. */
export async function viewWaitingMail(services: MailServices, actor: Actor) {
  const { db } = services;
  const matched = await repliesForPerson(db, { isMatched: true, limit: listedMax });
  const unmatched = await repliesForPerson(db, { isMatched: false, limit: listedMax });
  const undelivered = await undeliveredOutgoing(db, listedMax);
  const rfqs = await anyRfqsBy(
    db,
    "id",
    [...matched.items, ...undelivered].flatMap(({ rfqId }) => rfqId ?? []),
  );
  const rfqOf = ({ rfqId }: { rfqId: string | null }) => rfqs.find(({ id }) => id === rfqId);
  const viewing = await viewingBy(services, actor);
  return {
    mailbox: await viewMailbox(services),
    replies: { ...matched, items: matched.items.map((reply) => replySummary(reply, rfqOf(reply))) },
    unmatched: { ...unmatched, items: unmatched.items.map((reply) => replySummary(reply)) },
    undelivered: undelivered.map((mail) => outgoingView(mail, viewing, rfqOf(mail))),
  };
}

export async function viewReply({ db }: Pick<Services, "db">, actor: Actor, id: string) {
  const reply = await readableReply(db, actor, id);
  const read = reply.caseId && (await readShipmentRecord(db, { kind: "case", id: reply.caseId }));
  return replyView(reply, actor, await findAnyRfq(db, reply.rfqId), read ? read.record : offCase);
}

export async function readReplyFile({ db }: Pick<Services, "db">, actor: Actor, id: string) {
  const { fileName } = await readableReply(db, actor, id);
  return { fileName, bytes: found(await bytesOfReply(db, id), "file", `for ${id}`) };
}

/** Mail that is on no case may be about anything, so only the desk itself reads it. */
async function readableReply(db: Services["db"], actor: Actor, id: string): Promise<Reply> {
  const reply = await findReply(db, id);
  return found(
    (reply && isMatched(reply)) || may(actor.role, "decide") ? reply : null,
    "reply",
    id,
  );
}

/** What a message which matched nothing may answer: those to its sender come first. */
export async function placesFor({ db }: Pick<Services, "db">, actor: Actor, id: string) {
  const { from } = (await readableReply(db, actor, id)).mail;
  const domainOf = (address: string | null) => address?.split("@").at(-1);
  const rankOf = (to: string) => Number(to === from) + Number(domainOf(to) === domainOf(from));
  const [requests, letters] = [await recentRfqs(db, 500), await recentLetters(db, 500)];
  return {
    items: requests
      .sort((a, b) => rankOf(b.forwarder.email) - rankOf(a.forwarder.email))
      .map(rfqView),
    letters: letters
      .flatMap(({ caseId, ...letter }) => (caseId ? { caseId, ...letter } : []))
      .sort((a, b) => rankOf(b.to) - rankOf(a.to)),
  };
}

/** A message that has not gone, whole, for a person's own mail program. */
export async function messageToSendByHand(
  { db, mailbox }: Pick<Services, "db" | "mailbox">,
  actor: Actor,
  id: string,
) {
  const mail = found(await findOutgoing(db, id), "message", id);
  if (!isToSendByHand(mail, actor)) {
    refuseIf(
      conflict(
        "not_by_hand",
        "This message has gone, or is not yours to send. It must not go twice.",
      ),
    );
  }
  const letter = { ...mail, from: mailbox?.from ?? { name: "", address: "" } };
  const eml = async () =>
    composeEml({ ...letter, attachments: await enclosuresOf(db, mail) }, { isDraft: true });
  return { ...mail, eml };
}

function isToSendByHand(mail: OutgoingMail, { id }: Actor): boolean {
  return isUndelivered(mail) && mail.status !== "waiting" && (mail.takenBy ?? id) === id;
}

async function viewMailbox(services: MailServices) {
  const { db, mailbox } = services;
  const state = mailbox?.inbox ? await readInboxState(db, mailbox.inbox.name) : undefined;
  return {
    address: mailbox?.from.address ?? null,
    fetchesReplies: Boolean(mailbox?.inbox),
    fetchError: state?.error ?? null,
    givesLinks: forwarderPageUrl(services) !== null,
  };
}

function rfqView(rfq: AnyRfq) {
  const { id, caseId, forwarder, asked, replyBy } = rfq;
  return {
    id,
    caseId,
    forwarderId: forwarder.id,
    forwarder,
    asked,
    replyBy,
    facts: requestFacts(rfq),
  };
}

/** Who looks at a message and when, and whether the desk could send it. */
interface Viewing {
  actor: Actor;
  now: Instant;
  hasMailServer: boolean;
}

export async function viewOutgoing(services: MailServices, actor: Actor, mail: OutgoingMail) {
  return outgoingView(mail, await viewingBy(services, actor));
}

async function viewingBy({ db, clock, mailbox }: MailServices, actor: Actor): Promise<Viewing> {
  return { actor, now: await clock.now(db), hasMailServer: mailbox !== undefined };
}

function outgoingView(mail: OutgoingMail, viewing: Viewing, rfq?: AnyRfq, records = offCase) {
  const { actor } = viewing;
  const { booking, order } = isOrder(mail) ? (orderIn(records.bookings, mail.orderId) ?? {}) : {};
  const mayDecide = may(actor.role, "decide");
  return {
    ...mail,
    text: withoutToken(mail.text, rfq?.token),
    what: purposeNames[mail.purpose],
    meaning:
      (mail.status === "with_order" && order && statusInWords(order).meaning) ||
      outgoingStatuses[mail.status],
    bookingId: booking?.id ?? null,
    party: mail.letter?.party ?? null,
    attachments: mail.letter?.attachments ?? [],
    allowed: allowedAmong<(typeof outgoingActions)[number]>({
      send: mayDecide && !sendingRefusal(mail, { ...viewing, replyBy: rfq?.replyBy }),
      open_in_mail_program: mayDecide && isToSendByHand(mail, actor),
      settle: mayDecide && !settlingRefusal(mail, "sent_by_hand"),
      give_up: mayDecide && !settlingRefusal(mail, "given_up"),
    }),
  };
}

function replySummary(reply: Reply, rfq?: AnyRfq) {
  const { from, subject } = reply.mail;
  return { ...reply, from, subject, forwarder: rfq?.forwarder.name ?? null };
}

function replyView(
  reply: Reply,
  actor: Actor,
  rfq: AnyRfq | undefined,
  { bookings, options }: Records,
) {
  const { mail } = reply;
  const { booking, order } = orderIn(bookings, reply.orderId) ?? {};
  const mayDecide = may(actor.role, "decide");
  const mayAccept = (answer: "confirmed" | "declined") =>
    mayDecide &&
    !misreadingRefusal(reply, answer) &&
    order !== undefined &&
    !staleAnswerRefusal(order, answer);
  const ordered = options.find(({ id }) => id === booking?.action.optionId);
  const isWithdrawn = ({ optionId }: Draft) =>
    options.some(({ id, withdrawn }) => id === optionId && withdrawn?.replacedBy === null);
  return {
    ...replySummary(reply, rfq),
    text: withoutToken(mail.text, rfq?.token),
    attachments: mail.attachments.map((each) => ({
      ...each,
      text: each.text && withoutToken(each.text, rfq?.token),
    })),
    order:
      booking && order
        ? {
            id: order.id,
            bookingId: booking.id,
            kind: order.action.kind,
            cost: order.action.cost,
            promisedBy: booking.cover?.lines[0]?.promisedBy ?? null,
            quotedEta: ordered?.quotedEta ?? ordered?.eta ?? null,
          }
        : null,
    drafts: reply.drafts.map((draft) =>
      draftView(isWithdrawn(draft) ? { ...draft, optionId: null } : draft, rfq),
    ),
    allowed: allowedAmong<(typeof replyActions)[number]>({
      confirm_draft: mayDecide && reply.drafts.length > 0,
      add_draft: mayDecide && Boolean(rfq?.caseId),
      accept_confirmation: mayAccept("confirmed"),
      accept_decline: mayAccept("declined"),
      dismiss: mayDecide && reply.needsPerson,
      place: mayDecide && !isMatched(reply),
    }),
  };
}

function draftView(draft: Draft, rfq: AnyRfq | undefined) {
  const { label, quoteNumber, mode, eta, expiresAt, quoted, doubts } = draft.offer;
  const scope = scopeOf(draft.offer);
  const warnings = [...new Set([...doubts, ...draft.warnings])];
  const terms = {
    label,
    quoteNumber,
    mode: mode ?? rfq?.terms.mode ?? null,
    eta,
    expiresAt,
    quoted,
    rate: rateIn(draft.offer),
    capacityKg: draft.offer.capacityKg ?? null,
    sharedQuoteId: draft.sharedQuoteId ?? null,
  };
  const assumed = draft.offer.scope.to
    ? []
    : ["It does not say where the price ends, so it is taken to be at the door, as we asked."];
  const working = [...draft.working, ...assumed];
  return { ...draft, ...terms, working, scope, leavesOut: missingFrom(scope) || null, warnings };
}
