import { Alert, Button, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";

type User = Schemas["User"];

/** After a restore, this asks an admin which accounts should still have access. */
export function HeldAccounts({ users }: { users: User[] }) {
  const held = users.filter(({ isHeld, disabled }) => isHeld && !disabled);
  if (held.length === 0) return null;
  return (
    <Alert color="yellow" role="status">
      <Group justify="space-between">
        <Text size="sm">
          The workspace was restored from a backup or a copy. Until you let an account back in, it
          works only on the server's own machine.
        </Text>
        <ModalButton label="Let accounts back in" size="xs">
          {(close) => <ReadmitModal held={held} onClose={close} />}
        </ModalButton>
      </Group>
    </Alert>
  );
}

function ReadmitModal({ held, onClose }: { held: User[]; onClose(): void }) {
  const [userIds, setUserIds] = useState<string[]>([]);
  const readmit = useAction(
    () => answerOf(api.POST("/api/v1/users/readmission", { body: { userIds } })),
    { onDone: onClose },
  );
  return (
    <FormModal
      title="Let accounts back in"
      intro="Their roles, passwords and API tokens may be as old as the backup. Leave out anybody who has left since, or whose password or token got into the wrong hands. Then disable them, give them a password link, or revoke that token."
      submitLabel="Let them back in"
      action={readmit}
      onSubmit={readmit.mutate}
      onClose={onClose}
    >
      <Checkbox.Group label="Who should still have access" value={userIds} onChange={setUserIds}>
        <Stack gap="xs" mt="xs">
          {held.map(({ id, email, role }) => (
            <Checkbox key={id} value={id} label={`${email} (${role})`} />
          ))}
        </Stack>
      </Checkbox.Group>
      <Group>
        <Button variant="default" size="xs" onClick={() => setUserIds(held.map(({ id }) => id))}>
          Tick all
        </Button>
      </Group>
    </FormModal>
  );
}
