import { Alert, Button, List, Stack, Table, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { Copyable } from "../ui/copyable.tsx";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";
import { TextLink } from "../ui/links.tsx";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";

type Gap = Schemas["JournalGap"];

export function Gaps({ journal: { gaps, allowed } }: { journal: Schemas["Journal"] }) {
  const resume = useAction(
    () => answerOf(api.PUT("/api/v1/workspace/sending", { body: { paused: false } })),
    { toastRefusal: true },
  );
  if (gaps.length === 0) return null;

  return (
    <Section
      title="Gaps"
      description="History that the database lost. The carriers still hold whatever was sent in it."
      actions={
        allowed.includes("resume") && (
          <Button loading={resume.isPending} onClick={() => resume.mutate()}>
            Resume sending
          </Button>
        )
      }
    >
      <Stack gap="sm">
        {gaps.toReversed().map((gap) =>
          gap.reconciled ? (
            <Text key={gap.id} size="sm">
              <Timestamp at={gap.foundAt} />. {gap.explanation} {gap.reconciled.by.name} reconciled
              it on <Timestamp at={gap.reconciled.at} />: “{gap.reconciled.account}”
            </Text>
          ) : (
            <OpenGap key={gap.id} gap={gap} mayReconcile={allowed.includes("reconcile")} />
          ),
        )}
      </Stack>
    </Section>
  );
}

function OpenGap({ gap, mayReconcile }: { gap: Gap; mayReconcile: boolean }) {
  return (
    <Stack gap="sm">
      <Alert color="yellow" icon={<IconAlertTriangle />} title={gap.explanation}>
        Found on <Timestamp at={gap.foundAt} />. Sending stays paused until a manager has done this:
        <List type="ordered" size="sm" mt={4}>
          <List.Item>
            Ask each carrier what it has taken since{" "}
            {gap.backupTakenAt ? (
              <>
                the backup of <Timestamp at={gap.backupTakenAt} />
              </>
            ) : (
              "the last entry before that"
            )}
            .
          </List.Item>
          <List.Item>
            Record each booking that is missing here on its case, as made outside.
          </List.Item>
          <List.Item>
            Reconcile the gap, which also asks every carrier that can be asked automatically. An
            admin can then resume sending.
          </List.Item>
        </List>
      </Alert>
      <AskAfter gap={gap} />
      {mayReconcile && (
        <div>
          <ModalButton label="Reconcile the gap" variant="filled">
            {(close) => <ReconcileModal id={gap.id} onClose={close} />}
          </ModalButton>
        </div>
      )}
    </Stack>
  );
}

function AskAfter({ gap }: { gap: Gap }) {
  const rows = [
    ...gap.doubted.map((each) => ({ ...each, state: "Approved, and may have been sent" })),
    ...gap.undecided.map((each) => ({ ...each, state: "Open, and may have been approved" })),
  ];
  if (rows.length === 0) return null;

  return (
    <Table.ScrollContainer minWidth={720} type="native">
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Ask after</Table.Th>
            <Table.Th>Why</Table.Th>
            <Table.Th>Provider</Table.Th>
            <Table.Th>Our reference</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map(({ id, caseId, state, provider, wireReference }) => (
            <Table.Tr key={id}>
              <Table.Td>
                <TextLink to="/cases/$id" params={{ id: caseId }}>
                  {id}
                </TextLink>
              </Table.Td>
              <Table.Td>{state}</Table.Td>
              <Table.Td>{provider}</Table.Td>
              <Table.Td>
                <Copyable>{wireReference}</Copyable>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

function ReconcileModal({ id, onClose }: { id: number; onClose(): void }) {
  const reconcile = useAction(
    (account: string) =>
      answerOf(
        api.POST("/api/v1/journal/gaps/{id}/reconciliation", {
          params: { path: { id } },
          body: { account },
        }),
      ),
    { onDone: onClose },
  );
  return (
    <ReasonModal
      title="Reconcile the gap"
      intro="Say which carriers you asked and what they hold. It goes into every bundle from now on."
      submitLabel="Reconcile"
      required
      action={reconcile}
      onClose={onClose}
    />
  );
}
