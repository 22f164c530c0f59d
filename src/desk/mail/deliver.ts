import assert from "node:assert/strict";
import { orderIn } from "../../domain/booking/booking.ts";
import { isInFlight } from "../../domain/booking/order.ts";
import { apartFromClaims } from "../../domain/case/case.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import {
  afterAttempt,
  isOrder,
  type OutgoingMail,
  settlingRefusal,
  withStatus,
} from "../../domain/mail/outgoing.ts";
import { hasUnreadAnswer, isAnswer } from "../../domain/mail/reply.ts";
import { overtakenRefusal, sendingRefusal } from "../../domain/mail/send-now.ts";
import { leaseMsFor } from "../../domain/notify/schedule.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal, systemActorId } from "../../domain/roles.ts";
import { plusMs } from "../../domain/time.ts";
import { casesWithIds } from "../../store/desk/cases.ts";
import { allForwarders, findAnyRfq, findRfq } from "../../store/mail/forwarders.ts";
import { dueOutgoing, findOutgoing, outgoingBy, saveOutgoing } from "../../store/mail/outgoing.ts";
import { repliesBy } from "../../store/mail/replies.ts";
import { enteredBy } from "../entered-evidence.ts";
import { workBatch } from "../health/set-aside.ts";
import { enclosuresOf } from "../quotes/attachments.ts";
import type { CaseServices } from "../services.ts";
import { caseIn } from "../situation.ts";
import { journalMail, type LockedRequest, type LockedThread, withThread } from "./thread.ts";
import { describeMail, mailUpdated, mailWritten, recordOutcome } from "./write.ts";

/** Takes the next message that is due. Returns how many it took, which is one or none. */
export function deliverNextMail(services: CaseServices): Promise<number> {
  const { db, clock } = services;
  return workBatch<OutgoingMail>(services, {
    job: "delivery of mail",
    limit: 1,
    find: async (limit) => dueOutgoing(db, await clock.now(db), limit),
    recordOf: ({ id }) => id,
    work: (due) => Promise.all(due.map((mail) => deliver(services, mail))),
  });
}

/** As with an order, `sending` is committed first, so that a crash never sends a second copy. */
async function deliver(services: CaseServices, due: OutgoingMail): Promise<void> {
  const attachments = await enclosuresOf(services.db, due);
  const claimed = await withMail(services, due, claim);
  // The claim has brought the settings up to date.
  const { mailbox } = services;
  if (!claimed || !mailbox) return;

  const { messageId, to, subject, text, inReplyTo } = claimed;
  const result = await mailbox.send({
    messageId,
    from: mailbox.from,
    to,
    subject,
    text,
    inReplyTo,
    attachments,
  });
  await withMail(services, claimed, async (mail, locked) => {
    // Its bounce can be read before the mail server's answer is stored.
    if (mail.status === "bounced") return;
    const after = afterAttempt(mail, result, locked.now);
    const isRetry = after.status === "waiting" && after.attempts > 1;
    await (isRetry ? saveOutgoing(locked.db, after) : recordOutcome(locked, after));
  });
}

function withMail<Result>(
  services: CaseServices,
  { id, ...thread }: OutgoingMail,
  work: (mail: OutgoingMail, locked: LockedThread) => Promise<Result>,
): Promise<Result> {
  return withThread(services, thread, async (locked) =>
    work(found(await findOutgoing(locked.db, id), "message", id), locked),
  );
}

/** Moves a due message on, and returns it if it is to be sent now. */
async function claim(mail: OutgoingMail, locked: LockedThread): Promise<OutgoingMail | null> {
  const { db, now } = locked;
  if (!mail.dueAt || mail.dueAt > now) return null;
  if (mail.status === "sending") {
    await recordOutcome(locked, withStatus(mail, "unknown", now));
    return null;
  }

  const next = await nextStateOf(mail, locked);
  await saveOutgoing(db, next);
  if (mail.status === "scheduled" && next.status !== "dropped") {
    const why = statedEvidence(
      "system",
      "mail",
      `With no answer yet, wrote a ${describeMail(mail)}.`,
    );
    await journalMail(locked, systemActorId, mailWritten(mail, why, await findRfq(db, mail.rfqId)));
  }
  return next.status === "sending" ? next : null;
}

async function nextStateOf(mail: OutgoingMail, locked: LockedThread): Promise<OutgoingMail> {
  const { now, services } = locked;
  if (!(await isStillNeeded(mail, locked))) return withStatus(mail, "dropped", now);
  if (!services.mailbox) return withStatus(mail, "by_hand", now);
  const dueAt = plusMs(now, leaseMsFor(services.mailbox.timeoutMs));
  return withStatus(mail, "sending", now, { dueAt, attempts: mail.attempts + 1 });
}

