import type { Booking } from "../../domain/booking/booking.ts";
import type { Order } from "../../domain/booking/order.ts";
import { chaseAfterMs, orderMailId, withStatus } from "../../domain/mail/outgoing.ts";
import { chaserWording } from "../../domain/mail/wording.ts";
import { plusMs } from "../../domain/time.ts";
import { saveOutgoing } from "../../store/mail/outgoing.ts";
import type { LockedShipment } from "../context.ts";
import { newMail } from "./write.ts";

/**
 * Keeps an order's message, and plans its chaser, in the transaction that commits to sending it.
 * The booking engine alone sends the order.
 */
export async function recordOrderMail(locked: LockedShipment, booking: Booking, order: Order) {
  const { db, now, services, record } = locked;
  const { action, dispatch, wireReference } = order;
  const { message } = action;
  if (!message || dispatch.sentAt !== now) return;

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
  await saveOutgoing(db, withStatus(sent, "with_order", now));

  const wording = chaserWording(action, message, { at: now, zone: services.timeZone });
  const chaser = { ...thread, ...wording, id: `${id}.chaser`, inReplyTo: sent.messageId };
  const dueAt = plusMs(now, chaseAfterMs);
  await saveOutgoing(db, newMail(locked, { ...chaser, purpose: "chaser" }, dueAt));
}

export function orderIn(bookings: Booking[], orderId: string | null) {
  const orders = bookings.flatMap((booking) =>
    [booking, ...booking.cancellations].map((order) => ({ booking, order })),
  );
  return orders.find(({ order }) => order.id === orderId);
}
