import { isUndelivered, purposeNames } from "../mail/outgoing.ts";
import type { LetterPurpose } from "../mail/parties.ts";
import type { MailProgress } from "../mail/progress.ts";
import { dueAfter, type Step, type StepInputs } from "./step.ts";

// The steps that a case's mail calls for.

export function readReply({ case: current, mail }: StepInputs): Step | null {
  // Once the case is decided, the quotes that were not taken need no reading.
  const unread = mail.replies.filter(
    ({ needsPerson, rfqId, orderId }) =>
      needsPerson && (current.status === "detected" || !rfqId || orderId),
  );
  const [first] = unread;
  if (!first) return null;

  const party = first.party ?? "forwarder";
  const one =
    first.kind === "bounce" ? "Read why a message came back" : `Read the ${party}'s reply`;
  return {
    kind: "read_reply",
    title: unread.length > 1 ? `Read ${unread.length} replies` : one,
    ...dueAfter(first.receivedAt, 2),
    isPressing: true,
    subjectId: first.id,
  };
}

export function sendLetter({ mail }: StepInputs): Step | null {
  return stepToSend(mail.sent.filter(({ letter }) => letter));
}

export function sendRequest({ case: current, mail }: StepInputs): Step | null {
  if (current.status !== "detected") return null;
  return stepToSend(mail.sent.filter((sent) => sent.purpose === "request"));
}

function stepToSend(sent: MailProgress["sent"]): Step | null {
  const stuck = sent.find(isUndelivered);
  if (!stuck) return null;
  const { id, purpose, status, letter, to } = stuck;
  const what = `the ${purposeNames[purpose]}`;
  const hasFailed = status === "bounced" || status === "refused";
  const mayRewrite = letter && hasFailed && purpose !== "customer_update";
  return {
    kind: "send_message",
    title:
      status === "by_hand"
        ? `Send ${what}${letter ? " yourself" : ""}`
        : `Make sure that ${what} arrives`,
    detail: `To ${to}.`,
    // Each new attempt restarts `statusSince`, which would put the step off for ever.
    ...dueAfter(letter?.writtenAt ?? stuck.statusSince, 1),
    isPressing: true,
    subjectId: id,
    letter: mayRewrite ? { purpose: purpose as LetterPurpose, ...letter } : undefined,
  };
}
