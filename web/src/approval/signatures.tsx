import { Box, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { Quotation } from "../ui/quotation.tsx";
import { Timestamp } from "../ui/timestamp.tsx";

type Card = Schemas["Card"];

export function Signatures({ card }: { card: Card }) {
  const signatures = [
    { did: "Proposed", ...card.proposed },
    ...card.denials.map((denial) => ({ did: "Denied", ...denial })),
    ...(card.status === "approved" && card.decided ? [{ did: "Approved", ...card.decided }] : []),
  ].toSorted((a, b) => a.at.localeCompare(b.at));

  return (
    <Stack gap={6}>
      <Text size="sm">{whoMayApprove(card)}</Text>
      {card.accessTie && <Text size="sm">{card.accessTie}</Text>}
      {signatures.map(({ did, by, at, reason }) => (
        <Box key={`${did} ${at}`}>
          <Text size="xs" c="dimmed">
            {did} by {by.name} ({by.role}) · <Timestamp at={at} />
          </Text>
          {reason && <Quotation>{reason}</Quotation>}
        </Box>
      ))}
    </Stack>
  );
}

function whoMayApprove({ grounds }: Card): string {
  if (!grounds) return "A cancellation needs a manager.";
  if (!grounds.needsManager) return "It is within the operator limit, so one person may approve.";
  return grounds.needsSecondPerson
    ? "It is above the operator limit. It needs a manager, who must not be its proposer."
    : "It is above the operator limit, so it needs a manager. The two-person rule is off.";
}
