import { Radio, Stack } from "@mantine/core";
import { useState } from "react";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import type { BookingModalProps } from "../booking/outcome-modals.tsx";
import { FormModal } from "../ui/form-modal.tsx";
import { formatMoney } from "../ui/format.ts";
import { unsigned } from "./wording.ts";

export function CreditNotesModal({ booking: { id, invoices }, onClose }: BookingModalProps) {
  const [answers, setAnswers] = useState<Record<string, boolean>>({});
  const notes = (invoices?.creditNotes ?? []).map((note) => ({
    ...note,
    isOnRecord: answers[note.id] ?? note.isOnRecord,
  }));
  const creditNotes = notes.map(({ id, isOnRecord = false }) => ({ id, isOnRecord }));
  const record = useAction(
    () =>
      answerOf(
        api.POST("/api/v1/bookings/{id}/credit-notes", { ...byId(id), body: { creditNotes } }),
      ),
    { onDone: onClose },
  );
  if (!invoices) return null;

  return (
    <FormModal
      title="Check the credit notes"
      intro={`Refunds and credits of ${formatMoney(invoices.givenBack)} are already recorded on ${id}.`}
      submitLabel="Record it"
      action={record}
      onSubmit={() => record.mutate()}
      onClose={onClose}
    >
      {notes.map((note) => (
        <Radio.Group
          key={note.id}
          label={`Credit note ${note.number}, for ${formatMoney(unsigned(note.amount))}`}
          value={String(note.isOnRecord)}
          onChange={(value) => setAnswers({ ...answers, [note.id]: value === "true" })}
        >
          <Stack gap={6} mt={6}>
            <Radio required value="true" label="It is the same money, so count it once" />
            <Radio required value="false" label="It comes on top" />
          </Stack>
        </Radio.Group>
      ))}
    </FormModal>
  );
}
