import {
  Badge,
  Box,
  Button,
  Divider,
  Group,
  Modal,
  Paper,
  Text,
  ThemeIcon,
  Title,
} from "@mantine/core";
import { IconCheck, IconLock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { InviteModal } from "../access/invitations.tsx";
import { useSignInMethods } from "../access/queries.ts";
import { answerOf, api } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { ForwarderModal } from "../forwarders/forwarder-modal.tsx";
import { LatenessCostsModal } from "../policy/lateness-costs-modal.tsx";
import { Copyable } from "../ui/copyable.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { ButtonLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { CompanyModal } from "./company-modal.tsx";
import { firstRunQuery, type Step, stepsLeft, useHasChecklist } from "./queries.ts";

const hostingRequest =
  "Please make Exception Commander reachable from our own computers and phones. It needs an HTTPS " +
  "proxy in front of it, and SCX_PUBLIC_URL set to the proxy's address. The steps are in " +
  "docs/operations.md, in its folder.";

export function FirstRunPage() {
  if (useHasChecklist()) return <Checklist />;
  return (
    <Page title="Get started">
      <Paper>
        <EmptyState icon={IconLock} title="For admins only">
          An admin sets up a new workspace here. The demo needs no setting up.
        </EmptyState>
      </Paper>
    </Page>
  );
}

function useSkip() {
  return useAction(
    (steps: Step[]) => {
      const body = { steps: steps.map(({ id }) => id) };
      return answerOf(api.POST("/api/v1/first-run/skips", { body }));
    },
    { toastRefusal: true },
  );
}

function Checklist() {
  const query = useQuery(firstRunQuery);
  const skip = useSkip();
  const left = stepsLeft(query.data?.steps);
  const isOver = query.data && left.length === 0;
  const hasSkipped = query.data?.steps.some(({ status }) => status === "skipped");

  return (
    <Box maw={900}>
      <Page
        title="Get started"
        description={
          isOver
            ? `${hasSkipped ? "Each step is done or skipped" : "Your desk is ready"}, so this list has left the menu. You can find it again under Settings.`
            : "Do these in any order. You can skip a step, and come back to it."
        }
        actions={
          isOver ? (
            <ButtonLink to="/">Go to the queue</ButtonLink>
          ) : (
            <Button variant="default" loading={skip.isPending} onClick={() => skip.mutate(left)}>
              Skip the rest
            </Button>
          )
        }
      >
        <Loaded query={query}>
          {({ steps }) => (
            <Paper>
              {steps.map((step, at) => (
                <Fragment key={step.id}>
                  {at > 0 && <Divider />}
                  <StepRow step={step} number={at + 1} isNext={step === left[0]} />
                </Fragment>
              ))}
            </Paper>
          )}
        </Loaded>
      </Page>
    </Box>
  );
}

function StepRow({ step, number, isNext }: { step: Step; number: number; isNext: boolean }) {
  const { title, detail, status } = step;
  const skip = useSkip();
  const isDone = status === "done";
  return (
    <Group role="group" aria-label={title} p="md" gap="sm" align="flex-start" wrap="nowrap">
      <ThemeIcon radius="xl" variant="light" color={isDone ? "teal" : "gray"} aria-hidden>
        {isDone ? <IconCheck size={16} /> : number}
      </ThemeIcon>
      <Group flex={1} miw={0} gap="sm" justify="space-between" align="flex-start">
        <Box flex="1 1 300px" miw={0}>
          <Group gap="xs">
            <Title order={2}>{title}</Title>
            {isDone && <Badge color="teal">Done</Badge>}
            {status === "skipped" && <Badge color="gray">Skipped</Badge>}
          </Group>
          <Text size="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
            {detail}
          </Text>
        </Box>
        <Group gap="xs">
          <StepActions step={step} variant={isNext ? "filled" : "default"} />
          {status === "to_do" && (
            <Button variant="subtle" loading={skip.isPending} onClick={() => skip.mutate([step])}>
              Skip
            </Button>
          )}
        </Group>
      </Group>
    </Group>
  );
}

function StepActions({ step, variant }: { step: Step; variant: "filled" | "default" }) {
  const { policy } = useWorkspace();
  const lacksProvider = useSignInMethods().data?.provider === null;
  const isDone = step.status === "done";

  switch (step.id) {
    case "company":
      return (
        <ModalButton label={isDone ? "Change" : "Fill it in"} variant={variant}>
          {(close) => <CompanyModal onClose={close} />}
        </ModalButton>
      );
    case "sheet":
      return (
        <ButtonLink to="/imports" variant={variant}>
          {isDone ? "Import another" : "Import a sheet"}
        </ButtonLink>
      );
    case "lateness":
      return (
        <ModalButton label={isDone ? "Change" : "Give a cost"} variant={variant}>
          {(close) => <LatenessCostsModal policy={policy} onClose={close} />}
        </ModalButton>
      );
    case "approvers":
      return (
        <>
          {lacksProvider && !isDone && (
            <ButtonLink to="/settings" hash="sign-in" variant="default">
              Company sign-in
            </ButtonLink>
          )}
          <ModalButton label="Invite a person" variant={variant}>
            {(close) => <InviteModal role={isDone ? "operator" : "manager"} onClose={close} />}
          </ModalButton>
        </>
      );
    case "mail":
      return (
        <ButtonLink to="/settings" hash="mail" variant={variant}>
          {isDone ? "Change" : "Set up mail"}
        </ButtonLink>
      );
    case "forwarders":
      return (
        <ModalButton label="Add a forwarder" variant={variant}>
          {(close) => <ForwarderModal onClose={close} />}
        </ModalButton>
      );
    case "address":
      if (isDone) return null;
      return (
        <ModalButton label="What to ask for" variant={variant}>
          {(close) => (
            <Modal opened title="Send this to whoever looks after your computers" onClose={close}>
              <Copyable>{hostingRequest}</Copyable>
            </Modal>
          )}
        </ModalButton>
      );
  }
}
