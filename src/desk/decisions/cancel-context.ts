import type { Booking } from "../../domain/booking/booking.ts";
import type { CancelContext } from "../../domain/booking/cancellation.ts";
import { connectorFor } from "../desk.ts";
import type { OpenFile } from "../open-file.ts";

/** What stands in when a booking's connector is gone or points elsewhere: a person cancels it. */
export function cancelContext(booking: Booking, { desk, policy }: OpenFile): CancelContext {
  const manual = desk.connectors.find(({ profile }) => profile.type === "manual");
  const wentByConnector = booking.authorization.proposalId || booking.foundAt;
  const own = wentByConnector ? connectorFor(desk, booking) : undefined;
  const connector = (own ?? manual)?.profile ?? booking.action.connector;
  return { booking, policy, connector };
}
