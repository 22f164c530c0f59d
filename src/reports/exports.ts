import type { CsvColumns } from "./csv.ts";
import type { Dimension, OnTimeGroup } from "./on-time.ts";
import type { Recovery } from "./recoveries.ts";

export const recoveryColumns: CsvColumns<Recovery> = {
  Booking: (row) => row.bookingId,
  Case: (row) => row.caseId,
  Shipment: (row) => row.shipmentReference,
  "Booking reference": (row) => row.bookingReference,
  Status: (row) => row.status,
  Month: (row) => row.month,
  "Approved at (UTC)": (row) => row.approvedAt.slice(0, 19).replace("T", " "),
  "Approved by": (row) => row.approver,
  Cause: (row) => row.cause,
  Carrier: (row) => row.provider,
  Mode: (row) => row.mode,
  Customers: (row) => row.customers.join(" | ") || null,
  Units: (row) => row.units,
  Quoted: (row) => row.quoted,
  "Quote currency": (row) => row.quoted.currency,
  "Exchange rate": (row) => Number(row.exchangeRate ?? 1),
  Currency: (row) => row.spent.currency,
  Approved: (row) => row.approved,
  Booked: (row) => row.booked,
  Variances: (row) => row.variances,
  Invoiced: (row) => row.invoiced,
  Difference: (row) => row.difference,
  Refunded: (row) => row.refunded,
  Spent: (row) => row.spent,
  Held: (row) => row.held,
  Invoicing: (row) => row.invoicing,
  Invoices: (row) => row.invoiceNumbers.join(" | ") || null,
  "Loss avoided (estimate)": (row) => row.estimatedLossAvoided,
  Promise: (row) => row.promise,
};

const titles = { mode: "Mode", carrier: "Carrier", lane: "Lane", month: "Month" };

export function onTimeColumns(by: Dimension): CsvColumns<OnTimeGroup> {
  const rounded = (figure: number | null, digits: number) =>
    figure && Number(figure.toFixed(digits));
  return {
    [titles[by]]: (row) => row.name,
    Lines: (row) => row.lines,
    "On time": (row) => row.onTime,
    Late: (row) => row.late,
    "Of which not delivered": (row) => row.overdue,
    "On-time rate": (row) => rounded(row.onTimeRate, 4),
    "Average days late": (row) => rounded(row.averageDaysLate, 1),
  };
}
