import { Button, Group, NativeSelect, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconDownload } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { CreditNotesModal } from "../finance/credit-notes-modal.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { formatMoney } from "../ui/format.ts";
import { saveFile } from "../ui/save-file.ts";
import { CorrectModal, WithdrawModal } from "./correction-modals.tsx";
import {
  CorrectRefundModal,
  CorrectVarianceModal,
  FinalInvoiceModal,
  RefundModal,
  VarianceModal,
} from "./money-modals.tsx";
import {
  AnswerModal,
  AttestModal,
  type BookingModalProps,
  SettleModal,
} from "./outcome-modals.tsx";

type Booking = Schemas["Booking"];

const offers = [
  { needs: "record_answer", label: "Record the carrier's answer", Form: AnswerModal, isMain: true },
  { needs: "settle", label: "Settle the difference", Form: SettleModal, isMain: true },
  {
    needs: "attest_booked",
    label: "Record what the carrier holds",
    Form: AttestModal,
    isMain: false,
  },
  {
    needs: "attest_cancelled",
    label: "Record what the carrier holds",
    Form: AttestModal,
    isMain: false,
  },
  { needs: "record_refund", label: "Record the refund", Form: RefundModal, isMain: false },
  { needs: "record_variance", label: "Add a later charge", Form: VarianceModal, isMain: false },
  {
    needs: "finalize_invoices",
    label: "The invoice is final",
    Form: FinalInvoiceModal,
    isMain: false,
  },
  {
    needs: "reopen_invoices",
    label: "Expect another invoice",
    Form: FinalInvoiceModal,
    isMain: false,
  },
  {
    needs: "explain_credit_notes",
    label: "Check the credit notes",
    Form: CreditNotesModal,
    isMain: false,
  },
  { needs: "correct", label: "Correct the reference or price", Form: CorrectModal, isMain: false },
  {
    needs: "correct_variance",
    label: "Correct a later charge",
    Form: CorrectVarianceModal,
    isMain: false,
  },
  { needs: "correct_refund", label: "Correct the refund", Form: CorrectRefundModal, isMain: false },
  { needs: "withdraw", label: "Withdraw it", Form: WithdrawModal, isMain: false },
  { needs: "propose_cancellation", label: "Propose to cancel", Form: CancelModal, isMain: false },
] as const;

export function BookingActions({ booking }: { booking: Booking }) {
  const take = useAction(
    () => answerOf(api.POST("/api/v1/bookings/{id}/take", { ...byId(booking.id), body: {} })),
    { toastRefusal: true },
  );
  if (booking.allowed.length === 0) return null;
  // An order by e-mail is answered by a reply, and only now and then on the phone.
  const isByMail = booking.action.message !== undefined;
  // Where the answer can be recorded, a manager's word adds only that nothing went through.
  const addsNothing =
    booking.allowed.includes("record_answer") &&
    !booking.allowed.some((action) => action.startsWith("attest_not"));

  return (
    <Group gap="xs">
      {booking.allowed.includes("take") && (
        <Button size="xs" loading={take.isPending} onClick={() => take.mutate()}>
          Take it, and see what to {booking.status === "authorized" ? "order" : "cancel"}
        </Button>
      )}
      <LabelButton booking={booking} />
      {offers
        .filter(({ needs }) => booking.allowed.includes(needs))
        .filter(({ Form }) => Form !== AttestModal || !addsNothing)
        .map(({ needs, label, Form, isMain }) => (
          <ModalButton
            key={needs}
            label={label}
            size="xs"
            variant={isMain && !(isByMail && needs === "record_answer") ? "filled" : "default"}
          >
            {(close) => <Form booking={booking} onClose={close} />}
          </ModalButton>
        ))}
    </Group>
  );
}

function CancelModal({ booking, onClose }: BookingModalProps) {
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

async function download(bookingId: string) {
  const request = api.GET("/api/v1/bookings/{id}/label", { ...byId(bookingId), parseAs: "blob" });
  const file = await answerOf(request);
  const disposition = (await request).response.headers.get("content-disposition");
  saveFile(disposition?.match(/filename="(.+)"/)?.[1] ?? "label", file);
}

function LabelButton({ booking }: { booking: Schemas["Booking"] }) {
  const save = useAction(() => download(booking.id), { toastRefusal: true });
  if (!booking.allowed.includes("download_label")) return null;
  return (
    <Button
      size="xs"
      leftSection={<IconDownload size={14} />}
      loading={save.isPending}
      onClick={() => save.mutate()}
    >
      Download the label
    </Button>
  );
}
