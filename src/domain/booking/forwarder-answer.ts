import { conflict, type Refusal } from "../refusal.ts";
import { untrusted } from "../text.ts";
import { attestBooked, type Statement } from "./attestation.ts";
import type { Booking } from "./booking.ts";
import type { Confirmation } from "./connector.ts";
import { markDeclined } from "./dispatch.ts";
import { isInFlight, isWithCarrier, type Order } from "./order.ts";
import { afterReply, markMismatch } from "./reconcile.ts";
import { activeBookings, mergeRecords } from "./records.ts";

// What a forwarder's answer does to an order by mail, once a person has accepted it. Mail can come
// days late, so an answer that contradicts a settled booking goes to a manager as a mismatch.

export function afterConfirmation(booking: Booking, said: Confirmation, statement: Statement) {
  if (isInFlight(booking)) return attestBooked(booking, said, statement);
  const reply = { kind: "done", effect: said, raw: untrusted(statement.evidence) } as const;
  return afterReply(booking, reply, statement.now);
}

export function afterDecline(booking: Booking, { now }: Statement): Booking {
  if (isInFlight(booking)) return markDeclined(booking, now);
  const takenBack = activeBookings(booking).map(
    ({ bookingReference, cost }) => ({ status: "cancelled", bookingReference, cost }) as const,
  );
  const carrierRecords = mergeRecords(booking.carrierRecords, takenBack);
  return markMismatch({ ...booking, carrierRecords }, "reversal", now);
}

const contradicted = {
  confirmed: ["declined", "not_booked", "not_cancelled"],
  declined: ["booked"],
};

/** Why this answer would tell us nothing about the order, if so. */
export function staleAnswerRefusal(order: Order, answer: "confirmed" | "declined"): Refusal | null {
  const isNews = isInFlight(order) || contradicted[answer].includes(order.status);
  if (isWithCarrier(order) && isNews) return null;
  const message = `${order.id} is ${order.status.replace("_", " ")}, so this answer changes nothing.`;
  return conflict("not_awaiting_an_answer", message);
}
