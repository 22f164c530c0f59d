import { Button, type ButtonProps } from "@mantine/core";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { usePropose } from "../approval/use-propose.ts";
import { type ClaimForm, claimForms, formsOfStep } from "../claims/claim-forms.tsx";
import { RecordOutcome } from "../container-invoices/dispute-modals.tsx";
import { MoveModal } from "../free-time/container-modals.tsx";
import { runningClock, useFreeTime } from "../free-time/free-time-section.tsx";
import { AddAnswerButton } from "../mail/add-reply.tsx";
import type { CaseMail } from "../mail/queries.ts";
import { putAway } from "../mail/reply-card.tsx";
import { EndingModal } from "../shipments/ending-modal.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { formatMoney } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";
import { DeclineLimit, LiftLimit } from "./limit-actions.tsx";
import type { NextStep } from "./step-facts.tsx";
import { newsLabelOf } from "./step-modals.tsx";

/** The forms that the step's buttons open. They outlive the step, so no typing is lost with it. */
export type StepForm =
  "letter" | "call" | "hold" | "news" | "due" | "accept" | "customer" | { onClaim: ClaimForm };

interface ActionsProps {
  shown: Schemas["Case"];
  step: NextStep;
  mail: CaseMail | undefined;
  open(form: StepForm): void;
}

/** The one button that takes the step. A wait has none. */
export function MainAction({ shown, step, mail, open }: ActionsProps) {
  const { kind, subjectId = "", letter } = step;
  if (kind === "decide_card") {
    const { action } = shown.proposals.find(({ id }) => id === subjectId) ?? {};
    if (action?.kind === "book" && action.plan) {
      return (
        <ButtonLink to="/plans/$id" params={{ id: action.plan.id }}>
          Open the plan
        </ButtonLink>
      );
    }
    return (
      <ButtonLink to="/proposals/$id" params={{ id: subjectId }}>
        Open the card
      </ButtonLink>
    );
  }
  if (!shown.allowed.includes("triage")) return null;

  const [shared] = mail?.sharedRequests ?? [];
  const isOwn = mail && [...mail.sent, ...mail.replies].some(({ id }) => id === subjectId);
  if (shared && !isOwn && (kind === "read_reply" || kind === "send_message")) {
    return (
      <ButtonLink to="/incident" search={{ request: shared.id }}>
        Open it with the other cases
      </ButtonLink>
    );
  }

  switch (kind) {
    case "settle_dispute":
      return (
        <RecordOutcome
          reference={shown.shipmentReference}
          disputeId={letter?.disputeId}
          variant="filled"
        />
      );
    case "send_dispute":
    case "ask_about_hold":
    case "ask_next_sailing":
    case "arrange_delivery":
    case "ask_whereabouts":
      return <Button onClick={() => open("letter")}>Write to the {letter?.party}</Button>;
    case "chase":
      return <Button onClick={() => open("letter")}>Write a reminder</Button>;
    case "send_message":
      if (letter) return <Button onClick={() => open("letter")}>Write it again</Button>;
      return isLetter(subjectId, mail) ? null : <GoTo id="forwarders">Go to the request</GoTo>;
    case "read_reply": {
      const reply = mail?.replies.find(({ id }) => id === subjectId);
      if (reply?.letterId) return <MarkRead id={subjectId} />;
      return reply?.order ? null : <GoTo id="replies">Check the replies</GoTo>;
    }
    case "record_release":
    case "record_eta":
      return <Button onClick={() => open("news")}>{newsLabelOf(step)}</Button>;
    case "pick_up":
      return <RecordMove shipment={shown.shipment} move="pickedUpAt" />;
    case "return_empty":
      return <RecordMove shipment={shown.shipment} move="returnedAt" />;
    case "record_delivery":
      return <RecordDelivery shown={shown} variant="filled" />;
    case "propose":
      return <ProposeBest shown={shown} optionId={subjectId} />;
    case "ask_for_limit":
    case "raise_limit":
      return shown.blocked && <LiftLimit caseId={shown.id} blocked={shown.blocked} isMain />;
    case "check_quote":
      return <GoTo id="options">Go to the quote</GoTo>;
    case "get_quotes":
      return <GoTo id="forwarders">Choose forwarders</GoTo>;
    case "accept_delay":
      if (!shown.allowed.includes("accept")) return null;
      return (
        <Button aria-keyshortcuts="w" onClick={() => open("accept")}>
          Accept the delay
        </Button>
      );
    case "choose_convention":
    case "send_notice":
    case "state_claim":
    case "send_claim":
    case "extend_time_bar":
    case "close_claim": {
      const [onClaim] = formsOfStep(step);
      return onClaim && <Button onClick={() => open({ onClaim })}>{claimForms[onClaim]}</Button>;
    }
    case "settle_booking":
    case "await_refund":
    case "chase_refund":
      return <GoTo id={subjectId}>Go to the booking</GoTo>;
    case "await_answer":
    case "await_quotes":
    case "await_delivery":
      return null;
  }
}

