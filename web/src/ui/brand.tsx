import { Group, Text } from "@mantine/core";

export function Brand() {
  return (
    <Group gap={8} wrap="nowrap">
      <img src="/mark.svg" alt="" width={26} height={26} />
      <Text fw={650} fz={14.5} lts={-0.2}>
        Exception Commander
      </Text>
    </Group>
  );
}
