import { Badge } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { words } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";

type Summary = Schemas["QueueRow"];

/** The stages that say something which the next step does not. */
const stages: Partial<Record<Summary["stage"], { label: string; color: string }>> = {
  mismatch: { label: "Not as approved", color: "orange" },
  booking_unknown: { label: "Booking unknown", color: "yellow" },
  cancellation_unknown: { label: "Cancellation unknown", color: "yellow" },
  awaiting_carrier_check: { label: "Ask the carrier", color: "yellow" },
  awaiting_manual_order: { label: "To send by hand", color: "violet" },
  booking_in_progress: { label: "Booking in progress", color: "violet" },
  cancellation_in_progress: { label: "Cancellation in progress", color: "violet" },
  blocked: { label: "Blocked by the policy", color: "orange" },
  awaiting_approval: { label: "Awaiting approval", color: "violet" },
};

export function labelOfStage(stage: string): string {
  return stages[stage as Summary["stage"]]?.label ?? words(stage);
}

export function StageBadge({ stage }: Pick<Summary, "stage">) {
  const shown = stages[stage];
  return shown && <Badge color={shown.color}>{shown.label}</Badge>;
}

const statusColors = { detected: "red", resolved: "teal", closed: "gray" };

type Standing = Pick<Summary, "status" | "closedBecause" | "isKeptForClaim"> & {
  hasOpenDispute?: boolean;
};

export function StatusBadge({ status, closedBecause, isKeptForClaim, hasOpenDispute }: Standing) {
  if (isKeptForClaim) return <Badge color="violet">Open claim</Badge>;
  if (status === "closed" && hasOpenDispute)
    return <Badge color="violet">Invoice in dispute</Badge>;
  const because = closedBecause === "undone" ? "import undone" : closedBecause;
  return (
    <Badge color={statusColors[status]}>
      {status === "detected" ? "Open" : words(status)}
      {because && `: ${words(because).toLowerCase()}`}
    </Badge>
  );
}

export function SnoozeBadge({ snoozedUntil }: Pick<Summary, "snoozedUntil">) {
  if (!snoozedUntil) return null;
  return (
    <Badge color="gray">
      Wakes <Timestamp at={snoozedUntil} relative />
    </Badge>
  );
}

/** What is wrong with the goods, in a few words. A case may be open with nothing wrong with them. */
export function troubleOf({ exceptions, overdue, units }: Schemas["Risk"]): string | null {
  if (exceptions.length > 0) return exceptions.map(words).join(", ");
  if (overdue) return "Overdue";
  return units > 0 ? "Delay" : null;
}

// biome-ignore format: a short list
export const exceptionKinds: Schemas["ExceptionKind"][] = [
  "delay", "rollover", "customs_hold", "hold", "damage",
  "shortage", "loss", "delivery_failed", "cancelled",
];