function isLetter(id: string | undefined, mail: CaseMail | undefined): boolean {
  return mail?.sent.some((sent) => sent.id === id && sent.party) ?? false;
}

const quiet = { variant: "default", size: "xs" } as const;

/** The other ways in which the step can move on. */
export function OtherActions({ shown, step, mail, open }: ActionsProps) {
  const { kind, letter, news } = step;
  if (!shown.allowed.includes("triage") || kind === "send_message") return null;
  const { id: caseId, blocked } = shown;
  if (blocked && kind === "raise_limit") return <DeclineLimit caseId={caseId} blocked={blocked} />;
  const isAnswered = ["record_release", "record_eta", "settle_dispute"].includes(kind);
  const mayHaveCome = letter?.purpose === "whereabouts" || letter?.purpose === "new_delivery";
  const awaited = mail?.sent.find(({ id, party }) => party && id === step.subjectId);
  const button = (form: StepForm, label: string) => (
    <Button key={label} {...quiet} onClick={() => open(form)}>
      {label}
    </Button>
  );
  const onClaim = formsOfStep(step).map((form) => button({ onClaim: form }, claimForms[form]));
  // A notice and a claim must be in writing, so only a chase can be a phone call.
  if (step.claimId && kind !== "await_answer" && kind !== "chase") return onClaim.slice(1);
  return (
    <>
      {letter?.purpose === "hold" &&
        button("hold", shown.hold?.source ? "Change what is missing" : "Say what is missing")}
      {blocked && kind !== "ask_for_limit" && <LiftLimit caseId={caseId} blocked={blocked} />}
      {blocked && <DeclineLimit caseId={caseId} blocked={blocked} />}
      {kind === "accept_delay" && button("customer", "Write to the customer first")}
      {onClaim}
      {awaited && <AddAnswerButton sent={awaited} />}
      {letter && (isAnswered || kind === "await_answer") && button("letter", "Write again")}
      {letter && kind === "record_delivery" && button("letter", "Ask where it is")}
      {letter && !isAnswered && button("call", "I phoned them")}
      {news && !isAnswered && button("news", newsLabelOf(step))}
      {(kind === "await_delivery" || (mayHaveCome && kind !== "record_delivery")) && (
        <RecordDelivery shown={shown} {...quiet} />
      )}
    </>
  );
}

function GoTo({ id, children }: { id: string; children: string }) {
  function go() {
    const section = document.getElementById(id);
    section?.scrollIntoView({ block: "start" });
    section?.focus({ preventScroll: true });
  }
  return <Button onClick={go}>{children}</Button>;
}

function MarkRead({ id }: { id: string }) {
  const dismiss = useAction(() => putAway({ id }), { toastRefusal: true });
  return (
    <Button loading={dismiss.isPending} onClick={() => dismiss.mutate()}>
      I have read it
    </Button>
  );
}

function ProposeBest({ shown, optionId }: { shown: Schemas["Case"]; optionId: string }) {
  const choice = { caseId: shown.id, optionId, caseVersion: shown.version };
  const propose = usePropose(choice, { toastRefusal: true });
  const best = shown.options.find(({ id }) => id === optionId);
  if (!best || !shown.allowed.includes("propose")) return null;
  return (
    <Button loading={propose.isPending} onClick={() => propose.mutate("")}>
      Propose {formatMoney(best.cost)}
    </Button>
  );
}

interface RecordMoveProps {
  shipment: Schemas["Shipment"];
  move: "pickedUpAt" | "returnedAt";
}

function RecordMove({ shipment, move }: RecordMoveProps) {
  const [container, ...others] = useFreeTime(shipment).data?.containers.filter(runningClock) ?? [];
  if (!container) return null;
  if (others.length > 0) return <GoTo id="free-time">Go to the containers</GoTo>;
  const label = move === "pickedUpAt" ? "Record the pick-up" : "Record the return";
  return (
    <ModalButton label={label} variant="filled">
      {(close) => <MoveModal {...{ shipment, container, move }} onClose={close} />}
    </ModalButton>
  );
}

function RecordDelivery({ shown, ...button }: { shown: Schemas["Case"] } & ButtonProps) {
  const params = { path: { reference: shown.shipmentReference } };
  return (
    <ModalButton label="Record the delivery" {...button}>
      {(close) => (
        <EndingModal
          subject={shown.shipmentReference}
          outcome="delivered"
          save={(body) =>
            answerOf(api.POST("/api/v1/shipments/{reference}/ending", { params, body }))
          }
          onClose={close}
        />
      )}
    </ModalButton>
  );
}
