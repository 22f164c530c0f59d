import { NativeSelect, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";
import type { BookingModalProps } from "./outcome-modals.tsx";

export function RefundModal({ booking, onClose }: BookingModalProps) {
  const owed = booking.cancellations.filter(({ refund }) => refund && refund.status !== "refunded");
  const form = useForm({
    initialValues: {
      cancellationId: owed[0]?.id ?? "",
      status: "refunded" as "refunded" | "rejected",
      amount: { amount: "", currency: booking.action.cost.currency },
      evidence: "",
    },
  });
  const isRefunded = form.values.status === "refunded";
  const record = useAction(
    ({ amount, ...rest }: typeof form.values) => {
      const body = { ...rest, amount: isRefunded && amount.amount ? typedMoney(amount) : null };
      return answerOf(api.POST("/api/v1/bookings/{id}/refund", { ...byId(booking.id), body }));
    },
    { onDone: onClose },
  );

  return (
    <FormModal
      title="Record the refund"
      intro="What is refunded goes back to the budget."
      submitLabel="Record it"
      action={record}
      onSubmit={() => record.mutate(form.values)}
      onClose={onClose}
    >
      <NativeSelect
        label="For the cancellation of"
        data={owed.map(({ id, action }) => ({ value: id, label: action.bookingReference }))}
        {...form.getInputProps("cancellationId")}
      />
      <NativeSelect
        label="The carrier has"
        data={[
          { value: "refunded", label: "Refunded it" },
          { value: "rejected", label: "Rejected the refund" },
        ]}
        {...form.getInputProps("status")}
      />
      {isRefunded && (
        <MoneyInput
          label="Amount"
          description="If blank, all of it."
          {...form.getInputProps("amount")}
        />
      )}
      <Textarea label="How you know" required {...form.getInputProps("evidence")} />
    </FormModal>
  );
}

export function VarianceModal({ booking, onClose }: BookingModalProps) {
  const form = useForm({
    initialValues: {
      kind: "charge" as "charge" | "credit",
      amount: { amount: "", currency: booking.action.cost.currency },
      reason: "",
    },
  });
  const record = useAction(
    ({ amount, ...rest }: typeof form.values) => {
      const body = { ...rest, amount: typedMoney(amount) };
      return answerOf(api.POST("/api/v1/bookings/{id}/variances", { ...byId(booking.id), body }));
    },
    { onDone: onClose },
  );

  return (
    <FormModal
      title="Add a later charge or credit"
      intro="It blocks nothing, and counts against the budget of the month of approval."
      submitLabel="Add it"
      action={record}
      onSubmit={() => record.mutate(form.values)}
      onClose={onClose}
    >
      <NativeSelect
        label="Kind"
        data={[
          { value: "charge", label: "Charge" },
          { value: "credit", label: "Credit" },
        ]}
        {...form.getInputProps("kind")}
      />
      <MoneyInput label="Amount" required {...form.getInputProps("amount")} />
      <Textarea label="Reason" required {...form.getInputProps("reason")} />
    </FormModal>
  );
}
