import { NativeSelect, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useNavigate } from "@tanstack/react-router";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { formatMoney } from "../ui/format.ts";
import type { BookingModalProps } from "./outcome-modals.tsx";

export function CancelModal({ booking, onClose }: BookingModalProps) {
  const navigate = useNavigate();
  const form = useForm({
    initialValues: { bookingReference: booking.standing[0]?.bookingReference ?? "", reason: "" },
  });
  const request = { ...byId(booking.id), body: form.values };
  const propose = useAction(
    () => answerOf(api.POST("/api/v1/bookings/{id}/cancellation-proposals", request)),
    { onDone: ({ id }) => navigate({ to: "/proposals/$id", params: { id } }) },
  );

  return (
    <FormModal
      title="Propose to cancel"
      intro="A cancellation has its own card, which a manager decides."
      submitLabel="Propose"
      action={propose}
      onSubmit={propose.mutate}
      onClose={onClose}
    >
      <NativeSelect
        label="The carrier's booking"
        data={booking.standing.map(({ bookingReference, cost }) => ({
          value: bookingReference,
          label: `${bookingReference}, ${formatMoney(cost)}`,
        }))}
        {...form.getInputProps("bookingReference")}
      />
      <Textarea label="Reason" required data-autofocus {...form.getInputProps("reason")} />
    </FormModal>
  );
}
