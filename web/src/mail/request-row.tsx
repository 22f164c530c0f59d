import { Badge, Box, Group, Loader, Text } from "@mantine/core";
import { type DragEvent, useState } from "react";
import { useAction } from "../api/use-action.ts";
import { formatMoney } from "../ui/format.ts";
import { Ago, Timestamp } from "../ui/timestamp.tsx";
import { AddReplyButton, addReply } from "./add-reply.tsx";
import classes from "./mail.module.css";
import type { CaseMail, QuoteRequest } from "./queries.ts";
import { SentBadge, Undelivered } from "./sent-mail.tsx";

const standings: Record<QuoteRequest["standing"], { label: string; color: string }> = {
  quoted: { label: "Quoted", color: "teal" },
  declined: { label: "Declined", color: "gray" },
  answered: { label: "Answered, no price read", color: "violet" },
  undelivered: { label: "Not delivered", color: "red" },
  waiting: { label: "Waiting", color: "gray" },
  overdue: { label: "No answer in time", color: "orange" },
};

/** One forwarder that was asked. Their reply can be dropped on it as a file. */
export function RequestRow({ request, mail }: { request: QuoteRequest; mail: CaseMail }) {
  const { id, forwarder, standing } = request;
  const [isDropping, setDropping] = useState(false);
  const upload = useAction(
    async (files: File[]) => {
      if (files.length === 0) throw new Error("Save the message as a file, and drop that.");
      for (const file of files) await addReply(request, file);
    },
    { toastRefusal: true },
  );
  const mayAdd = mail.allowed.includes("add_reply");
  const dropTarget = mayAdd && {
    onDragOver(event: DragEvent) {
      event.preventDefault();
      setDropping(true);
    },
    onDragLeave: () => setDropping(false),
    onDrop(event: DragEvent) {
      event.preventDefault();
      setDropping(false);
      upload.mutate(Array.from(event.dataTransfer.files));
    },
  };

  const sent = mail.sent.find(({ rfqId, purpose }) => rfqId === id && purpose === "request");
  const isSilent = ["undelivered", "waiting", "overdue"].includes(standing);
  const quote = mail.replies.findLast(({ rfqId, drafts }) => rfqId === id && drafts.length > 0);
  const prices = quote?.drafts.flatMap(({ cost }) => (cost ? formatMoney(cost) : []));

  return (
    <Box component="li" className={classes.row} mod={{ dropping: isDropping }} {...dropTarget}>
      <Group gap="xs" justify="space-between">
        <Box miw={0} flex="1 1 220px">
          <Text size="sm" fw={600}>
            {forwarder.name}
          </Text>
          <Text size="xs" c="dimmed">
            {forwarder.email} · asked <Ago at={request.asked.at} />
            {standing === "waiting" && (
              <>
                {" "}
                · due <Timestamp at={request.replyBy} relative />
              </>
            )}
          </Text>
        </Box>
        <Group gap="xs" role="status">
          {upload.isPending && <Loader size="xs" aria-label="Reading the file" />}
          {standing === "quoted" && <Text size="sm">{prices?.join(" or ")}</Text>}
          {isSilent && sent && sent.status !== "sent" ? (
            <SentBadge {...sent} />
          ) : (
            <Badge color={standings[standing].color}>{standings[standing].label}</Badge>
          )}
        </Group>
        {mayAdd && <AddReplyButton request={request} />}
      </Group>
      {sent && <Undelivered sent={sent} />}
    </Box>
  );
}
