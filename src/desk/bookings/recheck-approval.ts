import type { Booking, Cancellation } from "../../domain/booking/booking.ts";
import { upsert } from "../../domain/lists.ts";
import { forbidden, type Refusal } from "../../domain/refusal.ts";
import { findActor } from "../../store/access/users.ts";
import type { LockedShipment } from "../context.ts";
import { actionRefusal, approvalRefusal } from "../decisions/refusals.ts";
import { unreadConfirmationRefusal } from "../mail/unread-confirmation.ts";
import { situationWithout } from "../situation.ts";
import { clockBounds } from "./measured-time.ts";

/**
 * Whether the approval still holds. It is the approval's own check, made again under the
 * shipment's lock as if this order were not there yet, and with the approver's rights as they are now.
 * A clock that was stepped back revives no quote.
 */
export async function recheckApproval(
  order: Booking | Cancellation,
  booking: Booking,
  current: LockedShipment,
  now = clockBounds(current.services.clock, current.now).latest,
): Promise<Refusal | null> {
  const locked = { ...current, now };
  const { action, authorization } = order;
  const approver = await findActor(locked.db, authorization.approver.id);
  if (!approver) {
    return forbidden("approver_disabled", `${authorization.approver.name} no longer has access.`);
  }

  const cancellations = booking.cancellations.filter(({ id }) => id !== order.id);
  const bookings = upsert(locked.record.bookings, { ...booking, cancellations });
  const before = { ...locked, record: { ...locked.record, bookings } };
  const situation = situationWithout(booking, locked);
  return (
    actionRefusal(action, situation, before) ??
    approvalRefusal(action, { proposer: authorization.proposer, approver }, situation) ??
    (await unreadConfirmationRefusal(action, before))
  );
}

/** The last check failed, and would pass had the clock not been stepped forward. */
export async function failsOnlyByClock(
  order: Booking | Cancellation,
  booking: Booking,
  locked: LockedShipment,
): Promise<boolean> {
  const { aheadMs, earliest } = clockBounds(locked.services.clock, locked.now);
  return aheadMs > 0 && (await recheckApproval(order, booking, locked, earliest)) === null;
}
