import type { Action } from "../decision/action.ts";
import { formatMoney } from "../money.ts";
import { counted } from "../text.ts";
import { formatInstant, type Instant } from "../time.ts";
import type { Cancellation, MismatchCause } from "./booking.ts";
import type { ConnectorCapabilities, ConnectorProfile } from "./capabilities.ts";
import { absenceProvableAfter, resendWindowMs } from "./dispatch.ts";
import { handlesOf } from "./handles.ts";
import type { Stage } from "./lifecycle.ts";
import { type Hold, lifecycleOf, type Order, type UnknownCause } from "./order.ts";
import type { CarrierListing } from "./purchase.ts";

// The sentences that every outlet uses, so that none of them calls an unknown booking a failure.

export const unknownCauseWording: Record<UnknownCause | "unreachable" | "unauthorized", string> = {
  timeout: "No reply came in time.",
  connection_lost: "The connection dropped before a reply came.",
  unexpected_status: "The reply was neither a yes nor a no.",
  unreadable_reply: "The reply could not be read.",
  unreachable: "The carrier could not be reached.",
  unauthorized: "The carrier did not accept our credentials. An admin needs to check them.",
  interrupted: "The server that was sending it stopped before it recorded a reply.",
  not_confirmed: "The request was taken, and no confirmation came in time.",
  conflicting_answers: "One attempt was declined, which says nothing about the others.",
  history_lost: "The database lost part of its history, in which this may have been sent.",
  already_bought: "The carrier had already sold this quote, so it was not ordered again.",
};

export const mismatchWording: Record<MismatchCause, string> = {
  other_terms: "The carrier's booking is not on the terms that were approved.",
  two_bookings: "The carrier has held more than one booking under this reference.",
  late_arrival: "A booking turned up at the carrier after this one was settled without it.",
  reversal: "The carrier cancelled the booking, though we had not asked it to.",
  not_held: "The carrier does not hold the booking that a manager vouched for.",
  made_outside: "This booking was made outside Exception Commander, without an approval.",
  already_held:
    "The carrier already held a booking for this shipment that was missing here, as after a " +
    "restore. Nothing more was sent. Check what it is for before keeping it.",
};

/** An order's status in words. Only a carrier's own system can say that it has the request. */
export function statusInWords(
  order: Order & Partial<Pick<Cancellation, "refund">>,
): Omit<Stage<string>, "next"> {
  const { label = "", meaning = "", settled = false } = lifecycleOf(order)[order.status] ?? {};
  if (order.refund && order.refund.status !== "pending") {
    return { label, meaning: "The carrier cancelled the booking.", settled };
  }
  if (order.status !== "acknowledged") return { label, meaning, settled };
  const { connector, message } = order.action;
  if (connector.type === "manual") {
    const how = message ? "e-mail by hand" : "phone through";
    const taken = `Somebody has taken it to ${how}. No answer is on record yet.`;
    return { label: "Taken, not confirmed", meaning: taken, settled };
  }
  const held = message
    ? "The e-mail has gone out, and they have not confirmed it."
    : "The carrier has the request and has not confirmed it.";
  return { label, meaning: held, settled };
}

export function holdWording({ cause, carrier }: Pick<Hold, "cause" | "carrier">): string {
  switch (cause) {
    case "no_answer":
      return `Not sent yet: ${carrier} has not answered our look-up of whether it already holds a booking for this shipment. It is asked again automatically.`;
    case "cannot_ask":
      return `Not sent yet: our records may have been put back to an earlier copy, and ${carrier} cannot be asked automatically. Ask whether it already holds a booking for this shipment. If it does, record that as made outside.`;
    case "not_listed_yet":
      return `Not sent yet: after a restart or a restore, ${carrier} is given time to list any booking made just before. It then goes by itself.`;
    case "clock_stepped":
      return "Not sent yet: the server's clock has jumped forward, and by the new time this approval no longer holds. It waits for the clock to be put right.";
  }
}

export const askFirstWording =
  "Our records may have been put back to an earlier copy, so this may have been ordered already. " +
  "First ask whether they hold a booking for this shipment. If they do, order nothing, and " +
  "record theirs as the answer.";

export function listingWording({ reference, quote, records }: CarrierListing): string {
  const statuses = records.map(({ status }) => status).join(", ");
  const place = quote ? `for the quote of ${quote.id}` : `under ${reference}`;
  return `Before sending, a look-up found ${counted(records.length, "record")} (${statuses}) ${place}.`;
}

export const onDenial =
  "Nothing is sent and nothing is spent. The case keeps its status and version, and the key stays unused.";

export const onLostReply =
  "If the carrier declines, the hold on the money is released. If its reply is lost, the outcome is " +
  "shown as unknown, the money stays held, and nothing else can be booked for this shipment until " +
  "it is settled.";

