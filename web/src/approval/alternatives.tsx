import { Box, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { formatMoney, inViewersZone } from "../ui/format.ts";

interface AlternativesProps {
  chosenId: string;
  assessment: Pick<Schemas["Case"], "options" | "recommendation" | "lossOfWaiting">;
}

export function Alternatives({ chosenId, assessment }: AlternativesProps) {
  const { options, recommendation, lossOfWaiting } = assessment;
  const passedOver = `This was the recommendation. ${recommendation.reason}`;
  const waiting = lossOfWaiting
    ? `Being late would cost about ${formatMoney(lossOfWaiting)}.`
    : "The cost of being late is not known.";

  return (
    <Stack gap={6}>
      {options
        .filter(({ id }) => id !== chosenId)
        .map(({ id, description, mode, cost, score, lostBecause }) => (
          <Alternative
            key={id}
            name={`${id}: ${description ?? mode}, ${formatMoney(cost)}, score ${score}`}
            why={lostBecause ?? passedOver}
          />
        ))}
      <Alternative name="Wait" why={recommendation.action === "wait" ? passedOver : waiting} />
    </Stack>
  );
}

function Alternative({ name, why }: { name: string; why: string }) {
  return (
    <Box>
      <Text size="sm">{name}</Text>
      <Text size="xs" c="dimmed">
        {inViewersZone(why)}
      </Text>
    </Box>
  );
}
