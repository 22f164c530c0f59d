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

/**
 * A booking has up to two references, and its request's need only work until it has its own. So
 * the newest is read first, and one that a booking accounts for is not read, or not missed.
 */
export async function readBookings(
  handles: string[],
  get: (handle: string) => Promise<Exchange>,
): Promise<Exchange[]> {
  const found: { held: DcsaBooking; reply: Exchange }[] = [];
  const missing: { handle: string; reply: Exchange }[] = [];
  const isFound = (handle: string) =>
    found.some(({ held }) =>
      [held.carrierBookingReference, held.carrierBookingRequestReference].includes(handle),
    );

  for (const handle of handles.toReversed()) {
    if (isFound(handle)) continue;
    const reply = await get(handle);
    if (reply.kind !== "response") return [reply];
    const held = reply.status === 200 && read(reply.body, booking);
    if (held) found.push({ held, reply });
    else if (reply.status === 404) missing.push({ handle, reply });
    else return [reply];
  }

  // A confirmed booking need not say which request it came from.
  const hidesItsRequest = found.some(({ held }) => !held.carrierBookingRequestReference);
  const unexplained = hidesItsRequest ? [] : missing.filter(({ handle }) => !isFound(handle));
  return [...unexplained, ...found].map(({ reply }) => reply);
}

/** Two reads may be of one booking. */
export function bookingsAnswer(reads: Exchange[], approved: Approved): Answer<CarrierBooking> {
  return answerFrom(reads, (held) => [recordOf(held, approved)]);
}

export function cancellationAnswer(exchange: Exchange): Answer<CarrierCancellation> {
  return answerFrom([exchange], cancellationsOf);
}

/** A 202 or 409 means "busy", and a 404 may mean "not yet". None of them is an empty answer. */
function answerFrom<Record>(
  reads: Exchange[],
  recordsOf: (held: DcsaBooking) => Record[],
): Answer<Record> {
  const found = new Map<string | undefined, { held: DcsaBooking; raw: string }>();
  for (const exchange of reads) {
    if (exchange.kind !== "response") return answerToSilence(exchange);
    if (exchange.status !== 200) return answerToStatus(exchange.status);
    const held = read(exchange.body, booking);
    if (!held) return noAnswer("unreadable_reply");
    const name = held.carrierBookingReference ?? held.carrierBookingRequestReference;
    found.set(name, { held, raw: exchange.body });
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