async function isStillNeeded(mail: OutgoingMail, locked: LockedThread): Promise<boolean> {
  if ("rfq" in locked) return isNeededByAny(mail, locked);
  const { db, record, now } = locked;
  assert(mail.caseId);
  if (mail.letter) return true;
  const { status, unsettled } = apartFromClaims(caseIn(locked, mail.caseId));
  if (mail.purpose === "request") return status !== "closed";

  // A chaser or a reminder follows an earlier message that has had no answer.
  const [earlier] = await outgoingBy(db, "message_id", [mail.inReplyTo ?? ""]);
  const answers = (await repliesBy(db, "case_id", mail.caseId)).filter(isAnswer);
  if (mail.purpose === "chaser") {
    const order = orderIn(record.bookings, mail.orderId)?.order;
    if (!order || !isInFlight(order)) return false;
    return earlier?.status !== "by_hand" && !hasUnreadAnswer(answers, order.id);
  }

  const mayHaveArrived = earlier?.status === "sent" || earlier?.status === "unknown";
  const isOpen = now < ((await findRfq(db, mail.rfqId))?.replyBy ?? now);
  const isAnswered = answers.some(({ rfqId }) => rfqId === mail.rfqId);
  return mayHaveArrived && isOpen && !isAnswered && status === "detected" && !unsettled;
}

/** A shared request, or its reminder, goes while any of its cases still needs it. */
async function isNeededByAny(mail: OutgoingMail, { db, rfq, now }: LockedRequest) {
  const statuses = (await casesWithIds(db, rfq.caseIds)).map(({ status }) => status);
  if (mail.purpose === "request") return statuses.some((status) => status !== "closed");

  const [earlier] = await outgoingBy(db, "message_id", [mail.inReplyTo ?? ""]);
  const mayHaveArrived = earlier?.status === "sent" || earlier?.status === "unknown";
  const isAnswered = (await repliesBy(db, "rfq_id", rfq.id)).some(isAnswer);
  return mayHaveArrived && now < rfq.replyBy && !isAnswered && statuses.includes("detected");
}

/** A person has sent it from their own mail program, or has given up on it. Nothing more is tried. */
export async function settleOutgoing(
  services: CaseServices,
  actor: Actor,
  id: string,
  outcome: "sent_by_hand" | "given_up",
): Promise<void> {
  refuseIf(permissionRefusal(actor, "decide"));
  const stored = found(await findOutgoing(services.db, id), "message", id);
  await withMail(services, stored, async (mail, locked) => {
    refuseIf(settlingRefusal(mail, outcome));
    const isSent = outcome === "sent_by_hand";
    const status = mail.status === "waiting" || mail.status === "by_hand" ? "dropped" : mail.status;
    const ended = isSent ? "sent" : status;
    const settled = withStatus(mail, isOrder(mail) ? "with_order" : ended, locked.now);
    await saveOutgoing(locked.db, { ...settled, isSetAside: true });

    const statement = `${isSent ? "Sent by hand" : "Gave up on"} the ${describeMail(mail)}.`;
    await journalMail(locked, actor.id, mailUpdated(mail, enteredBy(actor, statement)));
  });
}

/** For a request that was written before mail was set up, or that the mail server refused. */
export async function sendNow(services: CaseServices, actor: Actor, id: string): Promise<void> {
  refuseIf(permissionRefusal(actor, "decide"));
  const stored = found(await findOutgoing(services.db, id), "message", id);
  await withMail(services, stored, async (mail, locked) => {
    const { db, now } = locked;
    const rfq = await findAnyRfq(db, mail.rfqId);
    const hasMailServer = services.mailbox !== undefined;
    refuseIf(sendingRefusal(mail, { hasMailServer, replyBy: rfq?.replyBy, now }));
    assert(rfq);
    const since = {
      forwarder: (await allForwarders(db)).find((each) => each.id === rfq.forwarder.id),
      isNeeded: await isStillNeeded(mail, locked),
    };
    refuseIf(overtakenRefusal(mail, since));
    await saveOutgoing(db, withStatus(mail, "waiting", now, { dueAt: now }));

    const statement = `Had the desk send the ${describeMail(mail)}.`;
    await journalMail(locked, actor.id, mailUpdated(mail, enteredBy(actor, statement)));
  });
}
