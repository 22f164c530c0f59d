import type { Booking } from "../booking/booking.ts";
import { heldOf } from "../booking/spend.ts";
import { baseMoney, formatMoney } from "../money.ts";
import { dueOnWeekday, type Step, type StepInputs } from "./step.ts";

const refundWithinHours = 14 * 24;

/** A cancelled booking holds its money in the budget until it is known what came back. */
export function followRefunds(inputs: StepInputs): Step[] {
  const own = inputs.bookings.filter(({ caseId }) => caseId === inputs.case.id);
  return own.flatMap((booking) => awaitRefund(booking, inputs) ?? []);
}

function awaitRefund(booking: Booking, inputs: StepInputs): Step | null {
  const cancellation = booking.cancellations.find(
    ({ status, refund }) => status === "confirmed" && refund?.status === "pending",
  );
  // A credit note can settle the money with no refund on record.
  const heldMinor = cancellation ? heldOf(booking) : 0;
  if (!cancellation || heldMinor === 0) return null;

  const { provider } = booking.action;
  const held = formatMoney(baseMoney(heldMinor, booking.pricing));
  return {
    kind: "await_refund",
    title: `Wait for the refund from ${provider}`,
    detail: `${held} is set aside until the booking shows a refund, or that nothing is charged.`,
    ...dueOnWeekday(cancellation.statusSince, refundWithinHours, inputs),
    isWaiting: true,
    isPressing: true,
    whenDue: {
      kind: "chase_refund",
      title: `Ask ${provider} what the cancellation costs, and have a manager record it`,
    },
    subjectId: booking.id,
  };
}
