import { type Channel, recipientsOf, type Setback } from "../../domain/notify/channel.ts";
import { messageOf } from "../../domain/notify/message.ts";
import type { Notice } from "../../domain/notify/notice.ts";
import { overtakenBy } from "../../domain/notify/outdated.ts";
import { leaseMsFor, quietMsFor, waitMsAfter } from "../../domain/notify/schedule.ts";
import { plusMs } from "../../domain/time.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import { noteAttempt } from "../../store/outbox/health.ts";
import {
  type Claimed,
  claimNext,
  endMessage,
  holdChannel,
  putBack,
} from "../../store/outbox/messages.ts";
import { readShipmentContext } from "../context.ts";
import { obstacleTo } from "../decisions/obstacles.ts";
import { tryRecord } from "../health/set-aside.ts";
import type { Services } from "../services.ts";
import { currentSituation } from "../situation.ts";
import { peopleFor, publicUrlOf } from "./settings.ts";

/**
 * Sends what is due on one channel, one message at a time. It stops at the first setback, so a
 * receiver that is down is not met with the whole backlog.
 */
export async function deliverDue(
  services: Services,
  channel: Channel,
  stop?: AbortSignal,
): Promise<void> {
  const { name, timeoutMs } = channel.profile;
  while (!stop?.aborted) {
    const now = await services.clock.now(services.db);
    const claimed = await claimNext(services.db, name, now, plusMs(now, leaseMsFor(timeoutMs)));
    if (!claimed) return;

    // A message that cannot be worded stays claimed, and is due again when its lease ends.
    let setback: Setback | null = null;
    await tryRecord(
      services,
      { job: "delivery of notifications", record: claimed.id },
      async () => {
        setback = await deliver(services, channel, claimed);
      },
    );
    if (setback) return postpone(services, claimed, setback);
  }
}

async function deliver(
  services: Services,
  channel: Channel,
  claimed: Claimed,
): Promise<Setback | null> {
  const { db, clock } = services;
  const { id, notice, recipient } = claimed;

  // Somebody who has lost their access while it waited must not be told after all.
  const people = await peopleFor(db, [channel]);
  if (!recipientsOf(notice, channel.profile, people).includes(recipient)) {
    const remark = "It was no longer meant for this recipient.";
    await endMessage(db, id, { status: "withdrawn", at: await clock.now(db), remark });
    return null;
  }

  const overtaken = await whatOvertook(services, notice);
  const message = messageOf(notice, { id, overtaken, publicUrl: publicUrlOf(services) });
  const setback = await channel.send(message, recipient);
  if (setback) return setback;

  const at = await clock.now(db);
  const remark = overtaken && `Sent as out of date. ${overtaken}`;
  await endMessage(db, id, { status: "delivered", at, remark });
  await noteAttempt(db, claimed.channel, at, null);
  return null;
}

async function whatOvertook(services: Services, notice: Notice): Promise<string | null> {
  // The cards come first, so that the file holds whatever they refer to.
  const cards = await proposalsOn(services.db, [notice.caseId]);
  const open = await readShipmentContext(services, { kind: "case", id: notice.caseId });
  const situation = await currentSituation(open, notice.caseId);
  return overtakenBy(notice, {
    situation,
    cards,
    bookings: open.record.bookings,
    obstacleTo: ({ action }) => obstacleTo(action, situation, open),
  });
}

async function postpone({ db, clock, log }: Services, claimed: Claimed, setback: Setback) {
  const { id, channel, attempts } = claimed;
  const now = await clock.now(db);
  await putBack(db, claimed, plusMs(now, waitMsAfter(attempts)), setback.error);
  if (setback.waitMs) await holdChannel(db, channel, plusMs(now, quietMsFor(setback.waitMs)));
  await noteAttempt(db, channel, now, setback);
  log.warn({ channel, messageId: id, attempts }, `A notification is waiting. ${setback.error}`);
}
