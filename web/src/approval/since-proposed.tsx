import { Alert, Group, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { counted, formatEta, formatMoney } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";

/** The card is frozen, so any later change is shown above it. */
export function SinceProposed({ card }: { card: Schemas["Card"] }) {
  const { supersededBy: newer, revalued, action } = card;

  if (newer) {
    return (
      <Alert color="orange" title="This quote has been superseded, so it cannot be approved">
        <Group justify="space-between" gap="xs">
          <Text size="sm" flex="1 1 260px">
            Version {newer.quoteVersion}, {newer.id}, is {formatMoney(newer.cost)} for{" "}
            {counted(newer.unitsProtected, "unit")}. Arrives: {formatEta(newer.eta)}.
          </Text>
          <ButtonLink to="/cases/$id" params={{ id: action.caseId }} size="xs">
            See it on the case
          </ButtonLink>
        </Group>
      </Alert>
    );
  }
  if (!revalued) return null;
  return (
    <Alert color="orange" title="The cost of lateness has changed since this was proposed">
      Its net benefit is now {revalued.netBenefit ? formatMoney(revalued.netBenefit) : "not known"}.
      The figures below are as they were then.
    </Alert>
  );
}
