import { Alert, Button, Group, Modal, Select, Stack, Text, Textarea } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { live } from "../api/queries.ts";
import { Copyable } from "../ui/copyable.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { Loaded } from "../ui/loaded.tsx";

export function CustomerUpdate({ caseId }: { caseId: string }) {
  return (
    <ModalButton label="Customer update">
      {(close) => <UpdateModal caseId={caseId} onClose={close} />}
    </ModalButton>
  );
}

function UpdateModal({ caseId, onClose }: { caseId: string; onClose(): void }) {
  const query = useQuery({
    queryKey: ["cases", caseId, "customer-updates"],
    queryFn: () => answerOf(api.GET("/api/v1/cases/{id}/customer-updates", byId(caseId))),
    // An old draft must never be on show to be copied, even for a moment.
    gcTime: 0,
    ...live,
  });
  return (
    <Modal
      opened
      title="Customer update"
      size="lg"
      onClose={onClose}
      styles={{ title: { fontWeight: 650 } }}
    >
      <Loaded query={query}>{(drafts) => <Drafts {...drafts} />}</Loaded>
    </Modal>
  );
}

const nameOf = ({ customer }: { customer: string | null }) => customer ?? "Lines with no customer";

function Drafts({ updates, cautions }: Schemas["CustomerUpdates"]) {
  const [chosen, setChosen] = useState<string | null>(null);
  const clipboard = useClipboard();
  const update = updates.find((each) => nameOf(each) === chosen) ?? updates[0];
  if (!update) return null;

  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        Drawn from confirmed facts alone, with no costs. Nothing is sent from here.
      </Text>
      {cautions.length > 0 && (
        <Alert color="yellow" title="Before you send it">
          {cautions.join(" ")}
        </Alert>
      )}
      {updates.length > 1 && (
        <Select
          label="Customer"
          description="Each hears of their own units only."
          data={[...new Set(updates.map(nameOf))]}
          value={nameOf(update)}
          onChange={setChosen}
          allowDeselect={false}
        />
      )}
      <Text size="sm" fw={500}>
        Subject: <Copyable>{update.subject}</Copyable>
      </Text>
      <Textarea
        label={update.customer ? `Message to ${update.customer}` : "Message"}
        value={update.text}
        readOnly
        autosize
        maxRows={16}
      />
      <Group justify="flex-end">
        {clipboard.error && (
          <Text size="sm" role="alert">
            The browser would not copy it. Select the text, and copy that.
          </Text>
        )}
        <Button
          leftSection={clipboard.copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
          onClick={() => clipboard.copy(update.text)}
        >
          {clipboard.copied ? "Copied" : "Copy the message"}
        </Button>
      </Group>
    </Stack>
  );
}
