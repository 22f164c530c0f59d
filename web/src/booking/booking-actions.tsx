import { Button, Group } from "@mantine/core";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { CreditNotesModal } from "../finance/credit-notes-modal.tsx";
import { LabelButton } from "../quotes/label-button.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { CancelModal } from "./cancel-modal.tsx";
import { CorrectModal, WithdrawModal } from "./correction-modals.tsx";
import {
  CorrectRefundModal,
  CorrectVarianceModal,
  FinalInvoiceModal,
  RefundModal,
  VarianceModal,
} from "./money-modals.tsx";
import { AnswerModal, AttestModal, SettleModal } from "./outcome-modals.tsx";

type Booking = Schemas["Booking"];

const offers = [
  { needs: "record_answer", label: "Record the carrier's answer", Form: AnswerModal, isMain: true },
  { needs: "settle", label: "Settle the mismatch", Form: SettleModal, isMain: true },
  { needs: "attest_booked", label: "Attest the outcome", Form: AttestModal, isMain: false },
  { needs: "attest_cancelled", label: "Attest the outcome", Form: AttestModal, isMain: false },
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

  return (
    <Group gap="xs">
      {booking.allowed.includes("take") && (
        <Button size="xs" loading={take.isPending} onClick={() => take.mutate()}>
          Take it, and see what to order
        </Button>
      )}
      <LabelButton booking={booking} />
      {offers
        .filter(({ needs }) => booking.allowed.includes(needs))
        .map(({ needs, label, Form, isMain }) => (
          <ModalButton key={needs} label={label} size="xs" variant={isMain ? "filled" : "default"}>
            {(close) => <Form booking={booking} onClose={close} />}
          </ModalButton>
        ))}
    </Group>
  );
}
