import type { Booking } from "../../domain/booking/booking.ts";
import type { CancelContext } from "../../domain/booking/cancellation.ts";
import type { ShipmentContext } from "../context.ts";
import { connectorFor } from "../services.ts";

/** What stands in when a booking's connector is gone or points elsewhere: a person cancels it. */
export function cancelContext(
  booking: Booking,
  { services, policy }: ShipmentContext,
): CancelContext {
  const manual = services.connectors.find(({ profile }) => profile.type === "manual");
  const wentByConnector = booking.authorization.proposalId || booking.foundAt;
  const own = wentByConnector ? connectorFor(services, booking) : undefined;
  const connector = (own ?? manual)?.profile ?? booking.action.connector;
  return { booking, policy, connector };
}
