import { isWithCarrier } from "../../domain/booking/order.ts";
import { type Action, wireReferencesIn } from "../../domain/decision/action.ts";
import type { Reply } from "../../domain/mail/reply.ts";
import { conflict, type Refusal } from "../../domain/refusal.ts";
import { repliesBy } from "../../store/mail/replies.ts";
import type { ShipmentContext } from "../context.ts";

/**
 * A forwarder cannot be looked up, so its mail is the only witness to an order that we gave up on,
 * or lost in a restore. Nothing more is bought until a person has read it.
 */
export async function unreadConfirmationRefusal(
  action: Action,
  { db, record }: ShipmentContext,
): Promise<Refusal | null> {
  if (action.kind !== "book" || !record.options.some(({ byMail }) => byMail)) return null;

  const sent = record.bookings.filter(isWithCarrier);
  const givenUp = sent.filter(({ status }) => status === "declined" || status === "not_booked");
  const confirmsGivenUp = ({ orderId, answer }: Reply) =>
    answer?.kind === "confirmation" && givenUp.some(({ id }) => id === orderId);
  const answersLostOrder = ({ mail }: Reply) =>
    wireReferencesIn(mail.subject).some(
      (named) => !sent.some(({ wireReference }) => wireReference === named),
    );

  const unread = (await repliesBy(db, "case_id", action.caseId)).filter(
    ({ needsPerson }) => needsPerson,
  );
  if (!unread.some((reply) => confirmsGivenUp(reply) || answersLostOrder(reply))) return null;
  return conflict(
    "confirmation_unread",
    "A forwarder's reply suggests that it already holds an order for this shipment. Read that " +
      "first, and accept it, record it as booked outside, or put it away.",
  );
}
