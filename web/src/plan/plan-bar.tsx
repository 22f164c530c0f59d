import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { withApprovers } from "../approval/approvers.ts";
import classes from "../approval/decision-bar.module.css";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";
import { counted, formatMoney, inViewersZone } from "../ui/format.ts";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import type { Plan } from "./queries.ts";

interface PlanBarProps {
  plan: Plan;
  /** The budget, a pin or an exclusion differs from the plan's. */
  isEdited: boolean;
  solving: { isPending: boolean; error: Error | null };
  /** The form that holds the budget. */
  formId: string;
}

/** The one next thing to do with a plan, always in sight. */
export function PlanBar({ plan, isEdited, solving, formId }: PlanBarProps) {
  const { id, allowed, approval } = plan;
  const onDone = () => scrollTo({ top: 0 });
  const digest = approval?.digest ?? "";
  const decide = (decision: "approve" | "deny", reason?: string) => {
    const body = { decision, digest, reason };
    return answerOf(api.POST("/api/v1/plans/{id}/decision", { ...byId(id), body }));
  };
  const mayTakeOver = allowed.includes("take_over");
  const propose = useAction(
    () =>
      mayTakeOver
        ? answerOf(api.POST("/api/v1/plans/{id}/takeover", { ...byId(id), body: { digest } }))
        : answerOf(api.POST("/api/v1/plans/{id}/proposals", byId(id))),
    { onDone },
  );
  const approve = useAction(() => decide("approve"), { onDone });
  const deny = useAction((reason: string) => decide("deny", reason));
  const purchases = plan.choices.filter(({ optionId }) => optionId).length;

  if (plan.status === "approved") return null;
  return (
    <Paper className={`${classes.bar} not-printed`} shadow="md" style={{ zIndex: 2 }}>
      <Stack gap="xs">
        <ProblemAlert error={solving.error ?? propose.error ?? approve.error} />
        <Group justify="space-between" gap="xs">
          <Text size="sm" role="status" flex="1 1 260px">
            {isEdited
              ? "Plan again to see what your changes do."
              : inViewersZone(standingOf(plan, purchases))}
          </Text>
          <Group gap="xs" className={classes.buttons}>
            {isEdited && (
              <Button size="md" type="submit" form={formId} loading={solving.isPending}>
                Plan again
              </Button>
            )}
            {!isEdited && (allowed.includes("propose") || mayTakeOver) && (
              <Button size="md" loading={propose.isPending} onClick={() => propose.mutate()}>
                Propose {mayTakeOver ? "it myself" : counted(purchases, "booking")}
              </Button>
            )}
            {allowed.includes("deny") && (
              <ModalButton label="Deny" size="md">
                {(close) => (
                  <ReasonModal
                    title="Deny this plan"
                    intro="Nothing is sent, and no case changes. The plan can then be changed, or proposed again."
                    submitLabel="Deny"
                    action={deny}
                    onClose={close}
                  />
                )}
              </ModalButton>
            )}
            {approval && allowed.includes("approve") && (
              <Button size="md" loading={approve.isPending} onClick={() => approve.mutate()}>
                Approve {formatMoney(approval.readyTotal)}
              </Button>
            )}
          </Group>
        </Group>
      </Stack>
    </Paper>
  );
}

function standingOf({ status, approval, authority, allowed }: Plan, purchases: number): string {
  if (status === "ready_for_human_approval" && approval) {
    if (approval.readyCount === 0)
      return "None of its cards still holds. Deny it, and solve again.";
    const { approverObstacle, approvers, readyCount } = approval;
    if (approverObstacle) return withApprovers(approverObstacle, approvers, allowed);
    return `You approve exactly ${counted(readyCount, "booking")}, and nothing else.`;
  }
  if (purchases === 0) return "The plan is to wait, so there is nothing to approve.";
  if (authority.aboveCap) return authority.aboveCap.message;
  if (!authority.needsManager)
    return "Nothing is ordered until it is approved. Any operator may approve it.";
  const other = authority.needsSecondPerson ? " who did not propose it" : "";
  return `Nothing is ordered until it is approved, by a manager${other}.`;
}
