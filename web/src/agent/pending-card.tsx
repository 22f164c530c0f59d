import { Box, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/client.ts";
import { cardQuery } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { ApprovalCard } from "../approval/approval-card.tsx";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";
import { words } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import classes from "./agent.module.css";
import { type Run, sendTo } from "./queries.ts";
import { Verbatim } from "./verbatim.tsx";

interface PendingCardProps {
  run: Run;
  card: Schemas["AgentCard"];
}

interface Decision {
  decision: "approve" | "deny";
  digest?: string;
  reason?: string;
}

function decide({ run, card: { eventId, threadId } }: PendingCardProps, decision: Decision) {
  return sendTo(run.id, { type: "decision", eventId, threadId, ...decision });
}

export function PendingCard(props: PendingCardProps) {
  const { proposalId } = props.card;
  return proposalId ? (
    <RecoveryCard {...props} proposalId={proposalId} />
  ) : (
    <SandboxCard {...props} />
  );
}

/** The card is read from the proposals route, so nothing on it comes from the model. */
function RecoveryCard({ proposalId, ...props }: PendingCardProps & { proposalId: string }) {
  return (
    <Loaded query={useQuery(cardQuery(proposalId))}>
      {(card) => <ApprovalCard card={card} sendDecision={(decision) => decide(props, decision)} />}
    </Loaded>
  );
}

function SandboxCard(props: PendingCardProps) {
  const { from, kind, fields } = props.card;
  const allow = useAction(() => decide(props, { decision: "approve" }));
  const deny = useAction((reason: string) => decide(props, { decision: "deny", reason }));
  const title = `${from} asks to ${kind === "bash" ? "run a command" : "write a file"}`;

  return (
    <Paper component="article" aria-label={title} p="md" className={classes.asking}>
      <Stack gap="xs">
        <Title order={3}>{title}</Title>
        {fields.map(({ name, value }) => (
          <Box key={name}>
            <Text size="xs" c="dimmed">
              {words(name)}
            </Text>
            <Verbatim>{value}</Verbatim>
          </Box>
        ))}
        <ProblemAlert error={allow.error} />
        <Group justify="space-between" gap="xs">
          <Text size="xs" c="dimmed" flex="1 1 260px">
            This happens in the agent's sandbox, which has no network. It cannot book or spend.
          </Text>
          {props.run.allowed.includes("decide") && (
            <Group gap="xs">
              <ModalButton label="Deny">
                {(close) => (
                  <ReasonModal
                    title="Deny this request"
                    intro="The agent is told your reason, and goes on without it."
                    submitLabel="Deny"
                    action={deny}
                    onClose={close}
                  />
                )}
              </ModalButton>
              <Button loading={allow.isPending} onClick={() => allow.mutate()}>
                Allow
              </Button>
            </Group>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}
