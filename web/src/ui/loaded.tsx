import { Skeleton, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { ProblemAlert } from "./problem-alert.tsx";

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null };
  children(data: Data): ReactNode;
}

/** When a refresh fails, the last data stays on show under a notice that it may be out of date. */
export function Loaded<Data>({ query: { data, error }, children }: LoadedProps<Data>) {
  if (data === undefined) return error ? <ProblemAlert error={error} /> : <Loading />;
  return (
    <>
      <ProblemAlert error={error} title="This may be out of date" mb="md" />
      {children(data)}
    </>
  );
}

function Loading() {
  return (
    <Stack role="status" aria-label="Loading" aria-busy gap="sm" p="md">
      <Skeleton h={24} w="35%" />
      <Skeleton h={72} />
      <Skeleton h={72} />
    </Stack>
  );
}
