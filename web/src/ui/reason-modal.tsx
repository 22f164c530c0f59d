import { Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import type { Action } from "../api/use-action.ts";
import { FormModal } from "./form-modal.tsx";

interface ReasonModalProps {
  title: string;
  intro: ReactNode;
  submitLabel: string;
  required?: boolean;
  action: Action<string>;
  onClose(): void;
}

/** Confirms an action, and takes the reason that goes on the record with it. */
export function ReasonModal({ required, ...modal }: ReasonModalProps) {
  const [reason, setReason] = useInputState("");
  return (
    <FormModal {...modal} onSubmit={() => modal.action.mutate(reason)}>
      <Textarea
        label="Reason"
        required={required}
        value={reason}
        onChange={setReason}
        rows={3}
        data-autofocus
      />
    </FormModal>
  );
}
