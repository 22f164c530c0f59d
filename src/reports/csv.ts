import { pipeline, Readable } from "node:stream";
import { stringify } from "csv-stringify";
import { decimalAmount, type Money } from "../domain/money.ts";
import type { CostRow } from "./costs.ts";
import type { Dimension, OnTimeGroup } from "./on-time.ts";
import type { Recovery } from "./recoveries.ts";

/** Excel splits on semicolons wherever it writes a decimal comma. */
const dialects = {
  comma: { delimiter: ",", decimalMark: "." },
  semicolon: { delimiter: ";", decimalMark: "," },
};

export type Separator = keyof typeof dialects;
export const separators = Object.keys(dialects) as Separator[];

/** Each header with its cell. The cell's type decides whether it is written as text or a number. */
export type CsvColumns<Row> = Record<string, (row: Row) => string | number | Money | null>;

export function toCsv<Row>(
  rows: Iterable<Row> | AsyncIterable<Row>,
  columns: CsvColumns<Row>,
  separator: Separator,
): Readable {
  const { delimiter, decimalMark } = dialects[separator];
  const figure = (decimal: string) => decimal.replace(".", decimalMark);
  async function* records() {
    yield Object.keys(columns);
    for await (const row of rows) yield Object.values(columns).map((cell) => cell(row));
  }
  const csv = stringify({
    // Without the mark, Excel reads UTF-8 in the computer's own code page.
    bom: true,
    record_delimiter: "windows",
    delimiter,
    cast: {
      string: (text) => ({ value: asText(text), quoted: true }),
      number: (number) => figure(String(number)),
      object: ({ minor, currency }) => figure(decimalAmount({ minor, currency } as Money)),
    },
  });
  // An error destroys `csv`, which is how whoever reads it finds out.
  return pipeline(Readable.from(records()), csv, () => {});
}

/** Excel splits a cell at the other separator too, so a formula could start inside one. */
const formulaStart = /(?<=^|[,;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;
/** Excel would drop the zeros, or keep only the first digits. */
const fragileNumber = /^(0\d+|\d{12,})$/;

function asText(text: string): string {
  return fragileNumber.test(text) ? `'${text}` : text.replace(formulaStart, "'");
}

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

const inWords = (code: string | null) => code?.replaceAll("_", " ") ?? null;

export const costColumns: CsvColumns<CostRow> = {
  Month: (row) => row.month,
  Shipment: (row) => row.shipmentReference,
  Case: (row) => row.caseId,
  Kind: (row) => row.kind,
  For: (row) => row.subject,
  Detail: (row) => row.detail,
  Basis: (row) => inWords(row.basis),
  Amount: (row) => row.amount,
  Currency: (row) => row.amount?.currency ?? null,
  "Amount with no exchange rate": (row) => row.apart[0] ?? null,
  "Its currency": (row) => row.apart[0]?.currency ?? null,
  Cause: (row) => inWords(row.cause),
  "Should be borne by": (row) => row.bearer,
  Carrier: (row) => row.carrier,
  Lane: (row) => row.lane,
  Supplier: (row) => row.supplier,
  Customer: (row) => row.customer,
  "Expedite arrived": (row) => inWords(row.arrival),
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
