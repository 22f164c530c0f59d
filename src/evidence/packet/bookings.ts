import {
  type Booking,
  type Cancellation,
  carriageOf,
  ordersOf,
} from "../../domain/booking/booking.ts";
import type { Order } from "../../domain/booking/order.ts";
import { isWithdrawn } from "../../domain/booking/withdrawal.ts";
import { isFinal } from "../../domain/finance/billing.ts";
import { counted } from "../../domain/text.ts";
import type { Audit } from "../bundle/format.ts";
import type { History } from "../bundle/history.ts";
import { inDeskWords } from "./desk-words.ts";
import { amount, code, facts, inert, person, time, words } from "./markdown.ts";

// These sentences are the format's own, so that rewording the console changes no old packet.

const notYet = "None has been observed.";
const effects: Record<string, string> = {
  authorized: "None. Nothing has been sent.",
  refused: "None. The last check stopped it, and nothing was sent.",
  sending: `${notYet} The request is on its way.`,
  acknowledged: `${notYet} The carrier has the request and has not confirmed it.`,
  unknown: "Unknown. The carrier may or may not have carried it out.",
  declined: "None. The carrier said no to the only attempt that was made.",
  not_booked: "None. Its absence was proven, or attested by a manager.",
  not_cancelled: "None. Its absence was proven, or attested by a manager.",
  mismatch: "The carrier's books differ from what was approved. A manager must settle it.",
  booked: "The booking was seen to exist.",
  cancelled: "The booking existed, and its cancellation was confirmed.",
  confirmed: "The carrier cancelled the booking.",
};

const bases: Record<string, string> = {
  reply: "the carrier's reply",
  lookup: "a look-up at the carrier",
  attestation: "a person's word",
};

/** The packet's opening summary, for somebody who reads no further. */
export function outcomeOf({ outlook }: Audit, { records }: History): string {
  if (records.bookings.length > 0) return records.bookings.map(summaryOf).join("\n\n");
  const advice = outlook && records.case?.status === "detected" ? outlook.assessment : null;
  if (!advice) return "Nothing was booked, and nothing was spent.";
  const { action, reason } = advice.recommendation;
  return `Nothing has been booked. The recommendation is to **${inert(action)}**. ${inert(reason)}`;
}

function summaryOf(booking: Booking): string {
  const { id, status, action, authorization, receipt } = booking;
  if (isWithdrawn(booking))
    return `Booking ${inert(id)} was **withdrawn**, and nothing was spent on it.`;
  const carriage = carriageOf(booking);
  const units = carriage ? counted(carriage.units, "unit") : "an unknown number of units";
  const goods = `${units} with ${inert(action.provider)}`;
  const authority = authorization.proposalId
    ? `approved at ${amount(action.cost)} by ${person(authorization.approver)}`
    : `quoted at ${amount(action.cost)} and made with no approval`;
  const terms = receipt?.corrections
    ? ` As corrected, it is ${code(receipt.bookingReference)}, for ${amount(receipt.cost)}.`
    : "";
  return `Booking ${inert(id)} is **${words(status)}**: ${goods}, ${authority}.${terms}`;
}

export function bookingsSection({ format }: Audit, { records }: History): string[] {
  if (records.bookings.length === 0) return [];
  return [
    "## Bookings",
    "Authorization, acknowledgement and effect are three facts. None implies the next.",
    ...records.bookings.flatMap((booking) => [
      ...account(booking, format, bookingDetails(booking, format)),
      ...booking.cancellations.flatMap((each) => account(each, format, cancellationDetails(each))),
    ]),
  ];
}

function effectOf(order: Order, format: Audit["format"]): string {
  if (isWithdrawn(order)) return "None. A person withdrew it.";
  const { type } = order.action.connector;
  if (order.status === "acknowledged" && format !== "scx-bundle/1") {
    if (type === "manual") return `${notYet} A person has taken it, and has recorded no answer.`;
    if (type === "mail") return `${notYet} The e-mail went out, and is not confirmed.`;
  }
  return inDeskWords(effects[order.status] ?? words(order.status), format);
}

