import {
  Button,
  type ButtonProps,
  Group,
  Modal,
  type ModalProps,
  Stack,
  Text,
  Textarea,
} from "@mantine/core";
import { useDisclosure, useFocusReturn, useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import type { Action } from "../api/use-action.ts";
import { ProblemAlert } from "./problem-alert.tsx";

interface FormModalProps {
  title: string;
  /** The text that says what submitting will do. */
  intro?: ReactNode;
  submitLabel: string;
  size?: ModalProps["size"];
  action: { isPending: boolean; error: Error | null };
  onSubmit(): void;
  onClose(): void;
  children?: ReactNode;
}

/** Enter submits from the top of a long form, where a refusal at its foot would go unseen. */
function bringIntoView(alert: HTMLElement | null): void {
  alert?.scrollIntoView({ block: "nearest" });
}

/**
 * The modal is open while it is rendered. It shows a refusal in place, and keeps what was typed.
 */
export function FormModal(props: FormModalProps) {
  const { title, intro, submitLabel, size, action, onSubmit, onClose, children } = props;
  return (
    <Modal
      opened
      title={title}
      size={size}
      onClose={onClose}
      closeOnClickOutside={false}
      styles={{ title: { fontWeight: 650 } }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          // React would also submit a form that the modal was opened from.
          event.stopPropagation();
          if (!action.isPending) onSubmit();
        }}
      >
        <Stack gap="sm">
          {intro && (
            <Text component="div" size="sm" c="dimmed">
              {intro}
            </Text>
          )}
          {children}
          <ProblemAlert error={action.error} ref={bringIntoView} />
          <Group justify="flex-end" gap="xs" mt="xs">
            <Button variant="default" onClick={onClose}>
              Back
            </Button>
            <Button type="submit" loading={action.isPending}>
              {submitLabel}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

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

interface ModalButtonProps extends Omit<ButtonProps, "children"> {
  label: string;
  children(close: () => void): ReactNode;
}

/** The modal is made anew on each press, so a form never opens with old answers in it. */
export function ModalButton({ label, children, ...button }: ModalButtonProps) {
  const [opened, { open, close }] = useDisclosure();
  useFocusReturn({ opened });
  return (
    <>
      <Button variant="default" {...button} onClick={open}>
        {label}
      </Button>
      {opened && children(close)}
    </>
  );
}
