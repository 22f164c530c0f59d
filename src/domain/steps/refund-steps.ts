import { formatMoney } from "../money.ts";
import { dueOnWeekday, type Step, type StepInputs } from "./step.ts";

const refundWithinHours = 14 * 24;

/** A cancelled booking holds its money in the budget until a manager says what came back. */
export function followRefunds(inputs: StepInputs): Step[] {
  return inputs.bookings
    .filter(({ caseId }) => caseId === inputs.case.id)
    .flatMap(({ cancellations }) => cancellations)
    .filter(({ status, refund }) => status === "confirmed" && refund?.status === "pending")
    .map(({ action, statusSince }) => ({
      kind: "await_refund",
      title: `Wait for the refund from ${action.provider}`,
      detail:
        `${formatMoney(action.cost)} is set aside until a manager records the refund on the ` +
        "cancelled booking, or that nothing will be charged.",
      ...dueOnWeekday(statusSince, refundWithinHours, inputs),
      isWaiting: true,
      isPressing: true,
      whenDue: { kind: "chase_refund", title: `Ask ${action.provider} for the refund` },
      subjectId: action.bookingId,
    }));
}
