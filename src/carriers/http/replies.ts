import { z } from "zod";
import {
  type Answer,
  type CarrierBooking,
  type CarrierCancellation,
  type Confirmation,
  type QuoteAnswer,
  type Refund,
  type Reply,
  refundStatuses,
} from "../../domain/booking/connector.ts";
import { shipmentLimits } from "../../domain/case/shipment.ts";
import { parseMoney } from "../../domain/money.ts";
import { isStorable, untrusted } from "../../domain/text.ts";
import { statedTime } from "../../domain/time.ts";
import type { Exchange } from "../exchange.ts";
import {
  answerToSilence,
  answerToStatus,
  noAnswer,
  optional,
  orNull,
  read,
  readEach,
  reference,
  replyToSilence,
  strictly,
  unknown,
} from "../wire.ts";

// A reply counts only when its HTTP status and its body say the same thing. Anything else could
// be a proxy's, and so says nothing about the carrier.

const money = z
  .object({ amount: z.string(), currency: z.string() })
  .transform(strictly(({ amount, currency }) => parseMoney(amount, currency)));
const stated = z.string().transform(strictly((iso) => statedTime(iso)));

const pending = z.object({ status: z.literal("pending") });
const declined = z.object({ status: z.literal("declined"), reason: orNull(z.string()) });
const statedBooking = z.object({
  status: z.literal("booked"),
  bookingReference: reference,
  cost: money,
  // A blank or odd tracking number must not put a booking in doubt.
  trackingNumber: optional(reference).catch(undefined),
  quoteId: optional(reference).catch(undefined),
});

/** A carrier that names the quote shows when it is answering with an older purchase. */
function confirmationOf(booked: z.infer<typeof statedBooking>, quoteAsked?: string): Confirmation {
  const { bookingReference, cost, trackingNumber, quoteId } = booked;
  return {
    bookingReference,
    cost,
    ...(trackingNumber && { trackingNumber }),
    ...(quoteId && quoteAsked && quoteId !== quoteAsked && { isOtherQuote: true }),
  };
}

const notBooked = z.object({
  status: z.enum(["pending", "declined", "cancelled"]),
  bookingReference: orNull(reference),
  cost: orNull(money),
});
const cancelled = z.object({
  status: z.literal("cancelled"),
  refund: z
    .object({ status: z.enum(refundStatuses), amount: orNull(money) })
    .nullish()
    .transform((refund): Refund => refund ?? { status: "pending", amount: null }),
});

const refundIn = cancelled.transform(({ refund }) => refund);
const bookingsIn = z
  .object({ bookings: z.array(z.union([statedBooking, notBooked])) })
  .transform(({ bookings }) => bookings);
const cancellationsIn = z
  .object({ cancellations: z.array(z.union([cancelled, pending, declined])) })
  .transform(({ cancellations }) => cancellations);

const quote = z.object({
  quoteId: reference,
  quoteVersion: optional(z.int().min(1)),
  provider: optional(reference),
  mode: reference,
  description: optional(z.string().trim().max(500).refine(isStorable)),
  eta: orNull(stated),
  expiresAt: optional(stated),
  units: optional(z.int().min(1).max(shipmentLimits.unitsMax)),
  cost: money,
  confidence: optional(z.number().min(0).max(1)),
  surchargesFinal: optional(z.boolean()),
  capacityConfirmed: optional(z.boolean()),
  note: optional(z.string()),
});

export function quotesAnswer(exchange: Exchange, unitsAsked: number): QuoteAnswer {
  if (exchange.kind !== "response") return answerToSilence(exchange);
  if (exchange.status === 422) return declineIn(exchange.body) ?? noAnswer("unreadable_reply");
  if (exchange.status !== 200) return noAnswer("unexpected_status");

  const list = read(exchange.body, z.object({ quotes: z.array(z.unknown()) }));
  if (!list) return noAnswer("unreadable_reply");
  const { values, unreadable } = readEach(list.quotes, quote);
  const quotes = values.map(({ units = unitsAsked, note, ...terms }) => ({
    ...terms,
    unitsProtected: units,
    note: note ? untrusted(note) : undefined,
  }));
  return { kind: "quoted", quotes, unreadable, remark: null };
}

export function bookingReply(exchange: Exchange, quoteId?: string): Reply<Confirmation> {
  const reply = replyFrom(exchange, statedBooking);
  return reply.kind === "done"
    ? { ...reply, effect: confirmationOf(reply.effect, quoteId) }
    : reply;
}

export function cancellationReply(exchange: Exchange): Reply<Refund> {
  return replyFrom(exchange, refundIn);
}

export function bookingsAnswer(exchange: Exchange, quoteId?: string): Answer<CarrierBooking> {
  const answer = answerFrom(exchange, bookingsIn);
  if (answer.kind !== "answered") return answer;
  const records = answer.records.map((record) =>
    record.status === "booked"
      ? { status: record.status, ...confirmationOf(record, quoteId) }
      : record,
  );
  return { ...answer, records };
}

export function cancellationsAnswer(exchange: Exchange): Answer<CarrierCancellation> {
  return answerFrom(exchange, cancellationsIn);
}

function replyFrom<Effect>(exchange: Exchange, done: z.ZodType<Effect>): Reply<Effect> {
  if (exchange.kind !== "response") return replyToSilence(exchange);

  const unreadable = unknown("unreadable_reply");
  switch (exchange.status) {
    case 200:
    case 201: {
      const effect = read(exchange.body, done);
      return effect ? { kind: "done", effect, raw: untrusted(exchange.body) } : unreadable;
    }
    case 202:
      return read(exchange.body, pending) ? { kind: "acknowledged" } : unreadable;
    case 422:
      return declineIn(exchange.body) ?? unreadable;
    default:
      return unknown("unexpected_status");
  }
}

function declineIn(text: string) {
  const body = read(text, declined);
  return body && { kind: "declined" as const, reason: body.reason ? untrusted(body.reason) : null };
}

function answerFrom<Record>(exchange: Exchange, list: z.ZodType<Record[]>): Answer<Record> {
  if (exchange.kind !== "response") return answerToSilence(exchange);
  if (exchange.status !== 200) return answerToStatus(exchange.status);

  const records = read(exchange.body, list);
  if (!records) return noAnswer("unreadable_reply");
  return { kind: "answered", records, raw: untrusted(exchange.body) };
}
