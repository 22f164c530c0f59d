import { Button, Group, Modal, type ModalProps, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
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
