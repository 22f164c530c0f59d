import { Anchor, Text, type TextProps } from "@mantine/core";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useMe, useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { useOwners } from "../queue/triage-menus.tsx";
import { formatMoney } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";

// What the queue and a case's page both say of a next step.

export type NextStep = Schemas["NextStep"];

export const stepNames: Record<NextStep["kind"], string> = {
  settle_booking: "Follow up a booking",
  decide_card: "Approve or deny",
  read_reply: "Read a reply",
  send_message: "Send a message",
  ask_about_hold: "Ask about a hold",
  ask_next_sailing: "Ask for the next sailing",
  arrange_delivery: "Arrange a new delivery",
  ask_whereabouts: "Ask where it is",
  await_answer: "Wait for an answer",
  chase: "Chase an answer",
  record_release: "Record a release",
  record_eta: "Record a new ETA",
  pick_up: "Pick up a container",
  return_empty: "Return an empty container",
  send_dispute: "Send a dispute",
  settle_dispute: "Settle a dispute",
  propose: "Propose a quote",
  ask_for_limit: "Ask for a higher limit",
  raise_limit: "Raise a limit",
  check_quote: "Check a quote",
  get_quotes: "Get quotes",
  await_quotes: "Wait for quotes",
  accept_delay: "Accept the delay",
  record_delivery: "Record a delivery",
  await_delivery: "Wait for a delivery",
  await_refund: "Wait for a refund",
  chase_refund: "Chase a refund",
  choose_convention: "Say how goods travelled",
  send_notice: "Send a notice of claim",
  state_claim: "Enter a claim's amount",
  send_claim: "Send a claim",
  extend_time_bar: "Extend a time bar",
  close_claim: "Close a claim",
};

const alarm = "light-dark(var(--mantine-color-red-9), var(--mantine-color-red-3))";

export function DueTime({ step: { dueAt, isWaiting, kind } }: { step: NextStep }) {
  const isOverdue = dueAt < useWorkspace().now && !isWaiting;
  const waitLabel = kind === "await_delivery" ? "Promised" : "Chase";
  const label = isOverdue ? "Was due" : "Due";
  return (
    <Text span inherit c={isOverdue ? alarm : undefined} style={{ whiteSpace: "nowrap" }}>
      {isWaiting ? waitLabel : label} <Timestamp at={dueAt} relative />
    </Text>
  );
}

/** What cannot be got back stands out from what is only late. */
export function StakeLine({ stake, ...text }: { stake: NextStep["stake"] } & TextProps) {
  const { now } = useWorkspace();
  if (!stake) return null;
  const { kind, what, from, perDay } = stake;
  const isForGood = kind === "charge" || kind === "right";
  return (
    <Text c={isForGood ? alarm : "dimmed"} fw={isForGood ? 600 : undefined} {...text}>
      {what} <Timestamp at={from} relative />
      {perDay && `${from > now ? ", then" : ", now"} ${formatMoney(perDay)} a day`}
    </Text>
  );
}

export function Owner({
  id,
  owner,
  standIn,
}: Pick<Schemas["QueueRow"], "id" | "owner" | "standIn">) {
  const me = useMe();
  const body = { cases: [{ id }], ownerId: me.id };
  const take = useAction(() => answerOf(api.POST("/api/v1/cases/assignments", { body })), {
    toastRefusal: true,
  });
  const owners = useOwners();
  const hasLeft = owners.length > 0 && !owners.some((each) => each.id === owner?.id);
  if (owner && !hasLeft) return standIn ? `${standIn.name}, for ${owner.name}` : owner.name;
  const leaver = owner && `${owner.name} has left`;
  if (!me.may("decide")) return leaver ?? "Nobody yet";
  return (
    <>
      {!leaver && "Nobody yet. "}
      <Anchor
        component="button"
        inherit
        underline="always"
        aria-label={`Take it: ${id}`}
        disabled={take.isPending}
        onClick={() => take.mutate()}
      >
        Take it
      </Anchor>
      {leaver && ` (${leaver})`}
    </>
  );
}
