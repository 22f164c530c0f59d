import { Badge, Box, Group, List, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { inViewersZone } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";

export function Challenges({ challenges }: { challenges: Schemas["Challenge"][] }) {
  return (
    <Stack gap="xs">
      {challenges.map(({ by, at, verdict, findings }) => (
        <Box key={`${by} ${at}`}>
          <Group gap="xs" mb={4}>
            <Badge color={verdict === "APPROVE" ? "teal" : "orange"}>{verdict}</Badge>
            <Text size="xs" c="dimmed">
              By {by} · <Timestamp at={at} />
            </Text>
          </Group>
          <List size="sm" spacing={2} pl="md">
            {findings.map(({ code, message }) => (
              <List.Item key={`${code} ${message}`}>{inViewersZone(message)}</List.Item>
            ))}
          </List>
        </Box>
      ))}
    </Stack>
  );
}
