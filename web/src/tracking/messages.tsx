import { Badge, Button, Group } from "@mantine/core";
import { queryOptions } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { live } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { counted, words } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";
import { RawMessageLink } from "./raw-message-link.tsx";

type Message = Schemas["TrackingMessage"];

export function messagesQuery(status?: Message["status"]) {
  return queryOptions({
    queryKey: ["tracking", "messages", status],
    queryFn: () =>
      answerOf(api.GET("/api/v1/tracking/messages", { params: { query: { status } } })),
    ...live,
  });
}

const statuses: Record<Message["status"], { label: string; color: string }> = {
  received: { label: "Being read", color: "brand" },
  read: { label: "Read", color: "teal" },
  ignored: { label: "No events", color: "gray" },
  unreadable: { label: "Unreadable", color: "red" },
  dismissed: { label: "Dismissed", color: "gray" },
};

const columns: Column<Message>[] = [
  {
    title: "Received",
    width: 130,
    cell: ({ receivedAt }) => <Timestamp at={receivedAt} relative />,
  },
  {
    title: "From",
    width: 200,
    cell: ({ channel, sender }) => [words(channel), sender].filter(Boolean).join(" "),
    note: ({ fileName }) => fileName,
  },
  {
    title: "Status",
    width: 130,
    cell: ({ status }) => <Badge color={statuses[status].color}>{statuses[status].label}</Badge>,
  },
  {
    title: "Contents",
    cell: ({ reason, format, events }) =>
      reason ?? (format && `${counted(events, "event")}, ${format}`),
    note: ({ warnings }) => warnings.slice(0, 3).join(" "),
  },
  { title: "Actions", width: 210, align: "right", cell: (message) => <Actions {...message} /> },
];

export function MessageTable({ label, messages }: { label: string; messages: Message[] }) {
  return (
    <DataTable
      label={label}
      rows={messages}
      columns={columns}
      keyOf={({ id }) => id}
      minWidth={860}
      pageSize={20}
    />
  );
}

function Actions({ id, allowed }: Message) {
  const dismiss = useAction(
    () => answerOf(api.POST("/api/v1/tracking/messages/{id}/dismissal", byId(id))),
    { toastRefusal: true },
  );
  return (
    <Group gap="sm" justify="flex-end" wrap="nowrap">
      <RawMessageLink id={id} />
      {allowed.includes("dismiss") && (
        <Button
          variant="default"
          size="compact-sm"
          loading={dismiss.isPending}
          onClick={() => dismiss.mutate()}
        >
          Dismiss
        </Button>
      )}
    </Group>
  );
}
