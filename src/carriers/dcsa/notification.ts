import { z } from "zod";
import type { IncomingHeaders, NotificationReading } from "../../domain/booking/connector.ts";
import { isSignedBy, signatureHeaderOf } from "../../domain/tracking/signature.ts";
import { optional, read, readEach, reference } from "../wire.ts";

const notification = z.object({
  type: z.literal("org.dcsa.booking.v2"),
  data: z.object({
    carrierBookingRequestReference: optional(reference),
    carrierBookingReference: optional(reference),
    /** Only in a full-state notification. */
    booking: optional(z.object({ references: optional(z.array(z.unknown())) })),
  }),
});
const customersReference = z.object({ type: z.literal("CR"), value: reference });

/** Booking 2.0 names no signature, so this takes that of DCSA's Track & Trace subscriptions. */
export function readNotification(
  body: Uint8Array,
  headers: IncomingHeaders,
  secret: string,
): NotificationReading {
  const sender = { type: "dcsa", secret } as const;
  const signature = String(headers[signatureHeaderOf(sender)]);
  if (!isSignedBy(sender, signature, body)) return { kind: "bad_signature" };

  const data = read(new TextDecoder().decode(body), notification)?.data;
  const names = [data?.carrierBookingRequestReference, data?.carrierBookingReference];
  const handles = names.filter((name) => name !== undefined);
  if (handles.length === 0) return { kind: "unreadable" };

  const ours = readEach(data?.booking?.references ?? [], customersReference).values;
  return { kind: "read", handles, wireReferences: ours.map(({ value }) => value) };
}
