import type {
  Answer,
  CancellationLookupHints,
  CarrierBooking,
  CarrierCancellation,
  Confirmation,
  Refund,
  Reply,
} from "../../domain/booking/connector.ts";
import { untrusted } from "../../domain/text.ts";
import type { Exchange } from "../exchange.ts";
import {
  answerToSilence,
  answerToStatus,
  noAnswer,
  read,
  replyToSilence,
  unauthorized,
  unknown,
} from "../wire.ts";
import { errorIn } from "./errors.ts";
import { type Bought, bought, confirmationOf, refundOf, unbought } from "./shipment.ts";

interface Purchase {
  shipmentId: string;
  rateId: string;
}

export function purchaseReply(exchange: Exchange, { shipmentId, rateId }: Purchase) {
  return replyFrom<Confirmation>(exchange, shipmentId, (shipment, raw) => ({
    kind: "done",
    effect: confirmationOf(shipment, rateId),
    raw: untrusted(raw),
  }));
}

export function refundReply(exchange: Exchange, shipmentId: string) {
  return replyFrom<Refund>(exchange, shipmentId, (shipment, raw) => {
    const effect = refundOf(shipment);
    if (effect) return { kind: "done", effect, raw: untrusted(raw) };
    if (!shipment.refund_status) return unknown("unreadable_reply");
    return { kind: "declined", reason: untrusted(`refund_status: ${shipment.refund_status}`) };
  });
}

export function purchaseAnswer(exchange: Exchange, { shipmentId, rateId }: Purchase) {
  return answerFrom<CarrierBooking>(exchange, shipmentId, (shipment) => {
    const confirmation = confirmationOf(shipment, rateId);
    const { bookingReference, cost } = confirmation;
    return refundOf(shipment)
      ? [{ status: "cancelled", bookingReference, cost }]
      : [{ status: "booked", ...confirmation }];
  });
}

export function refundAnswer(exchange: Exchange, lookupHints: CancellationLookupHints) {
  return answerFrom<CarrierCancellation>(exchange, lookupHints.bookingReference, (shipment) => {
    const refund = refundOf(shipment);
    if (refund) return [{ status: "cancelled", refund }];
    if (!shipment.refund_status) return [];
    // Refused at once, the label stands. Refused weeks later, it is the money that is lost.
    return lookupHints.isConfirmed
      ? [{ status: "cancelled", refund: { status: "rejected", amount: null } }]
      : [{ status: "declined" }];
  });
}

function replyFrom<Effect>(
  exchange: Exchange,
  shipmentId: string,
  interpret: (shipment: Bought, raw: string) => Reply<Effect>,
): Reply<Effect> {
  if (exchange.kind !== "response") return replyToSilence(exchange);
  const error = errorIn(exchange);
  if (exchange.status === 401) return unauthorized(error?.reason.untrusted ?? exchange.body);
  if (error?.isRefusal) return { kind: "declined", reason: error.reason };
  if (error) return { ...unknown("unexpected_status"), remark: error.reason };
  if (exchange.status !== 200 && exchange.status !== 201) return unknown("unexpected_status");

  const shipment = read(exchange.body, bought);
  return shipment?.id === shipmentId
    ? interpret(shipment, exchange.body)
    : unknown("unreadable_reply");
}

/** A 404 is no answer. The shipment was there when it was rated, so the key is another account's. */
function answerFrom<Record>(
  exchange: Exchange,
  shipmentId: string,
  recordsOf: (shipment: Bought) => Record[],
): Answer<Record> {
  if (exchange.kind !== "response") return answerToSilence(exchange);
  if (exchange.status !== 200) return answerToStatus(exchange.status);

  const shipment = read(exchange.body, bought.or(unbought));
  if (shipment?.id !== shipmentId) return noAnswer("unreadable_reply");
  const records = shipment.selected_rate ? recordsOf(shipment) : [];
  return { kind: "answered", records, raw: untrusted(exchange.body) };
}
