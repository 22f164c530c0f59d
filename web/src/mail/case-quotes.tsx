import { Alert, Box, Button, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "../api/client.ts";
import { hasOrderOut } from "../case/deciding.ts";
import { ForwarderModal } from "../forwarders/forwarder-modal.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { counted } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { Section } from "../ui/section.tsx";
import { AskForm } from "./ask-form.tsx";
import { FetchAlert } from "./fetch-alert.tsx";
import { type CaseMail, caseMailQuery } from "./queries.ts";
import { RequestRow } from "./request-row.tsx";
import { WaitingReplies } from "./waiting-replies.tsx";

/** Asking forwarders, who has answered, and the replies that wait. */
export function CaseQuotes({ shown }: { shown: Schemas["Case"] }) {
  const { data: mail, error } = useQuery(caseMailQuery(shown.id));
  if (!mail) return <ProblemAlert error={error} />;
  return (
    <>
      <SharedRequests mail={mail} />
      <Forwarders shown={shown} mail={mail} />
      <WaitingReplies mail={mail} />
    </>
  );
}

function Forwarders({ shown, mail }: { shown: Schemas["Case"]; mail: CaseMail }) {
  const { requests, forwarders, mailbox } = mail;
  const [isAskingMore, setAskingMore] = useState(false);
  const toAsk = mail.allowed.includes("ask") ? mail.toAsk : null;
  if (!toAsk && requests.length === 0) return null;

  const isShared = mail.sharedRequests.length > 0 || shown.options.some(({ shared }) => shared);
  const isNextStep =
    shown.canBuyingHelp && requests.length === 0 && !isShared && !hasOrderOut(shown);
  const isAside = !shown.canBuyingHelp && requests.length === 0;
  const askLabel = isAside ? "Ask for quotes anyway" : "Ask for more quotes";
  const isAsking = toAsk !== null && (isNextStep || isAskingMore);
  return (
    <Section
      id="forwarders"
      flush
      title="Forwarders"
      description={
        isAside && !isAsking
          ? "A faster route is unlikely to help these goods."
          : descriptionOf(mail)
      }
      actions={
        <>
          {isAsking && (
            <ModalButton
              label="Add a forwarder"
              size="xs"
              variant={forwarders.length === 0 ? "default" : "subtle"}
            >
              {(close) => <ForwarderModal onClose={close} />}
            </ModalButton>
          )}
          {toAsk && !isNextStep && (
            <Button
              size="xs"
              variant="default"
              aria-expanded={isAskingMore}
              onClick={() => setAskingMore(!isAskingMore)}
            >
              {isAskingMore ? "Ask nobody else" : askLabel}
            </Button>
          )}
        </>
      }
    >
      {requests.length > 0 && <FetchAlert mailbox={mailbox} mx="md" mb="sm" />}
      {isAsking && forwarders.length > 0 && (
        <Box px="md" pb="md">
          <AskForm
            caseId={shown.id}
            mail={mail}
            toAsk={toAsk}
            onAsked={() => setAskingMore(false)}
          />
        </Box>
      )}
      {requests.length > 0 && <WhoWasAsked mail={mail} />}
    </Section>
  );
}

const unmarked = { listStyle: "none" };

export function WhoWasAsked({ mail }: { mail: CaseMail }) {
  return (
    <Stack component="ul" aria-label="Who was asked" gap={0} m={0} p={0} style={unmarked}>
      {mail.requests.map((request) => (
        <RequestRow key={request.id} request={request} mail={mail} />
      ))}
    </Stack>
  );
}

/** Their messages tell of other cases too, so they are kept with the incident. */
function SharedRequests({ mail: { sharedRequests } }: { mail: CaseMail }) {
  const last = sharedRequests.findLast(({ toRead }) => toRead > 0) ?? sharedRequests.at(-1);
  if (!last) return null;
  const names = new Intl.ListFormat("en").format(
    new Set(sharedRequests.map(({ forwarder }) => forwarder.name)),
  );
  return (
    <Alert color={last.toRead > 0 ? "cyan" : "gray"} role="note">
      We asked {names} for one rate for this shipment and others.{" "}
      <TextLink to="/incident" search={{ request: last.id }} underline="always">
        {last.toRead > 0
          ? `Read ${counted(last.toRead, "new message")} from ${last.forwarder.name}`
          : "Open them together"}
      </TextLink>
    </Alert>
  );
}

export function descriptionOf({ requests, forwarders, mailbox }: CaseMail): string {
  if (requests.length === 0) {
    if (forwarders.length === 0)
      return "Add the forwarders you use, and ask them all in one click.";
    const sending = mailbox.address ? "" : ", which you send from your own mail program";
    return `Each gets their own e-mail${sending}. It names no customer, no value and no other forwarder.`;
  }
  const answered = requests.filter(({ standing }) =>
    ["quoted", "declined", "answered"].includes(standing),
  );
  const tally = `${answered.length} of ${requests.length} answered.`;
  if (answered.length === requests.length) return tally;
  return mailbox.fetchesReplies
    ? `${tally} Replies appear here by themselves.`
    : `${tally} Paste each reply, or drop its file on the forwarder's row.`;
}