export const onCancelling = {
  onDenial: "Nothing is cancelled and nothing is sent. The booking stands as it is.",
  onLostReply:
    "If the carrier will not cancel, the booking stands. If its reply is lost, the cancellation " +
    "is shown as unknown, and nothing else can be booked for this shipment until it is settled.",
};

/** What this connector's declaration means for whoever approves a request through it. */
export function guaranteeOf(
  { type, declares }: ConnectorProfile,
  kind: Action["kind"] = "book",
): string[] {
  const order = kind === "book" ? "order" : "cancellation";
  if (type === "manual") {
    return [
      `A person ${kind === "book" ? "places" : "asks for"} this ${order}, and only one person can take it.`,
      "It is never sent again, and only a person's record of the carrier's answer settles it.",
    ];
  }
  if (type === "mail") {
    return [
      "This message is sent once and never again, even if the connection to the mail server is lost.",
      "A person accepts the forwarder's answer. Silence is chased by a message that is not an order, and a bounce is a refusal.",
    ];
  }
  const sending =
    resendWindowMs(declares) > 0
      ? `The carrier ignores a repeat for ${duration(declares.deduplicatesForSeconds)}, so a lost request may be sent again under the same reference.`
      : `The request is sent once and never again, because the carrier could take a repeat for a second ${order}.`;
  return [sending, settlingOf(declares, order)];
}

function settlingOf(
  { lookup, lookupNeedsHandle, settlesWithinSeconds }: ConnectorCapabilities,
  order: string,
): string {
  if (lookupNeedsHandle) {
    return "The carrier can be asked only by the id in its reply. If that reply is lost, it takes the carrier's notification or a manager to settle it.";
  }
  if (!lookup) return "The carrier cannot be asked what it holds, so a manager settles an unknown.";
  if (settlesWithinSeconds === null) {
    return `After a lost reply the carrier is asked what it holds. Finding the ${order} settles it; finding nothing takes a manager.`;
  }
  return `After a lost reply the carrier is asked what it holds. If it still holds nothing ${duration(settlesWithinSeconds)} after the last moment for sending, the ${order} did not go through, and you are told so.`;
}

function duration(seconds: number): string {
  if (seconds > 0 && seconds % 3600 === 0) return counted(seconds / 3600, "hour");
  if (seconds > 0 && seconds % 60 === 0) return counted(seconds / 60, "minute");
  return counted(seconds, "second");
}

/** For the person who has to ring the carrier about an unknown order. */
export function briefingOn(
  order: Order,
  declares: ConnectorCapabilities,
  settlesAt?: Instant | null,
) {
  const { action, dispatch, wireReference } = order;
  const known = [
    `It was approved by ${order.authorization.approver.name}.`,
    dispatch.sentAt && `It went out at ${formatInstant(dispatch.sentAt)}.`,
    dispatch.attempts > 1 && `${dispatch.attempts} attempts were made, under one reference.`,
    order.doubt && unknownCauseWording[order.doubt],
    dispatch.lookups > 0 && `The carrier has been asked ${counted(dispatch.lookups, "time")}.`,
  ];
  const subject =
    action.kind === "book"
      ? `a booking for ${counted(action.units, "unit")} of ${action.shipmentReference} at ${formatMoney(action.cost)}`
      : `a cancellation of ${action.bookingReference}`;

  const [handle] = handlesOf(order);
  const reference =
    action.kind === "book" && handle ? `your id ${handle}` : `our reference ${wireReference}`;

  return {
    known: known.filter((sentence) => typeof sentence === "string"),
    notKnown: `Whether ${action.provider} has made ${subject}.`,
    askTheCarrier: `Do you hold ${subject}, under ${reference}? Please only check; do not create one.`,
    whatHappensNext: outlookOf(order, declares, settlesAt),
  };
}

function outlookOf(
  order: Order,
  declares: ConnectorCapabilities,
  settlesAt?: Instant | null,
): string {
  if (!declares.lookup) return "This carrier cannot be asked automatically. Ask it yourself.";
  const provableAfter = absenceProvableAfter(order, declares);
  if (!provableAfter || order.dispatch.acknowledgedAt) {
    return "The carrier is asked automatically, but an empty answer proves nothing. Ask it yourself.";
  }
  const settles = formatInstant(settlesAt ?? provableAfter);
  const [warning, outcome] =
    order.action.kind === "book"
      ? ["Do not order it again.", "the order did not go through"]
      : ["Take it as still booked.", "the cancellation did not go through"];
  return `${warning} We keep checking with the carrier, and if it shows no sign of this after ${settles}, ${outcome}.`;
}
