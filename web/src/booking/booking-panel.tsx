import { Alert, Badge, List, Spoiler, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { OrderReplies, standingByMail, useMailNews } from "../mail/order-mail.tsx";
import { counted, formatMoney, formatStated, inViewersZone } from "../ui/format.ts";
import { Section } from "../ui/section.tsx";
import { BookingActions } from "./booking-actions.tsx";
import { CancellationNote, MismatchNote, MoneyNotes, UnknownBriefing } from "./booking-notes.tsx";
import { OrderBadge } from "./order-badge.tsx";
import { OrderSheet } from "./order-sheet.tsx";
import { ThreeFacts } from "./three-facts.tsx";
import { WaitingNote } from "./waiting-note.tsx";

export function BookingPanel({ booking }: { booking: Schemas["Booking"] }) {
  const { action, carriage, lands } = booking;
  const news = useMailNews(booking, booking.caseId);
  const units = carriage ? counted(carriage.units, "unit") : "units not known";
  const title = `Booking with ${action.provider}`;
  const landing = lands ? [`Lands ${formatStated(lands)}`] : [];
  const terms = [units, formatMoney(action.cost), ...landing, `Booking ${booking.id}`];

  if (booking.isWithdrawn) {
    return (
      <Section title={title} actions={<Badge color="gray">Withdrawn</Badge>}>
        <Text size="sm" c="dimmed">
          {terms.join(" · ")}. {inViewersZone(booking.refusal?.message ?? "")} It counts for
          nothing.
        </Text>
      </Section>
    );
  }
  return (
    <Section
      id={booking.id}
      title={title}
      description={`${terms.join(" · ")}. ${standingByMail(booking, news)}`}
      actions={<OrderBadge order={booking} />}
    >
      <Stack>
        {booking.refusal && (
          <Alert color="red" role="note">
            {inViewersZone(booking.refusal.message)}
          </Alert>
        )}
        {booking.missesPromise && (
          <Alert color="orange" role="note" title="It lands too late">
            These goods are promised by {formatStated(booking.missesPromise)}. If they go another
            way, cancel this, or you pay for both.
          </Alert>
        )}
        <WaitingNote booking={booking} />
        {action.message && <OrderReplies order={booking} caseId={booking.caseId} />}
        {!news.isAnswered && <UnknownBriefing order={booking} />}
        <MismatchNote booking={booking} />
        <OrderSheet order={booking} caseId={booking.caseId} />
        <CarriedLines booking={booking} />
        {booking.unitsNotCounted > 0 && (
          <Text size="sm">
            {counted(booking.unitsNotCounted, "unit")} of these no longer count as rebooked. The
            quantity has fallen, and nobody has said which units fell away. So that none is missed,
            they are taken to be this booking's. Record the delivery when it comes.
          </Text>
        )}
        <ThreeFacts booking={booking} />
        <MoneyNotes booking={booking} />
        {booking.cancellations.map((cancellation) => (
          <CancellationNote
            key={cancellation.id}
            cancellation={cancellation}
            caseId={booking.caseId}
          />
        ))}
        <BookingActions booking={booking} />
      </Stack>
    </Section>
  );
}

/** About five lines. */
const shownPx = 120;

/** Which goods must go on the booking, since no others count as recovered. */
function CarriedLines({ booking: { carries } }: { booking: Schemas["Booking"] }) {
  if (carries.length === 0) return null;
  return (
    <div>
      <Text size="sm" c="dimmed">
        Goods on this booking
      </Text>
      <Spoiler maxHeight={shownPx} showLabel="Show all" hideLabel="Show fewer">
        <List size="sm" listStyleType="none" p={0}>
          {carries.map(({ lineId, units, promisedBy, item, customer, purchaseOrder }) => (
            <List.Item key={lineId}>
              {[
                counted(units, "unit"),
                item,
                customer,
                purchaseOrder && `order ${purchaseOrder}`,
                `promised by ${formatStated(promisedBy)}`,
              ]
                .filter(Boolean)
                .join(" · ")}
            </List.Item>
          ))}
        </List>
      </Spoiler>
    </div>
  );
}
