import { z } from "zod";
import type {
  Answer,
  CarrierBooking,
  CarrierCancellation,
  Reply,
} from "../../domain/booking/connector.ts";
import { untrusted } from "../../domain/text.ts";
import type { Exchange } from "../exchange.ts";
import {
  answerToSilence,
  answerToStatus,
  noAnswer,
  optional,
  type Response,
  read,
  reference,
  replyToSilence,
  unauthorized,
  unknown,
} from "../wire.ts";
import {
  type Approved,
  booking,
  cancellationsOf,
  type DcsaBooking,
  recordOf,
  remarksOn,
} from "./booking.ts";

const accepted = z.object({ carrierBookingRequestReference: reference });

const errorResponse = z.object({
  statusCode: z.int(),
  errors: z
    .array(
      z.object({
        errorCodeText: z.string(),
        errorCodeMessage: z.string(),
        property: optional(z.string()),
      }),
    )
    .min(1),
});

/** A 202 says only that the request is well formed. No reply of this standard is a booking. */
export function bookingReply(exchange: Exchange): Reply<never> {
  if (exchange.kind !== "response") return replyToSilence(exchange);
  if (exchange.status !== 202) return refusalIn(exchange, [400, 403, 429]);
  const handle = read(exchange.body, accepted)?.carrierBookingRequestReference;
  return handle ? { kind: "acknowledged", handle } : unknown("unreadable_reply");
}

export function cancellationReply(exchange: Exchange): Reply<never> {
  if (exchange.kind !== "response") return replyToSilence(exchange);
  if (exchange.status !== 202) return refusalIn(exchange, [400, 403, 404, 409, 429]);
  return { kind: "acknowledged" };
}

/** Apart from a 401, a reply is a decline only if it has the standard's error body and a final status. */
function refusalIn({ status, body }: Response, final: number[]): Reply<never> {
  const error = read(body, errorResponse);
  if (status === 401) return unauthorized(error ? reasonIn(error) : body);
  if (error?.statusCode !== status || !final.includes(status)) return unknown("unexpected_status");
  return { kind: "declined", reason: untrusted(reasonIn(error)) };
}

function reasonIn({ errors }: z.output<typeof errorResponse>): string {
  const lines = errors.map(({ errorCodeText, errorCodeMessage, property }) =>
    [errorCodeText, property, errorCodeMessage].filter(Boolean).join(": "),
  );
  return lines.join("\n");
}

/** The carrier's reply to a GET of one of a booking's two references. */
interface Read {
  handle: string;
  reply: Exchange;
}

/** Each handle is read separately, and two handles may name one booking. */
export function bookingsAnswer(reads: Read[], approved: Approved): Answer<CarrierBooking> {
  return answerFrom(reads, (held) => [recordOf(held, approved)]);
}

export function cancellationAnswer(only: Read): Answer<CarrierCancellation> {
  return answerFrom([only], cancellationsOf);
}

function bookingIn(reply: Exchange): DcsaBooking | undefined {
  return reply.kind === "response" && reply.status === 200 ? read(reply.body, booking) : undefined;
}

/** A request's reference need only work until there is a booking reference, which then answers. */
function withoutSuperseded(reads: Read[]): Read[] {
  const requestsAnswered = reads.flatMap(({ reply }) => {
    const held = bookingIn(reply);
    return held?.carrierBookingReference ? [held.carrierBookingRequestReference] : [];
  });
  return reads.filter(({ handle, reply }) => {
    if (bookingIn(reply)?.carrierBookingReference) return true;
    // A confirmed booking need not say which request it came from.
    const isGone = reply.kind === "response" && reply.status === 404;
    return !requestsAnswered.some((request) => (request ? request === handle : isGone));
  });
}

/** A 202 or 409 means "busy", and a 404 may mean "not yet". None of them is an empty answer. */
function answerFrom<Record>(
  reads: Read[],
  recordsOf: (held: DcsaBooking) => Record[],
): Answer<Record> {
  const found = new Map<string | undefined, { held: DcsaBooking; raw: string }>();
  for (const { reply } of withoutSuperseded(reads)) {
    if (reply.kind !== "response") return answerToSilence(reply);
    if (reply.status !== 200) return answerToStatus(reply.status);
    const held = read(reply.body, booking);
    if (!held) return noAnswer("unreadable_reply");
    const name = held.carrierBookingReference ?? held.carrierBookingRequestReference;
    found.set(name, { held, raw: reply.body });
  }

  const bookings = [...found.values()].map(({ held }) => held);
  const remarks = bookings.flatMap(remarksOn);
  return {
    kind: "answered",
    records: bookings.flatMap(recordsOf),
    raw: untrusted([...found.values()].map(({ raw }) => raw).join("\n")),
    ...(remarks.length > 0 && { remark: untrusted(remarks.join("\n")) }),
  };
}
