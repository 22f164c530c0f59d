import { Alert, Group, List, Stack, Text } from "@mantine/core";
import { IconCheck, IconX } from "@tabler/icons-react";
import type { Schemas } from "../api/client.ts";
import { formatCount, inViewersZone } from "../ui/format.ts";

export function JournalReport({ report }: { report: Schemas["JournalReport"] }) {
  const isSound = report.verdict === "satisfied";
  const title = isSound
    ? `Satisfied, on all ${formatCount(report.entries)} entries`
    : "The journal is not as it was sealed";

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
