import { sha256Hex } from "../canonical.ts";
import type { OrderMessage } from "../decision/action.ts";
import type { Attachment } from "../decision/attachment.ts";
import { waitMsAfter } from "../notify/schedule.ts";
import { conflict, type Refusal } from "../refusal.ts";
import { hourMs, type Instant, plusMs } from "../time.ts";
import type { Mailbox, SendResult } from "./mailbox.ts";
import { letterNames, type Party } from "./parties.ts";
import type { Wording } from "./wording.ts";

export const purposeNames = {
  request: "request for a quote",
  reminder: "reminder",
  order: "order",
  cancellation: "cancellation",
  chaser: "request to confirm",
  ...letterNames,
};
export type Purpose = keyof typeof purposeNames;

export const outgoingStatuses = {
  scheduled: "It goes out if no answer has come by then.",
  dropped: "It was no longer needed, and did not go out.",
  waiting: "It is waiting to go out.",
  sending: "It is going out.",
  sent: "It was sent.",
  unknown: "It may or may not have gone out, and is not sent again by itself.",
  refused: "The mail server refused it.",
  bounced: "It came back undelivered.",
  by_hand: "It was written with no mail server set up, and nobody has said that it was sent.",
  with_order: "The booking says how it stands.",
};
export type OutgoingStatus = keyof typeof outgoingStatuses;

/** A message from the desk. It is on record before it is sent, so that any reply finds its case. */
export interface OutgoingMail extends Wording {
  id: string;
  /** Null on a request that several cases share. */
  caseId: string | null;
  purpose: Purpose;
  rfqId: string | null;
  /** The booking or cancellation that it carries or asks about. */
  orderId: string | null;
  to: string;
  messageId: string;
  inReplyTo?: string;
  status: OutgoingStatus;
  statusSince: Instant;
  /** The next attempt or, while one is being made, when to give up on its sender. */
  dueAt: Instant | null;
  attempts: number;
  /** Why it has not gone. */
  remark: string | null;
  /** A person has seen that it did not arrive, and has taken it from there. */
  isSetAside?: true;
  /** The one person who may send this order from their own mail program. */
  takenBy?: string;
  /** Set on what a person wrote from the case. */
  letter?: {
    party: Party;
    disputeId?: string;
    customer?: string;
    /** The recovery leg that it is about. */
    bookingId?: string;
    claimId?: string;
    writtenAt: Instant;
    attachments: Pick<Attachment, "id" | "fileName" | "sha256">[];
  };
}

export function isOrder({ purpose }: OutgoingMail): boolean {
  return purpose === "order" || purpose === "cancellation";
}

/** Long enough for a forwarder to book, and short enough to order elsewhere on the same day. */
export const chaseAfterMs = 2 * hourMs;

export function messageIdOf(id: string, mailbox: Pick<Mailbox, "from"> | undefined): string {
  return `<${id}@${mailbox?.from.address.split("@").at(-1) ?? "exception-commander.invalid"}>`;
}

/** The same order always has the same id, by which mail systems drop a copy of it. */
export function orderMailId(wireReference: string, { to, text }: OrderMessage): string {
  return `${wireReference}.${sha256Hex(`${to}\n${text}`).slice(0, 8)}`;
}

export function withStatus(
  mail: OutgoingMail,
  status: OutgoingStatus,
  now: Instant,
  rest: Partial<Pick<OutgoingMail, "dueAt" | "remark" | "attempts">> = {},
): OutgoingMail {
  return { ...mail, status, statusSince: now, dueAt: null, remark: null, ...rest };
}

/** Only a message that certainly did not go is tried again. */
export function afterAttempt(mail: OutgoingMail, result: SendResult, now: Instant): OutgoingMail {
  switch (result.kind) {
    case "accepted":
      return withStatus(mail, "sent", now);
    case "unknown":
      return withStatus(mail, "unknown", now);
    case "refused":
      return withStatus(mail, "refused", now, { remark: result.reason });
    case "not_sent": {
      const dueAt = plusMs(now, waitMsAfter(mail.attempts));
      return withStatus(mail, "waiting", now, { dueAt, remark: result.reason });
    }
  }
}

type Delivery = Pick<OutgoingMail, "status" | "remark" | "isSetAside">;

/** It did not arrive as far as we know, and nobody will send it again. */
export function isGivenUp({ status, isSetAside }: Delivery): boolean {
  return status === "dropped" || (isSetAside === true && status !== "sent");
}

/** It has not reached its recipient as far as we know, and a person should look at it. */
export function isUndelivered({ status, remark, isSetAside }: Delivery): boolean {
  if (isSetAside) return false;
  if (status === "waiting") return remark !== null;
  return ["unknown", "refused", "bounced", "by_hand"].includes(status);
}

export function settlingRefusal(
  mail: OutgoingMail,
  outcome: "sent_by_hand" | "given_up",
): Refusal | null {
  if (outcome === "given_up" && isOrder(mail)) {
    return conflict(
      "order_stands",
      "If the order was never sent, record it as declined on its booking.",
    );
  }
  if (isUndelivered(mail)) return null;
  return conflict(
    "not_undelivered",
    `There is nothing to settle. ${outgoingStatuses[mail.status]}`,
  );
}

/** A link for quoting is a secret of the forwarder's, so the case and its bundle leave it out. */
export function withoutToken(text: string, token: string | undefined): string {
  return token ? text.replaceAll(token, "…") : text;
}
