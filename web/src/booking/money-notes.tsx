import { Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { formatMoney } from "../ui/format.ts";
import { Moment } from "../ui/moment.tsx";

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
          <Moment at={at} />: {reason}
        </Text>
      ))}
    </>
  );
}

function outlookOf({ toCome, isFinal }: NonNullable<Schemas["Booking"]["invoices"]>): string {
  if (Number(toCome.amount) > 0) return `, with ${formatMoney(toCome)} held for an invoice to come`;
  return isFinal ? ", which is final" : "";
}
