import { Badge, VisuallyHidden } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client.ts";
import { formatCount } from "../ui/format.ts";
import { waitingMailQuery } from "./queries.ts";

export function countOf({ replies, unmatched, undelivered, mailbox }: Schemas["WaitingMail"]) {
  return replies.total + unmatched.total + undelivered.length + (mailbox.fetchError ? 1 : 0);
}

export function MailCount() {
  const { data: count } = useQuery({ ...waitingMailQuery, select: countOf });
  if (!count) return null;
  return (
    <Badge variant="filled" radius="xl" px={7}>
      {formatCount(count)}
      <VisuallyHidden> waiting</VisuallyHidden>
    </Badge>
  );
}
