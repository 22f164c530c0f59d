import { Alert, Badge, Group, Loader, Stack, Text } from "@mantine/core";
import { formatMoney } from "../ui/format.ts";
import { Composer } from "./composer.tsx";
import { Outputs } from "./outputs.tsx";
import { PendingCard } from "./pending-card.tsx";
import type { Run } from "./queries.ts";
import { Transcript } from "./transcript.tsx";

const statuses: Record<Run["status"], { label: string; color: string; isBusy?: boolean }> = {
  starting: { label: "Starting", color: "brand", isBusy: true },
  working: { label: "Working", color: "brand", isBusy: true },
  waiting: { label: "Waiting for a person", color: "violet" },
  grading: { label: "Writing up", color: "brand", isBusy: true },
  idle: { label: "Listening", color: "teal" },
  stopped: { label: "Stopped", color: "orange" },
  ended: { label: "Ended", color: "gray" },
};

export function RunView({ run }: { run: Run }) {
  const { label, color, isBusy } = statuses[run.status];
  const spent = run.cost ? formatMoney(run.cost) : "Nothing yet";
  const threads = run.threads.map(({ name, status }) => `${name} ${status}`);

  return (
    <Stack gap="sm">
      <Group justify="space-between" gap="xs">
        <Group gap="xs" role="status">
          <Badge color={color}>{label}</Badge>
          {isBusy && <Loader size={14} aria-hidden />}
          <Text size="sm">{run.message}</Text>
        </Group>
        <Text size="xs" c="dimmed">
          {[run.model, ...threads, `${spent} spent of ${formatMoney(run.budget)}`].join(" · ")}
        </Text>
      </Group>
      {run.trouble && <Alert color="orange">{run.trouble}</Alert>}
      <Transcript run={run} />
      {run.cards.map((card) => (
        <PendingCard key={card.eventId} run={run} card={card} />
      ))}
      {run.outputs && <Outputs runId={run.id} outputs={run.outputs} />}
      <Composer run={run} />
    </Stack>
  );
}
