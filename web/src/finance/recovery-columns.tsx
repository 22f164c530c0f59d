import { Badge, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { labelOfOrder } from "../booking/order-badge.tsx";
import type { Column } from "../ui/data-table.tsx";
import { formatMoney } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { figure } from "./figure.tsx";
import { formatAmount, formatMonth, sizeOf, unsigned } from "./wording.ts";

type Recovery = Schemas["Recovery"];

const statusColors: Partial<Record<Recovery["status"], string>> = {
  authorized: "violet",
  sending: "violet",
  acknowledged: "violet",
  unknown: "yellow",
  mismatch: "orange",
  booked: "teal",
};

const promises = {
  kept: { label: "Kept", color: "teal" },
  missed: { label: "Missed", color: "red" },
  overdue: { label: "No delivery yet", color: "yellow" },
  open: { label: "Under way", color: "gray" },
};

/** A badge in a table would otherwise let its column cut its words short. */
const whole = { label: { overflow: "visible" } };

function Invoiced({ invoiced, bookingId }: Recovery) {
  if (!invoiced) return figure(null);
  return (
    <TextLink to="/finance" search={{ tab: "invoices", status: "matched", search: bookingId }}>
      {formatAmount(invoiced)}
    </TextLink>
  );
}

function InvoicingNote({ invoicing, difference, isFinal, status, held }: Recovery) {
  if (invoicing === "agrees" && status === "cancelled" && sizeOf(held) > 0) return "Refund awaited";
  if (invoicing !== "differs" || !difference) {
    return {
      not_due: null,
      not_invoiced: "Not yet",
      early: "Not settled",
      agrees: isFinal ? "Final" : "Agrees",
      differs: null,
    }[invoicing];
  }
  const gap = `${formatAmount(unsigned(difference))} ${sizeOf(difference) < 0 ? "under" : "over"}`;
  return (
    <Badge component="span" color="orange" size="sm" styles={whole}>
      {sizeOf(difference) === 0 ? "Check credit note" : gap}
    </Badge>
  );
}

export const recoveryColumns: Column<Recovery>[] = [
  {
    title: "Booking",
    cell: ({ bookingId, caseId }) => (
      <TextLink to="/cases/$id" params={{ id: caseId }} fw={600}>
        {bookingId}
      </TextLink>
    ),
    note: ({ month }) => formatMonth(month),
  },
  {
    title: "Booked with",
    cell: ({ provider }) => provider,
    note: ({ bookingReference }) => bookingReference,
  },
  {
    title: "Status",
    cell: ({ status, label }) => (
      <Badge color={statusColors[status] ?? "gray"} styles={whole}>
        {labelOfOrder({ label })}
      </Badge>
    ),
  },
  {
    title: "Quoted",
    align: "right",
    cell: ({ quoted, exchangeRate }) =>
      exchangeRate ? formatMoney(quoted).replace(" ", "\u00A0") : formatAmount(quoted),
    note: ({ exchangeRate }) => exchangeRate && `at ${exchangeRate}`,
  },
  {
    title: "Approved",
    align: "right",
    cell: ({ approved }) => figure(approved),
    note: ({ approved }) => !approved && "Made outside",
  },
  { title: "Booked", align: "right", cell: ({ booked }) => figure(booked) },
  {
    title: "Invoiced",
    align: "right",
    cell: (row) => <Invoiced {...row} />,
    note: (row) => <InvoicingNote {...row} />,
  },
  { title: "Refunded", align: "right", cell: ({ refunded }) => figure(refunded) },
  {
    title: "Spent",
    align: "right",
    cell: ({ spent }) => (
      <Text inherit span fw={600}>
        {figure(spent)}
      </Text>
    ),
    note: ({ held }) => sizeOf(held) > 0 && `${formatAmount(held)}\u00A0held`,
  },
  {
    title: "Promise",
    cell: ({ promise }) =>
      promise && (
        <Badge color={promises[promise].color} styles={whole}>
          {promises[promise].label}
        </Badge>
      ),
  },
];
