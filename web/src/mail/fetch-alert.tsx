import { Alert, type AlertProps } from "@mantine/core";
import { IconMailOff } from "@tabler/icons-react";
import type { Schemas } from "../api/client.ts";

export function FetchAlert({ mailbox, ...alert }: AlertProps & { mailbox: Schemas["Mailbox"] }) {
  if (!mailbox.fetchError) return null;
  return (
    <Alert color="yellow" icon={<IconMailOff />} title="Replies are not coming in" {...alert}>
      {mailbox.fetchError} Until an admin puts that right, look in {mailbox.address} yourself, and
      add each reply on its case.
    </Alert>
  );
}
