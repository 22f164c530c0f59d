import { z } from "zod";
import type {
  Answer,
  CarrierBooking,
  CarrierCancellation,
  Reply,
} from "../../domain/booking/connector.ts";
import type { Money } from "../../domain/money.ts";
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
import { booking, cancellationsOf, type DcsaBooking, recordOf, remarksOn } from "./booking.ts";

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

/** Each handle is read separately, and two handles may name one booking. */
export function bookingsAnswer(reads: Exchange[], approved: Money): Answer<CarrierBooking> {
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
