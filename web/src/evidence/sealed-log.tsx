import { Alert, Button, Group, List, Stack, Text } from "@mantine/core";
import { IconCheck, IconDownload, IconShieldCheck, IconX } from "@tabler/icons-react";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { Copyable } from "../ui/copyable.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount, inViewersZone } from "../ui/format.ts";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { saveFile } from "../ui/save-file.ts";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";

export function SealedLog({ journal }: { journal: Schemas["Journal"] }) {
  const { sealed, waiting, checkpoint, fingerprint, keys } = journal;
  const verify = useAction(() => answerOf(api.POST("/api/v1/journal/verification", { body: {} })));
  const keep = useAction(() => answerOf(api.GET("/api/v1/journal/checkpoint")), {
    onDone: (signed) =>
      saveFile(`checkpoint-${signed.size}.json`, new Blob([JSON.stringify(signed, null, 2)])),
    toastRefusal: true,
  });

  return (
    <Section
      title="Proof for auditors"
      description="A checkpoint is a small signed file. Keep one, and it shows later whether anything before it has changed."
      actions={
        <>
          <Button
            variant="default"
            leftSection={<IconDownload size={16} />}
            loading={keep.isPending}
            onClick={() => keep.mutate()}
          >
            Keep a checkpoint
          </Button>
          <Button
            leftSection={<IconShieldCheck size={16} />}
            loading={verify.isPending}
            onClick={() => verify.mutate()}
          >
            Check for changes
          </Button>
        </>
      }
    >
      <Stack>
        <Facts>
          <Fact label="Entries signed" note={waiting > 0 && `${formatCount(waiting)} more to sign`}>
            {formatCount(sealed)}
          </Fact>
          <Fact label="Last checkpoint">{checkpoint && <Timestamp at={checkpoint.at} />}</Fact>
          <Fact
            label="Signing key"
            note="This is its fingerprint, and no secret. With it, your auditor checks that evidence came from here."
          >
            <Copyable>{fingerprint}</Copyable>
          </Fact>
          {keys
            .filter((key) => key.fingerprint !== fingerprint)
            .map(({ fingerprint: other, firstUsedAt }) => (
              <Fact
                key={other}
                label="Another key"
                note={
                  <>
                    First used <Timestamp at={firstUsedAt} />
                  </>
                }
              >
                <Copyable>{other}</Copyable>
              </Fact>
            ))}
        </Facts>
        <ProblemAlert error={verify.error} />
        {verify.data && <JournalReport report={verify.data} />}
      </Stack>
    </Section>
  );
}

function JournalReport({ report }: { report: Schemas["JournalReport"] }) {
  const isSound = report.verdict === "satisfied";
  const title = isSound
    ? `Nothing was changed, in all ${formatCount(report.entries)} entries`
    : "The audit trail has been changed";

  return (
    <Alert color={isSound ? "teal" : "red"} title={title}>
      <Stack gap={4}>
        {report.checks.map(({ claim, findings }) => (
          <div key={claim}>
            <Group gap={6} wrap="nowrap">
              {findings.length === 0 ? (
                <IconCheck size={16} role="img" aria-label="Yes" />
              ) : (
                <IconX size={16} role="img" aria-label="No" />
              )}
              <Text size="sm" flex={1}>
                {claim}
              </Text>
            </Group>
            {findings.length > 0 && (
              <List size="sm" fw={600} ml="md">
                {[...new Set(findings.map(({ message }) => message))].map((message) => (
                  <List.Item key={message}>{inViewersZone(message)}</List.Item>
                ))}
              </List>
            )}
          </div>
        ))}
        {report.notes.map((note) => (
          <Text key={note} size="sm">
            {inViewersZone(note)}
          </Text>
        ))}
      </Stack>
    </Alert>
  );
}
