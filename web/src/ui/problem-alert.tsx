import { Alert, type AlertProps } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";

export function ProblemAlert({ error, ...props }: { error: unknown } & AlertProps) {
  if (!(error instanceof Error)) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle />} {...props}>
      {error.message}
    </Alert>
  );
}
