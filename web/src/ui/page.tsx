import { Box, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface PageProps {
  title: string;
  /** A link to the page above this one. */
  back?: ReactNode;
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, back, badges, description, actions, children }: PageProps) {
  useDocumentTitle(`${title} · Exception Commander`);
  return (
    <Stack>
      <Group justify="space-between" align="flex-end">
        <Box miw={0}>
          {back && <Box className="not-printed">{back}</Box>}
          <Group gap="xs">
            <Title order={1} miw={0} lts={-0.4}>
              {title}
            </Title>
            {badges}
          </Group>
          {description && (
            <Text component="div" c="dimmed" size="sm" mt={2}>
              {description}
            </Text>
          )}
        </Box>
        {actions && (
          <Group gap="xs" className="not-printed">
            {actions}
          </Group>
        )}
      </Group>
      {children}
    </Stack>
  );
}
