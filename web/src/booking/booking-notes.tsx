import { Alert, Group, List, Paper, Stack, Text, Title } from "@mantine/core";
import { IconArrowsDiff, IconHelpHexagon } from "@tabler/icons-react";
import type { Schemas } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { OrderReplies, standingByMail, useMailNews } from "../mail/order-mail.tsx";
import { Copyable } from "../ui/copyable.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatMoney, inViewersZone } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";
import { type Order, OrderBadge } from "./order-badge.tsx";
import { OrderSheet } from "./order-sheet.tsx";

interface CancellationNoteProps {
  cancellation: Schemas["Cancellation"];
  caseId: string;
}

const refundWords = {
  pending: "The refund is awaited",
  refunded: "Refunded",
  rejected: "They will not refund it",
};

export function CancellationNote({ cancellation, caseId }: CancellationNoteProps) {
  const { action, authorization, refund, refusal } = cancellation;
  const news = useMailNews(cancellation, caseId);
  const title = `Cancellation of ${action.bookingReference}`;
  return (
    <Paper role="group" aria-label={title} p="sm">
      <Stack gap="xs">
        <Group justify="space-between">
          <Title order={3}>{title}</Title>
          <OrderBadge order={cancellation} />
        </Group>
        <Text size="sm">
          Approved by {authorization.approver.name}. {standingByMail(cancellation, news)}{" "}
          {refusal && inViewersZone(refusal.message)}
        </Text>
        {refund && (
          <Text size="sm">
            {refundWords[refund.status]}
            {refund.amount && `, ${formatMoney(refund.amount)}`}.
          </Text>
        )}
        {action.message && <OrderReplies order={cancellation} caseId={caseId} />}
        {!news.isAnswered && <UnknownBriefing order={cancellation} />}
        <OrderSheet order={cancellation} caseId={caseId} />
      </Stack>
    </Paper>
  );
}

export function MismatchNote({ booking }: { booking: Schemas["Booking"] }) {
  if (booking.status !== "mismatch") return null;
  return (
    <Alert color="orange" icon={<IconArrowsDiff />} title={booking.mismatch?.message} role="note">
      {booking.authorization.proposalId && `${formatMoney(booking.action.cost)} was approved. `}
      The carrier says:
      <List size="sm" pl="md">
        {booking.carrierRecords.map(({ status, bookingReference, cost }) => (
          <List.Item key={`${bookingReference} ${status}`}>
            {bookingReference ?? "A request"} is {status}
            {cost && `, at ${formatMoney(cost)}`}.
          </List.Item>
        ))}
      </List>
    </Alert>
  );
}

export function UnknownBriefing({ order }: { order: Order }) {
  const { briefing, absenceAttestableAfter } = order;
  if (!briefing) return null;

  return (
    <Alert color="yellow" icon={<IconHelpHexagon />} title="The outcome is not known" role="note">
      <Facts>
        <Fact label="What happened">{inViewersZone(briefing.known.join(" "))}</Fact>
        <Fact label="Not known">{briefing.notKnown}</Fact>
        <Fact label="If you ring them">“{briefing.askTheCarrier}”</Fact>
        <Fact label="Reference to quote">
          <Copyable>{order.wireReference}</Copyable>
        </Fact>
        <Fact label="Next">
          {inViewersZone(briefing.whatHappensNext)}
          {absenceAttestableAfter && <RingThem noFrom={absenceAttestableAfter} />}
        </Fact>
      </Facts>
    </Alert>
  );
}

function RingThem({ noFrom }: { noFrom: string }) {
  if (noFrom <= useWorkspace().now) return " If you ring them, a manager can record their answer.";
  return (
    <>
      {" "}
      If you ring them, a manager can record a yes at once. A no counts only from{" "}
      <Timestamp at={noFrom} />, since the order could still reach them until then.
    </>
  );
}

/** What its receipt said before it was corrected, and what has been invoiced. */
export function MoneyNotes({ booking: { receipt, invoices } }: { booking: Schemas["Booking"] }) {
  return (
    <>
      {invoices && (
        <Text size="sm">
          Invoiced for {formatMoney(invoices.total)}
          {outlookOf(invoices)}.
        </Text>
      )}
      {invoices && Number(invoices.unclear.amount) > 0 && (
        <Text size="sm">
          {formatMoney(invoices.unclear)} is held until a manager says whether its credit notes are
          the same money as the refunds and credits on record.
        </Text>
      )}
      {receipt?.corrections?.map(({ bookingReference, cost, by, at, reason }) => (
        <Text key={`${at} ${bookingReference} ${cost.amount}`} size="sm" c="dimmed">
          It said {bookingReference}, for {formatMoney(cost)}, until {by.name} corrected it on{" "}
          <Timestamp at={at} />: {reason}
        </Text>
      ))}
    </>
  );
}

function outlookOf({ toCome, isFinal }: NonNullable<Schemas["Booking"]["invoices"]>): string {
  if (Number(toCome.amount) > 0) return `, with ${formatMoney(toCome)} held for an invoice to come`;
  return isFinal ? ", which is final" : "";
}
