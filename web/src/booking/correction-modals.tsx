import { Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal, ReasonModal } from "../ui/form-modal.tsx";
import type { BookingModalProps } from "./outcome-modals.tsx";
import { blankTerms, TermsFields, typedTerms } from "./terms-fields.tsx";

export function CorrectModal({ booking, onClose }: BookingModalProps) {
  const { bookingReference, cost } =
    (booking.status === "booked" ? booking.receipt : booking.standing[0]) ??
    blankTerms(booking.action.cost.currency);
  const form = useForm({ initialValues: { terms: { bookingReference, cost }, reason: "" } });
  const correct = useAction(
    ({ terms, reason }: typeof form.values) => {
      const body = { ...typedTerms(terms), reason };
      return answerOf(api.POST("/api/v1/bookings/{id}/correction", { ...byId(booking.id), body }));
    },
    { onDone: onClose },
  );

  return (
    <FormModal
      title="Correct the reference or price"
      intro="For what was mistyped or misheard. Nothing is sent to the carrier. A price other than the approved one needs a manager."
      submitLabel="Correct it"
      action={correct}
      onSubmit={() => correct.mutate(form.values)}
      onClose={onClose}
    >
      <TermsFields required blankCostMeans="it stays as it is" {...form.getInputProps("terms")} />
      <Textarea label="What was wrong" required {...form.getInputProps("reason")} />
    </FormModal>
  );
}

export function WithdrawModal({ booking, onClose }: BookingModalProps) {
  const withdraw = useAction(
    (reason: string) =>
      answerOf(
        api.POST("/api/v1/bookings/{id}/withdrawal", { ...byId(booking.id), body: { reason } }),
      ),
    { onDone: onClose },
  );
  return (
    <ReasonModal
      {...wordingFor(booking)}
      submitLabel="Withdraw it"
      required
      action={withdraw}
      onClose={onClose}
    />
  );
}

function wordingFor({ cancellations, status }: BookingModalProps["booking"]) {
  if (cancellations.some(({ settled }) => !settled)) {
    return {
      title: "Withdraw the cancellation",
      intro: "Nobody has taken it to place. The booking stands.",
    };
  }
  if (status === "authorized") {
    return {
      title: "Withdraw the order",
      intro:
        "Nobody has taken it to place. Its money goes back to the budget, and ordering again needs a new approval.",
    };
  }
  return {
    title: "Withdraw the booking",
    intro:
      "Only for a booking that was recorded by mistake: the carrier is not told, and its units can be booked again. If the carrier holds it, cancel it instead.",
  };
}
