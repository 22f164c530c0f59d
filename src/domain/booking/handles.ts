import type { Instant } from "../time.ts";
import type { Booking, Cancellation } from "./booking.ts";
import type { ConnectorCapabilities } from "./capabilities.ts";
import { markAcknowledged, withHandle } from "./dispatch.ts";
import { type Order, withDispatch } from "./order.ts";

// Some carriers cannot be asked by our reference, only by an id of their own: a handle.

/**
 * The id that was quoted, or those that the carrier has given since. Failing these, it is the one
 * that a person has attested.
 */
export function handlesOf(
  order: Order & Partial<Pick<Booking, "receipt" | "carrierRecords">>,
): string[] {
  const { action, dispatch, receipt, carrierRecords = [] } = order;
  if (action.kind === "cancel") return [action.bookingReference];
  if (action.handle) return [action.handle];
  if (!dispatch.handles) return receipt ? [receipt.bookingReference] : [];
  const appointed = carrierRecords.flatMap(({ bookingReference }) => bookingReference ?? []);
  return [...new Set([...dispatch.handles, ...appointed])];
}

/** The connector's capabilities for one order, which may have no handle to be looked up by. */
export function declaredFor(order: Order, declares: ConnectorCapabilities): ConnectorCapabilities {
  const hasNoWayToAsk = declares.lookupNeedsHandle && handlesOf(order).length === 0;
  return hasNoWayToAsk ? { ...declares, lookup: false } : declares;
}

/**
 * The carrier has the request, and news of it. Notifications repeat and overtake each other, so
 * none is believed beyond that: it makes a look-up due.
 */
export function afterNotification(booking: Booking, handles: string[], now: Instant): Booking {
  const held = markAcknowledged(handles.reduce(withHandle, booking), now);
  const cancellations = held.cancellations.map((cancellation) =>
    isOvertaken(cancellation, held)
      ? cancellation
      : withDispatch(cancellation, { notifiedAt: now }),
  );
  return { ...withDispatch(held, { notifiedAt: now }), cancellations };
}

/** Asked by handle, a carrier tells only of the last request to cancel, whichever we ask about. */
export function isOvertaken({ action }: Cancellation, booking: Booking): boolean {
  const isAskedByHandle = booking.action.handle || action.connector.declares.lookupNeedsHandle;
  const isLater = (other: Cancellation) =>
    other.action.ordinal > action.ordinal &&
    other.action.bookingReference === action.bookingReference &&
    other.dispatch.attempts > 0;
  return Boolean(isAskedByHandle) && booking.cancellations.some(isLater);
}
