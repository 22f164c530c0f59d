import { Alert, Anchor, Box, Group, Stack, Text, Title } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { Copyable } from "../ui/copyable.tsx";
import { counted } from "../ui/format.ts";

export function Outputs({ runId, outputs }: { runId: string; outputs: Schemas["AgentOutputs"] }) {
  const { files, leftOut, receipt } = outputs;
  return (
    <Stack gap="xs">
      <Box>
        <Title order={3}>The agent's write-up</Title>
        <Text size="xs" c="dimmed">
          A model wrote these, and each SHA-256 is in the journal. The record itself is the case's
          evidence bundle.
          {leftOut > 0 && ` ${counted(leftOut, "other file")} could not be kept.`}
        </Text>
      </Box>
      {files.map(({ name, sizeBytes, sha256 }) => (
        <Group key={`${name} ${sha256}`} justify="space-between" gap={4}>
          <Text size="sm" miw={0}>
            <Anchor
              inherit
              underline="always"
              href={`/api/v1/agent/sessions/${runId}/files/${sha256}`}
              download
            >
              {name}
            </Anchor>{" "}
            <Text span size="xs" c="dimmed">
              {counted(sizeBytes, "byte")}
            </Text>
          </Text>
          <Copyable>{sha256}</Copyable>
        </Group>
      ))}
      <Alert color={receipt.check === "matches" ? "teal" : "red"} py="xs" role="status">
        {receipt.message}
      </Alert>
    </Stack>
  );
}
