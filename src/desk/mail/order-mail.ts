import type { Booking } from "../../domain/booking/booking.ts";
import { isInFlight, type Order } from "../../domain/booking/order.ts";
import { chaseAfterMs, orderMailId, withStatus } from "../../domain/mail/outgoing.ts";
import { chaserWording } from "../../domain/mail/wording.ts";
import { plusMs } from "../../domain/time.ts";
import { findOutgoing, saveOutgoing } from "../../store/mail/outgoing.ts";
import type { LockedShipment } from "../context.ts";
import { newMail } from "./write.ts";

/**
 * Keeps an order's message, and plans its chaser, in the transaction that commits to sending it.
 * The booking engine alone sends the order or, with no mail server, the person who took it.
 */
export async function recordOrderMail(
  locked: LockedShipment,
  booking: Booking,
  order: Order,
  takenBy?: string,
) {
  const { db, now, services, record } = locked;
  const { action, wireReference } = order;
  const { message } = action;
  if (!message) return;

  const { to, subject, text } = message;
  const option = record.options.find(({ id }) => id === booking.action.optionId);
  const thread = {
    caseId: booking.caseId,
    rfqId: option?.byMail?.rfqId ?? null,
    orderId: order.id,
    to,
  };
  const id = orderMailId(wireReference, message);
  const purpose = action.kind === "book" ? "order" : "cancellation";
  const sent = newMail(locked, { ...thread, id, purpose, subject, text });
  await saveOutgoing(db, { ...withStatus(sent, takenBy ? "by_hand" : "with_order", now), takenBy });

  const wording = chaserWording(action, message, { at: now, zone: services.timeZone });
  const chaser = { ...thread, ...wording, id: `${id}.chaser`, inReplyTo: sent.messageId };
  const dueAt = plusMs(now, chaseAfterMs);
  await saveOutgoing(db, newMail(locked, { ...chaser, purpose: "chaser" }, dueAt));
}

/** Once an order has an outcome, its message is no longer offered for sending by hand. */
export async function closeOrderMail({ db, now }: LockedShipment, order: Order): Promise<void> {
  const { message } = order.action;
  if (!message || isInFlight(order)) return;
  const mail = await findOutgoing(db, orderMailId(order.wireReference, message));
  if (mail?.status === "by_hand") await saveOutgoing(db, withStatus(mail, "with_order", now));
}
