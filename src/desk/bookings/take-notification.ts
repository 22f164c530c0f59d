import type { IncomingHeaders } from "../../domain/booking/connector.ts";
import { afterNotification } from "../../domain/booking/handles.ts";
import { sha256Hex } from "../../domain/canonical.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import { systemActorId } from "../../domain/roles.ts";
import { findNotified, keepNotification } from "../../store/carriers/notifications.ts";
import { withBooking } from "../context.ts";
import { type CaseServices, connectorFor, connectorNamed } from "../services.ts";
import { recordOrder } from "./record-order.ts";

export interface Delivery {
  /** The very bytes that were sent. */
  body: Uint8Array;
  headers: IncomingHeaders;
}

/** It is stored by the time this returns. One about a booking that is not ours is taken and dropped. */
export async function takeNotification(
  services: CaseServices,
  name: string,
  { body, headers }: Delivery,
) {
  const connector = connectorNamed(services, name);
  // The answer is the same for an unknown connector, so that callers cannot list connectors.
  const reading = connector?.readNotification?.(body, headers) ?? { kind: "bad_signature" };
  if (reading.kind !== "read") return reading.kind;

  const { handles, wireReferences } = reading;
  const bookingId = await findNotified(services.db, name, { handles, wireReferences });
  if (!bookingId) return "taken";

  await withBooking(services, bookingId, async (booking, locked) => {
    if (connectorFor(services, booking) !== connector) return;
    const digest = sha256Hex(body);
    const row = {
      connector: name,
      digest,
      booking_id: bookingId,
      body,
      received_at: new Date(locked.now),
    };
    if (!(await keepNotification(locked.db, row))) return;

    const statement = `A signed notification says that there is news of ${bookingId}. Its SHA-256 is ${digest}.`;
    await recordOrder(locked, booking, afterNotification(booking, handles, locked.now), {
      actorId: systemActorId,
      event: "notified",
      evidence: [statedEvidence("carrier_data", booking.action.provider, statement)],
    });
  });
  return "taken";
}
