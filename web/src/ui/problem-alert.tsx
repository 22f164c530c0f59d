import { Alert, type AlertProps } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import type { Ref } from "react";

interface ProblemAlertProps extends AlertProps {
  error: unknown;
  ref?: Ref<HTMLDivElement>;
}

export function ProblemAlert({ error, ...props }: ProblemAlertProps) {
  if (!(error instanceof Error)) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle />} {...props}>
      {error.message}
    </Alert>
  );
}
