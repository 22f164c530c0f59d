import { Stack, Text, ThemeIcon } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: Icon;
  title: string;
  /** The text that says what would appear here. */
  children: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Glyph, title, children, action }: EmptyStateProps) {
  return (
    <Stack align="center" ta="center" gap={6} py="xl" px="md">
      <ThemeIcon variant="light" size={44} radius="xl" mb={4}>
        <Glyph size={22} stroke={1.75} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      <Text c="dimmed" size="sm" maw={440} mb={6}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}
