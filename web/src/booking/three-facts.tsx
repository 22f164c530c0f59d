import { Box, SimpleGrid, Text, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";
import type { Schemas } from "../api/client.ts";
import { Copyable } from "../ui/copyable.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatMoney, formatStated } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";

type Booking = Schemas["Booking"];

const bases: Record<Schemas["Receipt"]["basis"], string> = {
  reply: "The carrier's reply",
  lookup: "A check with the carrier",
  attestation: "Their e-mail or call, as a colleague recorded it",
};

/** Who allowed it, what was sent and what was seen. None of the three implies the next. */
export function ThreeFacts({ booking }: { booking: Booking }) {
  const { authorization, dispatch, receipt } = booking;
  const isByHand = booking.action.connector.type === "manual";
  return (
    <SimpleGrid cols={{ base: 1, md: 3 }} spacing="lg">
      <Step title="Approval" isReached>
        <Facts>
          <Fact label="Proposed by">{authorization.proposer.name}</Fact>
          <Fact label={authorization.proposalId ? "Approved by" : "Recorded by"}>
            {authorization.approver.name}
          </Fact>
          <Fact label="At">
            <Timestamp at={authorization.at} />
          </Fact>
        </Facts>
      </Step>
      <Step title="Request" isReached={dispatch.sentAt !== null}>
        <Facts>
          <Fact label={isByHand ? "Taken" : "Sent"}>
            {dispatch.sentAt ? <Timestamp at={dispatch.sentAt} /> : "No"}
          </Fact>
          <Fact label="Reached them">
            {dispatch.acknowledgedAt && !booking.action.message && !isByHand && (
              <Timestamp at={dispatch.acknowledgedAt} />
            )}
          </Fact>
          <Fact label="Times sent">{(!isByHand && dispatch.attempts) || null}</Fact>
          <Fact label="Times checked">{dispatch.lookups || null}</Fact>
          <Fact label="Counted as spend">{formatMoney(booking.spend)}</Fact>
        </Facts>
      </Step>
      <Step title="Receipt" isReached={receipt !== null}>
        {receipt ? <Receipt receipt={receipt} booking={booking} /> : <Text size="sm">None.</Text>}
      </Step>
    </SimpleGrid>
  );
}

function Receipt({ receipt, booking }: { receipt: Schemas["Receipt"]; booking: Booking }) {
  return (
    <Facts>
      <Fact label="Their reference">
        <Copyable>{receipt.bookingReference}</Copyable>
      </Fact>
      <ReceiptParticulars booking={booking} />
      <Fact label="How we know" note={<Timestamp at={receipt.observedAt} />}>
        {bases[receipt.basis]}
      </Fact>
      <Fact label="Our record" note="An auditor finds this confirmation by it.">
        <span>{receipt.id}</span>
      </Fact>
      {booking.variances.map(({ kind, amount, reason, at }) => (
        <Fact key={`${at} ${reason}`} label={`Later ${kind}`} note={reason}>
          {formatMoney(amount)}
        </Fact>
      ))}
    </Facts>
  );
}

function Step(props: { title: string; isReached: boolean; children: ReactNode }) {
  const titleId = useId();
  const color = props.isReached ? "teal-6" : "default-border";
  return (
    <Box
      role="group"
      aria-labelledby={titleId}
      miw={0}
      pt="xs"
      style={{ borderTop: `3px solid var(--mantine-color-${color})` }}
    >
      <Title order={3} id={titleId} mb={6}>
        {props.title}
      </Title>
      {props.children}
    </Box>
  );
}

/** What was charged beside what was approved, and all else that the carrier gave. For a `Facts`. */
function ReceiptParticulars({ booking }: { booking: Booking }) {
  const { receipt, action } = booking;
  if (!receipt) return null;
  const charges = receipt.charges?.map(({ name, amount }) => `${name} ${formatMoney(amount)}`);
  const cost = formatMoney(receipt.cost);
  const approved = formatMoney(action.cost);

  return (
    <>
      <Fact
        label="Cost"
        note={receipt.costAssumed ? "As approved. The carrier states none." : charges?.join(", ")}
      >
        {cost === approved ? cost : `${cost}, against ${approved} approved`}
      </Fact>
      <Fact label="Tracking">
        {receipt.trackingNumber && <Copyable>{receipt.trackingNumber}</Copyable>}
      </Fact>
      <Fact label="Planned arrival">{receipt.eta && formatStated(receipt.eta)}</Fact>
    </>
  );
}