function account(
  order: Order,
  format: Audit["format"],
  details: Parameters<typeof facts>[0],
): string[] {
  return [
    `### ${inert(order.id)}: ${words(order.status)}`,
    facts({
      "**Authorization**": authorizationOf(order),
      Sending: sendingOf(order),
      "**Acknowledgement**": acknowledgementOf(order),
      "**Effect**": effectOf(order, format),
      "Why it is unknown": order.doubt && words(order.doubt),
      [isWithdrawn(order) ? "Withdrawal" : "Why it was refused"]:
        order.refusal && inert(order.refusal.message),
      ...details,
      "Our reference": code(order.wireReference),
    }),
  ];
}

function authorizationOf({ authorization: { proposalId, approver, at } }: Order): string {
  const by = `${person(approver)} at ${time(at)}`;
  if (proposalId) return `${inert(proposalId)} was approved by ${by}.`;
  return `None. It was made outside Exception Commander, and recorded by ${by}.`;
}

function sendingOf({ dispatch: { attempts, sentAt, lookups }, action }: Order): string {
  if (attempts === 0) return "Nothing was sent.";
  const asked = lookups > 0 ? ` The carrier was asked ${counted(lookups, "time")} since.` : "";
  if (!sentAt) return `It may have gone out in history that the database lost.${asked}`;
  if (action.connector.type === "manual") return `Taken to place by hand at ${time(sentAt)}.`;
  return `${counted(attempts, "attempt")}, from ${time(sentAt)}.${asked}`;
}

function acknowledgementOf(order: Order & Partial<Pick<Booking, "receipt">>): string {
  const { acknowledgedAt } = order.dispatch;
  if (order.action.connector.type === "manual") return "None from a system: a person places it.";
  if (acknowledgedAt && order.action.connector.type === "mail") {
    return `The mail server took the message at ${time(acknowledgedAt)}.`;
  }
  if (acknowledgedAt) return `The carrier said at ${time(acknowledgedAt)} that it had the request.`;
  if (order.receipt?.basis === "reply") {
    return `The carrier replied at ${time(order.receipt.observedAt)}.`;
  }
  const isAnswered = order.status === "declined" || order.status === "confirmed";
  return isAnswered ? "None apart from the outcome." : "None is on record.";
}

function bookingDetails(
  { receipt, mismatch, variances, bills = [] }: Booking,
  format: Audit["format"],
) {
  const later = variances
    .filter(({ withdrawn }) => !withdrawn)
    .map((each) => `${amount(each.amount)} ${words(each.kind)}: ${inert(each.reason)}`);
  const invoices = bills.map(
    (bill) =>
      `${code(bill.number)}, for ${amount(bill.amount)}${isFinal([bill]) ? " (final)" : ""}`,
  );
  const corrections = receipt?.corrections?.map(
    ({ bookingReference, cost, by, at }) =>
      `It said ${code(bookingReference)}, for ${amount(cost)}, until ${person(by)} corrected it at ${time(at)}.`,
  );
  return {
    Mismatch: mismatch && words(mismatch),
    Receipt:
      receipt &&
      `${code(receipt.id)}, for ${amount(receipt.cost)}. Observed at ${time(receipt.observedAt)}, ` +
        `from ${bases[receipt.basis] ?? words(receipt.basis)}.`,
    "Carrier's reference": receipt && code(receipt.bookingReference),
    "Confirmed ETA": receipt?.eta && format !== "scx-bundle/1" ? inert(receipt.eta) : null,
    Corrections: corrections?.join(" "),
    "Later charges": later.length > 0 ? later.join("; ") : null,
    Invoices: invoices.length > 0 ? invoices.join("; ") : null,
  };
}

function cancellationDetails({ refund }: Cancellation) {
  return {
    Refund: refund && `${words(refund.status)}${refund.amount ? `, ${amount(refund.amount)}` : ""}`,
  };
}

export function guaranteeSection({ terms }: Audit, { records }: History): string[] {
  const frozen = [...records.proposals, ...ordersOf(records.bookings)];
  const limits = frozen.flatMap(({ digest, action }) => {
    const sentences = terms.guarantees[digest]?.map(inert);
    return sentences ? `Through ${code(action.connector.name)}: ${sentences.join(" ")}` : [];
  });
  return [
    "## Limits of the guarantee",
    `On denial: ${inert(terms.onDenial)}`,
    `After approval: ${inert(terms.onLostReply)}`,
    ...new Set(limits),
    "An approval makes at most one booking, so long as the carrier does what its connector " +
      "declares. A receipt shows what the carrier or a person said, not that the goods moved.",
  ];
}
