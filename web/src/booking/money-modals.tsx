import { Checkbox, NativeSelect, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { formatMoney } from "../ui/format.ts";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";
import type { BookingModalProps } from "./outcome-modals.tsx";

export function CorrectRefundModal(props: BookingModalProps) {
  return <RefundModal {...props} isCorrection />;
}

export function RefundModal({
  booking,
  onClose,
  isCorrection = false,
}: BookingModalProps & { isCorrection?: boolean }) {
  const owed = booking.cancellations.filter(
    ({ refund }) => refund && (refund.status === "refunded") === isCorrection,
  );
  const form = useForm({
    initialValues: {
      cancellationId: owed[0]?.id ?? "",
      status: "refunded" as "refunded" | "rejected" | "pending",
      amount: { amount: "", currency: booking.action.cost.currency },
      fee: { amount: "", currency: booking.action.cost.currency },
      evidence: "",
    },
  });
  const isRefunded = form.values.status === "refunded";
  const record = useAction(
    ({ amount, fee, ...rest }: typeof form.values) => {
      const given = (money: typeof fee) => (isRefunded && money.amount ? typedMoney(money) : null);
      const body = { ...rest, amount: given(amount), fee: given(fee) };
      return answerOf(api.POST("/api/v1/bookings/{id}/refund", { ...byId(booking.id), body }));
    },
    { onDone: onClose },
  );

  return (
    <FormModal
      title={isCorrection ? "Correct the refund" : "Record the refund"}
      intro="What is refunded, or will never be invoiced, goes back to the budget. A fee counts as spent."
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
          { value: "refunded", label: "Refunded it, or will not charge it" },
          { value: "rejected", label: "Rejected the refund" },
          { value: "pending", label: "Not refunded it yet" },
        ]}
        {...form.getInputProps("status")}
      />
      {isRefunded && (
        <>
          <MoneyInput
            label="Amount"
            description="If blank, all of it, less any fee."
            {...form.getInputProps("amount")}
          />
          <MoneyInput label="Or the fee that they keep" {...form.getInputProps("fee")} />
        </>
      )}
      <Textarea label="How you know" required {...form.getInputProps("evidence")} />
    </FormModal>
  );
}

const kinds = [
  { value: "charge", label: "Charge" },
  { value: "credit", label: "Credit" },
];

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
      <NativeSelect label="Kind" data={kinds} {...form.getInputProps("kind")} />
      <MoneyInput label="Amount" required {...form.getInputProps("amount")} />
      <Textarea label="Reason" required {...form.getInputProps("reason")} />
    </FormModal>
  );
}

export function CorrectVarianceModal({ booking, onClose }: BookingModalProps) {
  const recorded = booking.variances.filter(({ number }) => number !== null);
  const valuesOf = (variance = recorded.at(-1)) => ({
    number: String(variance?.number),
    kind: variance?.kind ?? "charge",
    amount: variance?.amount ?? booking.action.cost,
    label: variance?.reason ?? "",
  });
  const form = useForm({ initialValues: { ...valuesOf(), isVoid: false, reason: "" } });
  const { isVoid } = form.values;
  const correct = useAction(
    ({ number, kind, amount, label, reason }: typeof form.values) => {
      const replacement = isVoid ? null : { kind, amount: typedMoney(amount), reason: label };
      const request = {
        ...byId(booking.id),
        body: { number: Number(number), replacement, reason },
      };
      return answerOf(api.POST("/api/v1/bookings/{id}/variance-corrections", request));
    },
    { onDone: onClose },
  );

  return (
    <FormModal
      title="Correct a later charge or credit"
      intro="The wrong one stops counting. The case's record keeps it, under your name."
      submitLabel={isVoid ? "Withdraw it" : "Correct it"}
      action={correct}
      onSubmit={() => correct.mutate(form.values)}
      onClose={onClose}
    >
      <NativeSelect
        label="Which one"
        data={recorded.map(({ number, kind, amount, reason }) => ({
          value: String(number),
          label: `${formatMoney(amount)} ${kind}: ${reason}`,
        }))}
        value={form.values.number}
        onChange={({ target }) =>
          form.setValues(valuesOf(recorded.find(({ number }) => String(number) === target.value)))
        }
      />
      <Checkbox
        label="It should not be there at all"
        {...form.getInputProps("isVoid", { type: "checkbox" })}
      />
      {!isVoid && (
        <>
          <NativeSelect label="Kind" data={kinds} {...form.getInputProps("kind")} />
          <MoneyInput label="Amount" required {...form.getInputProps("amount")} />
          <Textarea label="What it is for" required {...form.getInputProps("label")} />
        </>
      )}
      <Textarea label="What was wrong" required {...form.getInputProps("reason")} />
    </FormModal>
  );
}

export function FinalInvoiceModal({ booking: { id, invoices }, onClose }: BookingModalProps) {
  const final = Number(invoices?.toCome.amount) > 0;
  const record = useAction(
    () =>
      answerOf(api.POST("/api/v1/bookings/{id}/final-invoice", { ...byId(id), body: { final } })),
    { onDone: onClose },
  );
  if (!invoices) return null;

  const invoiced = `${id} is invoiced for ${formatMoney(invoices.total)}.`;
  return (
    <FormModal
      title={final ? "Mark the invoice as final" : "Expect another invoice"}
      intro={
        final
          ? `${invoiced} The ${formatMoney(invoices.toCome)} that is held for more goes back to the budget.`
          : `${invoiced} The rest of its price is held again.`
      }
      submitLabel={final ? "It is final" : "Hold the rest"}
      action={record}
      onSubmit={() => record.mutate()}
      onClose={onClose}
    />
  );
}
