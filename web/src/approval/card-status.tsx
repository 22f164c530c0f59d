import { Badge } from "@mantine/core";
import type { Schemas } from "../api/client.ts";

type Card = Schemas["CardSummary"];

const statuses: Record<Card["status"], { label: string; color: string }> = {
  ready_for_human_approval: { label: "Ready for human approval", color: "violet" },
  approved: { label: "Approved", color: "teal" },
  denied: { label: "Denied", color: "red" },
  expired: { label: "Expired", color: "gray" },
  superseded: { label: "Superseded", color: "gray" },
  blocked: { label: "Blocked", color: "gray" },
};

export function CardStatusBadge({ status }: Pick<Card, "status">) {
  return <Badge color={statuses[status].color}>{statuses[status].label}</Badge>;
}

export function nameOfAction(action: Card["action"]): string {
  return action.kind === "book" ? `Book ${action.optionId}` : `Cancel ${action.bookingReference}`;
}
