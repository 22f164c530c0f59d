import { Alert, Box, Button, Container, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { IconCircleCheck } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { useState } from "react";
import { ApiProblem, answerOf, api, type Schemas } from "../api/client.ts";
import { queryClient } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatInstant } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Quotation } from "../ui/quotation.tsx";
import { type Answer, AnswerForm } from "./answer-form.tsx";

// A forwarder opens this with no login, so nothing here may read the user or the workspace.

type Link = Schemas["ForwarderPage"];

const keyOf = (token: string) => ["forwarder-link", token];
const asWritten = { whiteSpace: "pre-wrap", overflowWrap: "anywhere" } as const;

export function ForwarderPage() {
  const token = useLocation({ select: ({ hash }) => hash });
  const query = useQuery({
    queryKey: keyOf(token),
    queryFn: () => answerOf(api.POST("/api/v1/forwarder-link", { body: { token } })),
    enabled: token !== "",
  });
  const { error } = query;
  const hasEnded = !token || (error instanceof ApiProblem && error.code === "link_ended");

  return (
    <Container component="main" size={560} p="md" py={{ base: "md", sm: 48 }}>
      {hasEnded ? (
        <Ended />
      ) : (
        <Loaded query={query}>
          {(link) => <Request key={`${token} ${!link.order}`} link={link} token={token} />}
        </Loaded>
      )}
    </Container>
  );
}

function Ended() {
  useDocumentTitle("This link is no longer open");
  return (
    <Paper p="lg">
      <Title order={1} mb="xs">
        This link is no longer open
      </Title>
      <Text>If you have something to tell us, please reply to our e-mail.</Text>
    </Paper>
  );
}

function Request({ link, token }: { link: Link; token: string }) {
  const { order, lastAnswer } = link;
  const title = order ? "Our order" : "Request for a quote";
  useDocumentTitle(title);
  const [isRevising, setRevising] = useState(false);
  const send = useAction(
    (answer: Answer) =>
      answerOf(api.POST("/api/v1/forwarder-link/answers", { body: { token, answer } })),
    {
      onDone(answered) {
        queryClient.setQueryData(keyOf(token), answered);
        setRevising(false);
        scrollTo({ top: 0 });
      },
    },
  );
  const isAnswered = lastAnswer !== null && !isRevising;

  return (
    <Stack>
      <Box>
        <Title order={1}>{title}</Title>
        <Text c="dimmed">
          {link.from ? `From ${link.from}, for` : "For"} {link.forwarder}
        </Text>
      </Box>
      {lastAnswer && (
        <Alert
          color="teal"
          icon={<IconCircleCheck />}
          role="status"
          title="Thank you. We have your answer."
        >
          <Stack gap="xs" align="flex-start">
            <Text size="sm" style={asWritten}>
              {lastAnswer.text}
            </Text>
            <Text size="xs">Received on {formatInstant(lastAnswer.at)}</Text>
            {isAnswered && (
              <Button variant="default" onClick={() => setRevising(true)}>
                Change your answer
              </Button>
            )}
          </Stack>
        </Alert>
      )}
      <Paper p="md">
        {order ? (
          <Text size="sm" style={asWritten}>
            {order.text}
          </Text>
        ) : (
          <Stack gap="sm">
            <Facts>
              {link.facts.map(({ label, value }) => (
                <Fact key={label} label={label}>
                  {value}
                </Fact>
              ))}
              <Fact label="Please reply by">{formatInstant(link.replyBy)}</Fact>
            </Facts>
            {link.note && <Quotation>{link.note}</Quotation>}
          </Stack>
        )}
      </Paper>
      {/* It stays mounted, so that a revision starts from what was sent. */}
      <Paper p="md" display={isAnswered ? "none" : undefined}>
        <AnswerForm link={link} send={send} />
      </Paper>
      {!order && (
        <Text size="sm" c="dimmed">
          This is a request for a quote, not an order. You can also simply reply to our e-mail.
        </Text>
      )}
    </Stack>
  );
}
