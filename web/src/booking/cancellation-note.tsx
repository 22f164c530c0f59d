import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { formatMoney } from "../ui/format.ts";
import { OrderBadge } from "./order-badge.tsx";
import { OrderSheet } from "./order-sheet.tsx";
import { UnknownBriefing } from "./unknown-briefing.tsx";

export function CancellationNote({ cancellation }: { cancellation: Schemas["Cancellation"] }) {
  const { action, authorization, refund, refusal } = cancellation;
  const title = `Cancellation of ${action.bookingReference}`;
  return (
    <Paper role="group" aria-label={title} p="sm">
      <Stack gap="xs">
        <Group justify="space-between">
          <Title order={3}>{title}</Title>
          <OrderBadge order={cancellation} />
        </Group>
        <Text size="sm">
          Approved by {authorization.approver.name}. {cancellation.meaning} {refusal?.message}
        </Text>
        {refund && (
          <Text size="sm">
            Refund: {refund.status}
            {refund.amount && `, ${formatMoney(refund.amount)}`}.
          </Text>
        )}
        <UnknownBriefing order={cancellation} />
        <OrderSheet order={cancellation} />
      </Stack>
    </Paper>
  );
}
