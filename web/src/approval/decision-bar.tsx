import { Button, Group, Stack, Text } from "@mantine/core";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";
import { formatMoney, inViewersZone } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { withApprovers } from "./approvers.ts";
import classes from "./decision-bar.module.css";
import { useOpenCard, usePropose } from "./use-propose.ts";

type Card = Schemas["Card"];

export interface DecidingProps {
  card: Card;
  /** The agent's panel sends decisions itself, since they must name the event that asked. */
  sendDecision?(body: {
    decision: "approve" | "deny";
    digest: string;
    reason?: string;
  }): Promise<unknown>;
}

const wordings = {
  book: {
    deny: "Deny",
    denying: "Deny this card",
    onDenial: "Nothing is sent and nothing is spent. The case stays open.",
    denied: "This card was denied. Nothing was sent, and nothing changed.",
    onApproval: "You approve exactly this, and nothing else.",
  },
  cancel: {
    deny: "Do not cancel",
    denying: "Keep the booking",
    onDenial: "Nothing is cancelled and nothing is sent. The booking stands as it is.",
    denied: "This cancellation was turned down. The booking stands.",
    onApproval: "If you approve, the carrier is asked to cancel.",
  },
};

/** The validator's own sentences name versions and fields, and are under Details. */
const obstacles: Record<string, string> = {
  case_version_changed: "The case has changed since this was proposed. Open it for the next step.",
  action_changed: "Its terms have changed since this was proposed. Propose it again from the case.",
  earlier_booking_unresolved: "Another order on this shipment must be settled first.",
  quote_expired: "The quote has expired, so it cannot be approved. Open the case to get a new one.",
  quote_superseded: "There is a newer quote. Open the case to see it.",
  quote_withdrawn: "This quote has been withdrawn or corrected. Open the case.",
  connector_missing: "The way that it would be sent is no longer set up. Ask an admin.",
  booking_not_cancellable: "The booking can no longer be cancelled from this card. Open the case.",
};

export function DecisionBar({ card, sendDecision }: DecidingProps) {
  const { action, allowed, digest } = card;
  const wording = wordings[action.kind];
  const decide = (decision: "approve" | "deny", reason?: string) => {
    const body = { decision, digest, reason };
    if (sendDecision) return sendDecision(body);
    // A quick carrier then shows as a receipt, with no flash of "sending" before it.
    const params = { path: { id: card.id }, query: { wait: 1 } };
    return answerOf(api.POST("/api/v1/proposals/{id}/decision", { params, body }));
  };
  const approve = useAction(() => decide("approve"), {
    onDone: sendDecision ? undefined : () => scrollTo({ top: 0 }),
  });
  const deny = useAction((reason: string) => decide("deny", reason));
  const openCard = useOpenCard();
  const takeOver = useAction(
    () =>
      answerOf(api.POST("/api/v1/proposals/{id}/takeover", { ...byId(card.id), body: { digest } })),
    { onDone: openCard },
  );

  if (card.status === "approved") return null;
  return (
    <Stack className={classes.bar} gap="xs">
      <ProblemAlert error={approve.error ?? takeOver.error} />
      <Group justify="space-between" gap="xs">
        <Text size="sm" role="status" flex="1 1 260px">
          {inViewersZone(standingOf(card))}
        </Text>
        <Group gap="xs" className={classes.buttons}>
          {allowed.includes("deny") && (
            <ModalButton label={wording.deny} aria-keyshortcuts="d" size="md">
              {(close) => (
                <ReasonModal
                  title={wording.denying}
                  intro={wording.onDenial}
                  submitLabel={wording.deny}
                  action={deny}
                  onClose={close}
                />
              )}
            </ModalButton>
          )}
          {allowed.includes("approve") && (
            <Button
              size="md"
              aria-keyshortcuts="a"
              data-focus-only
              loading={approve.isPending}
              onClick={() => approve.mutate()}
            >
              Approve {action.kind === "book" ? formatMoney(action.cost) : "the cancellation"}
            </Button>
          )}
          {allowed.includes("present_again") && action.kind === "book" && (
            <PresentAgain action={action} reason={card.proposed.reason ?? ""} />
          )}
          {allowed.includes("take_over") && (
            <Button size="md" loading={takeOver.isPending} onClick={() => takeOver.mutate()}>
              Propose it myself
            </Button>
          )}
          {action.kind === "book" && action.plan && (
            <ButtonLink to="/plans/$id" params={{ id: action.plan.id }} size="md">
              Open the plan
            </ButtonLink>
          )}
          {card.presentedAgainAs && (
            <ButtonLink to="/proposals/$id" params={{ id: card.presentedAgainAs }}>
              Open the newer card
            </ButtonLink>
          )}
        </Group>
      </Group>
    </Stack>
  );
}

function standingOf(card: Card): string {
  const { status, action, obstacle, approverObstacle, approvers, allowed } = card;
  const { denied, onApproval } = wordings[action.kind];
  if (status === "denied") return denied;
  if (obstacle) return obstacles[obstacle.code] ?? obstacle.message;
  const isByHand = action.kind === "cancel" && action.connector.type === "manual";
  const effect = isByHand
    ? "If you approve, somebody must still ask the carrier to cancel."
    : onApproval;
  if (!approverObstacle) return allowed.includes("approve") ? effect : "";
  const why =
    action.kind === "cancel" ? "A manager must approve cancelling it." : approverObstacle.message;
  return withApprovers({ ...approverObstacle, message: why }, approvers, allowed);
}

function PresentAgain({ action, reason }: { action: Schemas["BookAction"]; reason: string }) {
  const present = usePropose(action, { toastRefusal: true });
  return (
    <Button size="md" loading={present.isPending} onClick={() => present.mutate(reason)}>
      Present it again
    </Button>
  );
}
