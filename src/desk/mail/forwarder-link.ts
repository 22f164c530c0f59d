import { isInFlight } from "../../domain/booking/order.ts";
import { type LinkAnswer, readLinkAnswer } from "../../domain/mail/link-answer.ts";
import { linkExpiresAt, type Rfq } from "../../domain/mail/rfq.ts";
import { requestFacts } from "../../domain/mail/wording.ts";
import { conflict, notFound, Refused, refuseIf } from "../../domain/refusal.ts";
import { systemActorId } from "../../domain/roles.ts";
import { pastedMail } from "../../feeds/mail/read.ts";
import { rfqsBy } from "../../store/mail/forwarders.ts";
import { repliesBy } from "../../store/mail/replies.ts";
import { readShipmentContext } from "../context.ts";
import type { MailServices } from "../services.ts";
import { caseIn } from "../situation.ts";
import { orderOnThread } from "./match.ts";

import { receiveReply, unreadReply } from "./receive.ts";

// The page that a forwarder opens with no login. What it takes in is a reply like any other.

const answersMax = 20;

/** A link that has ended says nothing of what it was for. */
const ended = notFound(
  "link_ended",
  "This link is no longer open. If you have something to tell us, please reply to our e-mail.",
);

async function openLink(services: MailServices, token: string) {
  const { db } = services;
  const [rfq] = [
    ...(await rfqsBy(db, "token", [token])),
    ...(await rfqsBy(db, "order_token", [token])),
  ];
  if (!rfq) throw new Refused(ended);

  const context = await readShipmentContext(services, { kind: "case", id: rfq.caseId });
  const order = orderOnThread(context.record, rfq);
  const orderId = order?.id ?? null;
  const awaited = order && isInFlight(order) && order.action.kind === "book" ? order : undefined;

  const replies = await repliesBy(db, "rfq_id", rfq.id);
  // A reply that goes into the bundle quotes our link, and its sender has no more need of one.
  const isDisclosed = replies.some(
    ({ fileName, drafts }) => fileName && drafts.some(({ optionId }) => optionId),
  );
  const isQuoting =
    context.now < linkExpiresAt(rfq) &&
    !isDisclosed &&
    caseIn(context, rfq.caseId).status !== "closed";
  if (token === rfq.orderToken ? !awaited : !isQuoting) throw new Refused(ended);

  const given = replies.filter(({ via }) => via === "link");
  const last = given.findLast((reply) => reply.orderId === orderId);
  return { rfq, orderId, order: awaited, context, last, answers: given.length };
}

export async function viewLink(services: MailServices, token: string) {
  const { rfq, order, context, last } = await openLink(services, token);
  return {
    ...introductionOf(rfq, services),
    currency: context.policy.currency,
    order: order ? { text: order.action.message?.text ?? "", cost: order.action.cost } : null,
    lastAnswer: last ? { at: last.receivedAt, text: last.mail.text } : null,
  };
}

function introductionOf(rfq: Rfq, { mailbox }: MailServices) {
  return {
    id: rfq.id,
    from: mailbox?.from.name ?? rfq.asked.by.name,
    forwarder: rfq.forwarder.name,
    mode: rfq.terms.mode,
    facts: requestFacts(rfq),
    note: rfq.terms.note,
    replyBy: rfq.replyBy,
  };
}

export async function answerByLink(services: MailServices, token: string, given: LinkAnswer) {
  const { rfq, orderId, order, context, last, answers } = await openLink(services, token);
  if (given.kind === (order ? "quote" : "confirmation")) {
    refuseIf(conflict("link_changed", "This request has moved on. Open the link again."));
  }
  const { text, ...reading } = readLinkAnswer(given, { isToOrder: orderId !== null });
  const mail = { ...pastedMail(text), subject: `Answer by link to ${rfq.id}` };
  if (mail.text !== last?.mail.text) {
    if (answers >= answersMax) {
      refuseIf(
        conflict("too_many_answers", "This link takes no more answers. Please reply by e-mail."),
      );
    }
    const deduplicationKey = `${rfq.id} ${answers}`;
    const reply = unreadReply({ mail, via: "link", receivedAt: context.now, deduplicationKey });
    const thread = { caseId: rfq.caseId, rfq, orderId };
    await receiveReply(services, systemActorId, thread, { reply, reading });
  }
  return viewLink(services, token);
}
