import type { Booking } from "../../domain/booking/booking.ts";
import { cancelledRefusal } from "../../domain/booking/cancellation.ts";
import { standsAs, type Terms, takenReferenceRefusal } from "../../domain/booking/correction.ts";
import { referenceKey } from "../../domain/finance/references.ts";
import { amountRefusal } from "../../domain/money.ts";
import { conflict, refuseIf } from "../../domain/refusal.ts";
import { lockReference } from "../../store/finance/references.ts";
import type { LockedShipment } from "../context.ts";

/** Checks what a person types about a booking. What a carrier reports never passes through here. */
export async function checkTypedTerms(
  { db }: LockedShipment,
  booking: Booking,
  input: Partial<Terms>,
) {
  const { bookingReference, cost } = input;
  if (cost) refuseIf(amountRefusal(cost, booking.pricing, "cost"));
  if (!bookingReference || standsAs(booking, bookingReference)) return;
  refuseIf(cancelledRefusal(booking, bookingReference));
  const others = await lockReference(db, referenceKey(bookingReference), booking.id);
  refuseIf(takenReferenceRefusal(bookingReference, booking, others));
}

/** A reference that was withdrawn or corrected is free again, though the key made from it is not. */
export function outsideKeyFor(caseId: string, reference: string, bookings: Booking[]): string {
  const key = `${caseId}:outside:${reference}`;
  const earlier = bookings.filter(({ idempotencyKey }) => idempotencyKey.startsWith(key));
  if (earlier.some((booking) => standsAs(booking, reference))) {
    refuseIf(conflict("already_recorded", `${reference} is already on this case.`));
  }
  const isUsed = earlier.some(({ idempotencyKey }) => idempotencyKey === key);
  return isUsed ? `${key}:${bookings.length + 1}` : key;
}
