import { z } from "zod";
import {
  type Answer,
  type CarrierBooking,
  type CarrierCancellation,
  type Confirmation,
  type Refund,
  type Reply,
  refundStatuses,
} from "../../domain/booking/connector.ts";
import { parseMoney } from "../../domain/money.ts";
import { isStorable, untrusted } from "../../domain/text.ts";
import type { Exchange } from "../exchange.ts";

// A reply counts only when its HTTP status and its body say the same thing. Anything else could
// be a proxy's, and so says nothing about the carrier.

const money = z.object({ amount: z.string(), currency: z.string() }).transform((wire, context) => {
  const parsed = parseMoney(wire.amount, wire.currency);
  if (!parsed) context.issues.push({ code: "custom", input: wire });
  return parsed ?? z.NEVER;
});
const reference = z.string().trim().min(1).max(200).refine(isStorable);
const orNull = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? null);

const pending = z.object({ status: z.literal("pending") });
const declined = z.object({ status: z.literal("declined"), reason: orNull(z.string()) });
const booked = z.object({ status: z.literal("booked"), bookingReference: reference, cost: money });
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

export function bookingReply(exchange: Exchange): Reply<Confirmation> {
  const confirmation = booked.transform(({ bookingReference, cost }) => ({
    bookingReference,
    cost,
  }));
  return replyFrom(exchange, confirmation);
}

export function cancellationReply(exchange: Exchange): Reply<Refund> {
  const refund = cancelled.transform((body) => body.refund);
  return replyFrom(exchange, refund);
}

export function bookingsAnswer(exchange: Exchange): Answer<CarrierBooking> {
  const list = z.object({ bookings: z.array(z.union([booked, notBooked])) });
  const records = list.transform(({ bookings }) => bookings);
  return answerFrom(exchange, records);
}

export function cancellationsAnswer(exchange: Exchange): Answer<CarrierCancellation> {
  const list = z.object({ cancellations: z.array(z.union([cancelled, pending, declined])) });
  const records = list.transform(({ cancellations }) => cancellations);
  return answerFrom(exchange, records);
}

function replyFrom<Effect>(exchange: Exchange, done: z.ZodType<Effect>): Reply<Effect> {
  if (exchange.kind === "unreachable") return { kind: "not_sent" };
  if (exchange.kind === "silence") return { kind: "unknown", cause: exchange.cause };

  const unreadable = { kind: "unknown", cause: "unreadable_reply" } as const;
  switch (exchange.status) {
    case 200:
    case 201: {
      const effect = read(exchange.body, done);
      return effect ? { kind: "done", effect, raw: untrusted(exchange.body) } : unreadable;
    }
    case 202:
      return read(exchange.body, pending) ? { kind: "acknowledged" } : unreadable;
    case 422: {
      const body = read(exchange.body, declined);
      if (!body) return unreadable;
      return { kind: "declined", reason: body.reason ? untrusted(body.reason) : null };
    }
    default:
      return { kind: "unknown", cause: "unexpected_status" };
  }
}

function answerFrom<Record>(exchange: Exchange, list: z.ZodType<Record[]>): Answer<Record> {
  if (exchange.kind === "unreachable") return { kind: "no_answer", cause: "unreachable" };
  if (exchange.kind === "silence") return { kind: "no_answer", cause: exchange.cause };
  if (exchange.status !== 200) return { kind: "no_answer", cause: "unexpected_status" };

  const records = read(exchange.body, list);
  if (!records) return { kind: "no_answer", cause: "unreadable_reply" };
  return { kind: "answered", records, raw: untrusted(exchange.body) };
}

function read<Value>(body: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}
