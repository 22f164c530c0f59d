import { Alert, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconMail } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client.ts";
import type { Order } from "../booking/order-badge.tsx";
import { formatInstant } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";
import { AddReplyButton } from "./add-reply.tsx";
import { FetchAlert } from "./fetch-alert.tsx";
import { Letter } from "./letter.tsx";
import classes from "./mail.module.css";
import { type CaseMail, caseMailQuery } from "./queries.ts";
import { newsSince } from "./replies.ts";
import { ReplyCard } from "./reply-card.tsx";
import { SendByHand } from "./sent-mail.tsx";

// An order or a cancellation that goes by e-mail: on its card, and on its booking.

/** On an open card, what the forwarder has written since the quote. */
export function NewerReplyAlert({ action }: { action: Schemas["Card"]["action"] }) {
  const { data: mail } = useQuery(caseMailQuery(action.caseId));
  const optionId = action.kind === "book" ? action.optionId : null;
  const news = mail && newsSince(optionId, action.message?.to ?? "", mail).at(-1);
  if (!news) return null;

  const what = news.needsPerson ? "has written again" : "has declined since this quote";
  return (
    <Alert color="orange" icon={<IconAlertTriangle />} title={`${action.provider} ${what}`}>
      <Group justify="space-between" gap="xs">
        <Text size="sm" flex="1 1 260px">
          It came on {formatInstant(news.receivedAt)}
          {news.needsPerson && ", and nobody has dealt with it"}. Read it before you approve.
        </Text>
        <ButtonLink to="/cases/$id" params={{ id: action.caseId }} size="xs">
          Read it on the case
        </ButtonLink>
      </Group>
    </Alert>
  );
}

function waitingReplies({ id }: Order, { replies }: CaseMail) {
  return replies.filter(({ needsPerson, order }) => needsPerson && order?.id === id);
}

interface MailNews {
  /** The forwarder has answered an open order, and nobody has dealt with that yet. */
  isAnswered: boolean;
  hasBounced: boolean;
}

export function useMailNews(order: Order, caseId: string): MailNews {
  const enabled = Boolean(order.action.message);
  const { data: mail } = useQuery({ ...caseMailQuery(caseId), enabled });
  const replies = mail?.replies.filter((reply) => reply.order?.id === order.id) ?? [];
  const answers = replies.filter(({ kind }) => kind !== "bounce" && kind !== "automatic");
  return {
    isAnswered: awaitingStatuses.includes(order.status) && answers.some((it) => it.needsPerson),
    hasBounced: answers.length === 0 && replies.some(({ kind }) => kind === "bounce"),
  };
}

const awaitingStatuses = ["acknowledged", "unknown"];

/** How it stands, where the words for a carrier's system would mislead. */
export function standingByMail(order: Order, { isAnswered, hasBounced }: MailNews): string {
  const { action, status, dispatch, meaning } = order;
  if (!action.message) return meaning;
  if (isAnswered) return "They have answered. Nothing is settled until you check their reply.";
  if (action.connector.type === "manual") {
    const byHand = "It has been taken, to be e-mailed by hand. They have not confirmed it.";
    return status === "acknowledged" ? byHand : meaning;
  }
  const to = action.message.to;
  const sent = dispatch.acknowledgedAt && formatInstant(dispatch.acknowledgedAt);
  switch (status) {
    case "sending":
      return `The e-mail to ${to} is going out.`;
    case "acknowledged":
      return `It was sent to ${to} on ${sent}, and is waiting for their confirmation.`;
    case "unknown":
      return sent
        ? `It was sent to ${to} on ${sent}, and they have not confirmed it. ${meaning} It is not sent again.`
        : `The e-mail may or may not have reached ${to}, and is not sent again. ${meaning}`;
    case "declined":
      if (hasBounced) return `The e-mail to ${to} came back undelivered.`;
      return sent
        ? "They said no."
        : `They said no, or the mail server refused the e-mail to ${to}.`;
    default:
      return meaning;
  }
}

function messageOf({ id }: Order, { sent }: CaseMail) {
  return sent.find(({ orderId, purpose }) => orderId === id && purpose !== "chaser");
}

interface OrderMailProps {
  order: Order;
  caseId: string;
}

/** The forwarder's answers that wait for a person or, with none, a way to bring one in. */
export function OrderReplies({ order, caseId }: OrderMailProps) {
  const { data: mail } = useQuery(caseMailQuery(caseId));
  if (!mail) return null;

  const waiting = waitingReplies(order, mail);
  if (waiting.length > 0) {
    return waiting.map((reply) => <ReplyCard key={reply.id} reply={reply} mail={mail} />);
  }
  const sent = messageOf(order, mail);
  const request = mail.requests.find(({ id }) => id === sent?.rfqId);
  if (!request || sent?.status === "by_hand" || !awaitingStatuses.includes(order.status))
    return null;
  return (
    <>
      <FetchAlert mailbox={mail.mailbox} />
      <Alert
        color="gray"
        icon={<IconMail />}
        classNames={{ wrapper: classes.oneLine }}
        role="note"
        py="xs"
      >
        <Group justify="space-between" gap="xs">
          <Text size="sm" flex="1 1 260px">
            {mail.mailbox.fetchesReplies
              ? `The answer from ${request.forwarder.name} appears here when it comes.`
              : `When ${request.forwarder.name} answers, add their reply here.`}
          </Text>
          {mail.allowed.includes("add_reply") && <AddReplyButton request={request} />}
        </Group>
      </Alert>
    </>
  );
}

/** The approved message, for whoever has taken the order to send themselves. */
export function OrderLetter({ order, caseId }: OrderMailProps) {
  const { data: mail } = useQuery(caseMailQuery(caseId));
  const sent = mail && messageOf(order, mail);
  if (sent?.status !== "by_hand") return null;

  const title = sent.allowed.includes("open_in_mail_program")
    ? "You took this order: send exactly this, once"
    : "A colleague took this order, and is to send this";
  return (
    <Alert color="violet" icon={<IconMail />} title={title} role="note">
      <Stack gap="xs">
        <SendByHand sent={sent} />
        <Letter {...sent} />
      </Stack>
    </Alert>
  );
}
