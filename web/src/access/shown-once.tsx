import { Button, Code, CopyButton, Group, Modal, Stack, Text } from "@mantine/core";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface ShownOnceProps {
  title: string;
  secret: string;
  /** The children say what to do with the secret. */
  children: ReactNode;
  onClose(): void;
}

/** The server keeps only a hash, so a stray click or key must not close this. */
export function ShownOnce({ title, secret, children, onClose }: ShownOnceProps) {
  return (
    <Modal
      opened
      title={title}
      size="lg"
      onClose={onClose}
      closeOnClickOutside={false}
      closeOnEscape={false}
      withCloseButton={false}
      styles={{ title: { fontWeight: 650 } }}
    >
      <Stack gap="sm">
        <Text size="sm">
          <b>Copy it now: it is shown only this once.</b> {children}
        </Text>
        <Code p="sm" fz="sm" style={{ overflowWrap: "anywhere", userSelect: "all" }}>
          {secret}
        </Code>
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button variant="default" onClick={onClose}>
            Done
          </Button>
          {/* Browsers offer no clipboard to a page that came over plain http from another host. */}
          {window.isSecureContext && (
            <CopyButton value={secret}>
              {({ copied, copy }) => (
                <Button
                  data-autofocus
                  onClick={copy}
                  leftSection={copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
                >
                  {copied ? "Copied" : "Copy"}
                </Button>
              )}
            </CopyButton>
          )}
        </Group>
      </Stack>
    </Modal>
  );
}
