import { Alert, List } from "@mantine/core";
import { IconArrowsDiff } from "@tabler/icons-react";
import type { Schemas } from "../api/client.ts";
import { formatMoney } from "../ui/format.ts";

export function MismatchNote({ booking }: { booking: Schemas["Booking"] }) {
  if (booking.status !== "mismatch") return null;
  return (
    <Alert color="orange" icon={<IconArrowsDiff />} title={booking.mismatch?.message} role="note">
      The carrier's books:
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
