import { Badge, Button, Group, Stack, Text } from "@mantine/core";
import { IconDownload, IconMailForward } from "@tabler/icons-react";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { Quotation } from "../ui/quotation.tsx";
import { saveFile } from "../ui/save-file.ts";
import type { SentMail } from "./queries.ts";

const statuses: Record<SentMail["status"], { label: string; color: string }> = {
  scheduled: { label: "Planned", color: "gray" },
  dropped: { label: "Not sent", color: "gray" },
  waiting: { label: "Not sent yet", color: "violet" },
  sending: { label: "Going out", color: "violet" },
  sent: { label: "Sent", color: "teal" },
  unknown: { label: "May not have gone", color: "yellow" },
  refused: { label: "Not delivered", color: "red" },
  bounced: { label: "Came back", color: "red" },
  by_hand: { label: "For you to send", color: "violet" },
  with_order: { label: "See the booking", color: "gray" },
};

export function SentBadge({ status }: Pick<SentMail, "status">) {
  return <Badge color={statuses[status].color}>{statuses[status].label}</Badge>;
}

/** Why a message has not arrived, and what a person can do about it. */
export function Undelivered({ sent }: { sent: SentMail }) {
  if (!sent.allowed.includes("settle")) return null;
  return (
    <Stack gap={6} mt={6}>
      <Text size="sm">{sent.meaning}</Text>
      {sent.remark && <Quotation>{sent.remark}</Quotation>}
      <SendByHand sent={sent} />
    </Stack>
  );
}

/** Windows drops a longer link, or the end of it, and says nothing. */
const mailtoLengthMax = 2000;

/** The message is read at the click, so one that a colleague has just sent is refused. */
async function openInMailProgram(id: string) {
  const { to, subject, text } = await answerOf(api.GET("/api/v1/mail/{id}/letter", byId(id)));
  const [address, title, body] = [to, subject, text.replace(/\r?\n/g, "\r\n")].map(
    encodeURIComponent,
  );
  const link = `mailto:${address?.replace("%40", "@")}?subject=${title}&body=${body}`;
  if (link.length > mailtoLengthMax) {
    throw new Error("This message is too long to open that way. Save it as .eml, and open that.");
  }
  location.assign(link);
}

async function saveAsEml({ id, what, to }: SentMail) {
  const file = await answerOf(api.GET("/api/v1/mail/{id}/eml", { ...byId(id), parseAs: "blob" }));
  saveFile(`${what} to ${to}.eml`, file);
}

export function SendByHand({ sent }: { sent: SentMail }) {
  const options = { toastRefusal: true };
  const open = useAction(() => openInMailProgram(sent.id), options);
  const save = useAction(() => saveAsEml(sent), options);
  const send = useAction(
    () => answerOf(api.POST("/api/v1/mail/{id}/sending", byId(sent.id))),
    options,
  );
  const settle = useAction(
    (outcome: "sent_by_hand" | "given_up") =>
      answerOf(api.POST("/api/v1/mail/{id}/settlement", { ...byId(sent.id), body: { outcome } })),
    options,
  );
  const maySend = sent.allowed.includes("send");

  return (
    <Group gap="xs">
      {maySend && (
        <Button size="xs" loading={send.isPending} onClick={() => send.mutate()}>
          Send it now
        </Button>
      )}
      {sent.allowed.includes("open_in_mail_program") && (
        <>
          {/* A link to a mail program cannot carry a file. */}
          {sent.attachments.length === 0 && (
            <Button
              size="xs"
              variant={maySend ? "default" : "filled"}
              leftSection={<IconMailForward size={14} />}
              loading={open.isPending}
              onClick={() => open.mutate()}
            >
              Open in my mail program
            </Button>
          )}
          <Button
            size="xs"
            variant={maySend || sent.attachments.length === 0 ? "default" : "filled"}
            leftSection={<IconDownload size={14} />}
            loading={save.isPending}
            onClick={() => save.mutate()}
          >
            Save as .eml
          </Button>
        </>
      )}
      {sent.allowed.includes("settle") && (
        <>
          <Button
            size="xs"
            variant="default"
            disabled={settle.isPending}
            onClick={() => settle.mutate("sent_by_hand")}
          >
            I have sent it
          </Button>
          {sent.allowed.includes("give_up") && (
            <Button
              size="xs"
              variant="subtle"
              disabled={settle.isPending}
              onClick={() => settle.mutate("given_up")}
            >
              Give up
            </Button>
          )}
        </>
      )}
    </Group>
  );
}
