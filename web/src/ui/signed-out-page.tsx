import { Center, Paper, Stack, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Brand } from "./brand.tsx";

/** The frame of a page that is shown before sign-in. */
export function SignedOutPage({ title, children }: { title: string; children: ReactNode }) {
  useDocumentTitle(`${title} · Exception Commander`);
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w="100%" maw={400} gap="lg">
        <Brand />
        <Paper p="xl">
          <Stack>
            <Title order={1}>{title}</Title>
            {children}
          </Stack>
        </Paper>
      </Stack>
    </Center>
  );
}
