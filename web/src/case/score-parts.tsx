import { Box, Group, Progress, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";

const parts = [
  { key: "promise", label: "Promise", outOf: 50 },
  { key: "coverage", label: "Coverage", outOf: 20 },
  { key: "cost", label: "Cost", outOf: 20 },
  { key: "confidence", label: "Confidence", outOf: 10 },
] as const;

export function ScoreParts({ score, scoreParts }: Schemas["Option"]) {
  return (
    <Box>
      <Text size="sm" fw={600} mb={4}>
        Score {score}
      </Text>
      <Group gap={8} grow wrap="nowrap" align="flex-start">
        {parts.map(({ key, label, outOf }) => (
          <Box key={key}>
            <Progress value={(scoreParts[key] / outOf) * 100} size={5} aria-label={label} />
            <Text fz={11} c="dimmed" mt={3} lh={1.3} style={{ whiteSpace: "nowrap" }}>
              {label}
              <br />
              {Number(scoreParts[key].toFixed(1))} of {outOf}
            </Text>
          </Box>
        ))}
      </Group>
    </Box>
  );
}
