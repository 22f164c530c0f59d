import { absenceAttestableAfter } from "../../domain/booking/attestation.ts";
import {
  type Booking,
  carriageOf,
  landingOf,
  promiseMissedBy,
  recoveriesBy,
} from "../../domain/booking/booking.ts";
import { cancellableRefusal } from "../../domain/booking/cancellation.ts";
import { activeBookings, labelledIn } from "../../domain/booking/records.ts";
import { spendOf, variancesOf } from "../../domain/booking/spend.ts";
import {
  askFirstWording,
  briefingOn,
  guaranteeOf,
  holdWording,
  mismatchWording,
  statusInWords,
} from "../../domain/booking/wording.ts";
import { unitsNotCountedOn } from "../../domain/case/cover.ts";
import type { Shipment } from "../../domain/case/shipment.ts";
import { baseMoney } from "../../domain/money.ts";
import { type Actor, may } from "../../domain/roles.ts";
import { attestRefusal } from "../bookings/attest.ts";
import { clearRefusal } from "../bookings/clear-to-send.ts";
import { answerRefusal, pendingOrder, takeRefusal } from "../bookings/manual.ts";
import { remainingWaitMs } from "../bookings/measured-time.ts";
import { downtimeAffecting, historyLossAffecting } from "../bookings/pre-send-check.ts";
import { type AnyOrder, isBooking } from "../bookings/record-order.ts";
import { varianceRefusal } from "../bookings/refunds-and-variances.ts";
import { settleRefusal } from "../bookings/settle-mismatch.ts";
import {
  bookingIn,
  readShipmentContext,
  type ShipmentContext,
  type TransactionContext,
} from "../context.ts";
import { type CaseServices, capabilitiesFor } from "../services.ts";
import { downtimeRefusal } from "../workspace/pause.ts";
import { allowedAmong } from "./allowed.ts";
import { correctionActions, correctionsAllowed, moneyView } from "./booking-money.ts";

export const bookingActions = [
  "take",
  "clear_to_send",
  "explain_downtime",
  "record_answer",
  "attest_booked",
  "attest_not_booked",
  "attest_cancelled",
  "attest_not_cancelled",
  "settle",
  "propose_cancellation",
  "record_refund",
  "record_variance",
  "download_label",
  ...correctionActions,
] as const;

export async function viewBooking(services: CaseServices, actor: Actor, id: string) {
  const open = await readShipmentContext(services, { kind: "booking", id });
  return bookingView(bookingIn(open, id), actor, open);
}

export function bookingView(booking: Booking, actor: Actor, context: ShipmentContext) {
  const { mismatch } = booking;
  const { shipment, bookings } = context.record;
  const carriage = carriageOf(booking);
  return {
    ...orderView(booking, context),
    askFirst: isToBePhoned(booking) && historyLossAffecting(context) ? askFirstWording : null,
    downtime: downtimeAskedAbout(booking, context),
    carriage,
    lands: landingOf(booking, shipment.legs),
    missesPromise: promiseMissedBy(booking, shipment),
    unitsNotCounted: unitsNotCountedOn(booking.id, shipment, recoveriesBy(bookings)),
    carries: carriage ? linesCarriedBy(booking, shipment) : [],
    receipt: receiptView(booking),
    mismatch: mismatch && { cause: mismatch, message: mismatchWording[mismatch] },
    cancellations: booking.cancellations.map((cancellation) => orderView(cancellation, context)),
    standing: activeBookings(booking),
    variances: variancesOf(booking),
    spend: baseMoney(spendOf(booking), booking.pricing),
    ...moneyView(booking),
    allowed: allowedOn(booking, actor, context),
  };
}

function isToBePhoned({ action, status }: Booking): boolean {
  return action.connector.type === "manual" && ["authorized", "acknowledged"].includes(status);
}

/** The downtime, where it alone is why a person has to ask the carrier. */
function downtimeAskedAbout(booking: Booking, context: ShipmentContext) {
  const downtime = downtimeAffecting(context);
  const isHeld = booking.status === "authorized" && booking.dispatch.hold?.cause === "cannot_ask";
  const isTheCause = downtime?.from === historyLossAffecting(context);
  return isTheCause && (isHeld || isToBePhoned(booking)) ? downtime : null;
}

/** A line that has left the shipment since has no item to show. */
function linesCarriedBy({ cover }: Booking, shipment: Shipment) {
  const lines = new Map(shipment.lines.map((line) => [line.id, line]));
  return (cover?.lines ?? []).map(({ lineId, units, promisedBy, customer }) => {
    const { item, purchaseOrder } = lines.get(lineId) ?? {};
    return { lineId, units, promisedBy, customer, item, purchaseOrder };
  });
}

export function receiptView({ receipt }: Booking) {
  return receipt && { ...receipt, raw: receipt.raw.untrusted };
}

function orderView<Shown extends AnyOrder>(order: Shown, { services, now }: TransactionContext) {
  const declares = capabilitiesFor(services, order);
  const isUnknown = order.status === "unknown";
  const watch = { now, unwatchedMs: remainingWaitMs(services.clock, order, declares) };
  const settlesAt = isUnknown ? absenceAttestableAfter(order, declares, watch) : null;
  const hold = order.status === "authorized" ? order.dispatch.hold : null;
  return {
    ...order,
    waiting: hold ? { cause: hold.cause, message: holdWording(hold), since: hold.since } : null,
    ...statusInWords(order),
    guarantee: guaranteeOf(order.action.connector, order.action.kind),
    briefing: isUnknown ? briefingOn(order, declares, settlesAt) : null,
    absenceAttestableAfter: settlesAt,
  };
}

function allowedOn(booking: Booking, actor: Actor, context: ShipmentContext) {
  const order = pendingOrder(booking);
  const isCancelling = !isBooking(order);
  const isCancellable = !cancellableRefusal(booking) && activeBookings(booking).length > 0;
  const awaitsRefund = booking.cancellations.some(
    ({ refund }) => refund !== null && refund.status !== "refunded",
  );

  return allowedAmong<(typeof bookingActions)[number]>({
    take: !takeRefusal(actor, order, context),
    clear_to_send: !clearRefusal(actor, booking),
    explain_downtime: !downtimeRefusal(actor, downtimeAskedAbout(booking, context)),
    record_answer: !answerRefusal(actor, order),
    attest_booked: !attestRefusal(actor, booking, "booked", context),
    attest_not_booked: !attestRefusal(actor, booking, "not_booked", context),
    attest_cancelled: isCancelling && !attestRefusal(actor, order, "cancelled", context),
    attest_not_cancelled: isCancelling && !attestRefusal(actor, order, "not_cancelled", context),
    settle: !settleRefusal(actor, booking),
    propose_cancellation: may(actor.role, "decide") && isCancellable,
    record_refund: may(actor.role, "manage") && awaitsRefund,
    record_variance: !varianceRefusal(actor, booking),
    ...correctionsAllowed(actor, booking),
    download_label: may(actor.role, "contribute") && labelledIn(booking) !== undefined,
  });
}
