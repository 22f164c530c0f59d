import { List, Spoiler } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { formatLatenessCost } from "../shipments/lateness-cost.tsx";
import { counted, formatMoney } from "../ui/format.ts";

type LossPart = Schemas["LossPart"];

const causes: Record<NonNullable<LossPart["unknownBecause"]>, string> = {
  no_cost: "No cost of lateness is given for the order line, for its customer or as a default.",
  no_eta: "With no ETA to go by, the days cannot be counted.",
  no_exchange_rate: "The policy has no exchange rate for it.",
  no_value: "The order line has no value, so the percentage cannot be worked out.",
  too_large: "That is more than can be counted.",
};

function sourceOf({ source, customer }: NonNullable<LossPart["cost"]>): string {
  if (source === "customer") return `the policy's cost for ${customer}`;
  return source === "line"
    ? "the cost of lateness entered for these goods"
    : "the policy's default";
}

/** A short caption that says how the loss was worked out. */
export function basisOf(parts: LossPart[]): string {
  const [only, ...others] = new Set(parts.flatMap(({ cost }) => (cost ? sourceOf(cost) : [])));
  return only && others.length === 0 ? `An estimate, at ${only}` : "An estimate";
}

function sentenceOf({ units, value, cost, loss, unknownBecause }: LossPart): string {
  const forAll = cost?.basis === "per_day" || cost?.basis === "fixed" ? " for all together" : "";
  const at = cost ? ` at ${formatLatenessCost(cost)}${forAll}, ${sourceOf(cost)}` : "";
  const outcome = loss
    ? `: ${formatMoney(loss)}.`
    : `. ${unknownBecause && causes[unknownBecause]}`;
  const worth = value ? ` worth ${formatMoney(value)},` : "";
  return `${counted(units, "unit")}${worth}${at}${outcome}`;
}

/** Which cost of lateness was used, on which units. */
export function LossParts({ parts }: { parts: LossPart[] }) {
  return (
    <Spoiler maxHeight={110} showLabel="Show every cost" hideLabel="Show fewer">
      <List size="sm" c="dimmed" listStyleType="none" p={0} aria-label="The costs that were used">
        {parts.map(sentenceOf).map((sentence) => (
          <List.Item key={sentence}>{sentence}</List.Item>
        ))}
      </List>
    </Spoiler>
  );
}
