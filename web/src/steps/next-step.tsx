import { Anchor, Box, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useFocusReturn } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { WaitingDraft } from "../agent/draft-notes.tsx";
import type { Schemas } from "../api/client.ts";
import { AcceptModal } from "../case/case-actions.tsx";
import { rewordRuling } from "../case/quote-names.ts";
import { ClaimModal } from "../claims/claim-forms.tsx";
import { caseMailQuery } from "../mail/queries.ts";
import { ReplyCard } from "../mail/reply-card.tsx";
import { Undelivered } from "../mail/sent-mail.tsx";
import { LetterModal } from "../mail/write-letter.tsx";
import { CustomerUpdateModal } from "../notifications/customer-update.tsx";
import { BesidePlanNote } from "../plan/beside-plan-note.tsx";
import { inViewersZone } from "../ui/format.ts";
import { MainAction, OtherActions, type StepForm } from "./step-actions.tsx";
import { DueTime, type NextStep, Owner, StakeLine } from "./step-facts.tsx";
import { CallModal, DueModal, HoldModal, NewsModal } from "./step-modals.tsx";

/** What to do now, at the head of a case, with the answers to its letters that wait to be read. */
export function NextStepPanel({ shown }: { shown: Schemas["Case"] }) {
  const { data: mail } = useQuery(caseMailQuery(shown.id));
  const [opened, setOpened] = useState<{ form: StepForm; step: NextStep } | null>(null);
  useFocusReturn({ opened: opened !== null });
  const modal = opened && <StepModal {...opened} shown={shown} onClose={() => setOpened(null)} />;

  const step = shown.nextStep;
  const answers = mail?.replies
    .filter(({ letterId, needsPerson }) => letterId && needsPerson)
    // The step's own button puts that one away.
    .map((reply) =>
      reply.id === step?.subjectId && step.kind === "read_reply"
        ? { ...reply, allowed: [] }
        : reply,
    );
  const stuck = mail?.sent.find(({ id, party }) => party && id === step?.subjectId);
  const actions = step && {
    shown,
    step,
    mail,
    open: (form: StepForm) => setOpened({ form, step }),
  };
  const mayMove = shown.allowed.includes("triage") && step?.kind !== "await_delivery";

  return (
    <>
      {step && actions && (
        <Paper component="section" aria-label="Next step" p="md" style={accent}>
          <Stack gap="sm">
            <Group justify="space-between" gap="sm">
              <Box miw={0} flex="1 1 300px">
                <Text size="xs" c="dimmed">
                  Next step · <DueTime step={step} />
                  {step.dueReason && ` · ${step.dueReason}.`}{" "}
                  {mayMove && (
                    <Anchor
                      component="button"
                      inherit
                      underline="always"
                      aria-label="Change when it is due"
                      onClick={() => actions.open("due")}
                    >
                      Change
                    </Anchor>
                  )}{" "}
                  · Owner: <Owner {...shown} />
                </Text>
                <Title order={2}>{step.title}</Title>
                {step.detail && (
                  <Text size="sm">{inViewersZone(rewordRuling(step.detail, shown.options))}</Text>
                )}
                {step.letter?.purpose === "hold" && <LatestRemark shown={shown} />}
                <StakeLine stake={step.stake} size="sm" />
                {step.kind === "send_message" && stuck && <Undelivered sent={stuck} />}
              </Box>
              <MainAction {...actions} />
            </Group>
            {step.kind === "propose" && <BesidePlanNote caseId={shown.id} />}
            <Group gap="xs" className="not-printed unless-empty">
              <WaitingDraft shown={shown} onOpen={() => actions.open("letter")} />
              <OtherActions {...actions} />
            </Group>
            {mail &&
              answers?.map((reply) => <ReplyCard key={reply.id} reply={reply} mail={mail} />)}
          </Stack>
        </Paper>
      )}
      {modal}
    </>
  );
}

/** The reason for a hold is often only in the carrier's own words. */
function LatestRemark({ shown }: { shown: Schemas["Case"] }) {
  const remark = shown.evidence.findLast(({ trust }) => trust === "untrusted");
  if (!remark || remark.flagged) return null;
  return (
    <Text size="sm" c="dimmed" lineClamp={2}>
      Latest remark from outside: “{remark.text}”
    </Text>
  );
}

const accent = { borderLeft: "4px solid var(--mantine-primary-color-filled)" };

interface StepModalProps {
  form: StepForm;
  /** As it was when the form was opened. */
  step: NextStep;
  shown: Schemas["Case"];
  onClose(): void;
}

function StepModal({ form, ...props }: StepModalProps) {
  const { letter, claimId } = props.step;
  if (typeof form === "object") {
    const claim = props.shown.claims.find(({ id }) => id === claimId);
    return claim && <ClaimModal {...props} form={form.onClaim} claim={claim} />;
  }
  switch (form) {
    case "letter":
      return letter && <LetterModal {...props} head={letter} />;
    case "call":
      return letter && <CallModal {...props} letter={letter} />;
    case "hold":
      return <HoldModal {...props} />;
    case "news":
      return <NewsModal {...props} />;
    case "due":
      return <DueModal {...props} />;
    case "accept":
      return <AcceptModal {...props} />;
    case "customer":
      return <CustomerUpdateModal caseId={props.shown.id} onClose={props.onClose} />;
  }
}
