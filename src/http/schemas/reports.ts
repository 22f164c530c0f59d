import { z } from "zod";
import { bookingStatuses } from "../../domain/booking/lifecycle.ts";
import { exceptionKinds } from "../../domain/case/shipment.ts";
import { invoicingStates } from "../../domain/finance/account.ts";
import { promiseOutcomes } from "../../domain/finance/punctuality.ts";
import { separators } from "../../reports/csv.ts";
import { dimensions } from "../../reports/on-time.ts";
import { instant, money, name, text } from "./common.ts";

const month = z.string().regex(/^\d{4}-(0[1-9]|1[0-2])$/, "must be a month, such as 2027-01");

export const period = z.object({
  from: month.optional().describe("The first month, such as 2027-01."),
  to: month.optional().describe("The last month."),
});

export const separator = z
  .enum(separators)
  .default("comma")
  .describe("With semicolons, numbers have a decimal comma.");

const invoicing = z.enum(invoicingStates).meta({ id: "Invoicing" });

export const recoveryFilter = period.extend({
  invoicing: invoicing.optional(),
  search: name.optional().describe("Part of an id, a reference, a carrier or a customer."),
});

export const recovery = z
  .object({
    bookingId: z.string(),
    caseId: z.string(),
    shipmentReference: z.string(),
    bookingReference: z.string().nullable().describe("The carrier's."),
    status: z.enum(bookingStatuses),
    label: z.string(),
    month: z.string().describe("Of the approval, which is where its spend stays."),
    approvedAt: instant,
    approver: z.string().nullable().describe("Null for a booking that was made outside."),
    cause: z.enum(exceptionKinds),
    provider: z.string(),
    mode: z.string(),
    customers: z.array(z.string()),
    units: z.int(),
    quoted: money.describe("In the quote's currency. Every other amount is in the policy's."),
    exchangeRate: z.string().nullable().describe("Frozen on approval."),
    approved: money.nullable(),
    booked: money.nullable().describe("The price on its receipt."),
    variances: money.describe("Later charges less later credits."),
    invoiced: money.nullable().describe("Invoices less credit notes."),
    difference: money
      .nullable()
      .describe("Above zero where it is invoiced for more than expected."),
    isFinal: z.boolean().describe("No more invoices are expected."),
    refunded: money,
    spent: money,
    held: money.describe("May yet be spent. With `spent`, it is what the budget counts."),
    invoicing,
    invoiceNumbers: z.array(z.string()),
    estimatedLossAvoided: money
      .nullable()
      .describe(
        "As its card estimated it. Null unless it is booked, and has kept its promise or may yet.",
      ),
    promise: z.enum(promiseOutcomes).nullable().describe("Null where it is not booked."),
  })
  .meta({ id: "Recovery" });

const spending = { recoveries: z.int(), spent: money, held: money };
const spendGroups = z.array(
  z.object({ name: z.string().nullable(), ...spending }).meta({ id: "SpendGroup" }),
);

export const spend = z
  .object({
    ...spending,
    promises: z.object({ kept: z.int(), missed: z.int() }).describe("Of those delivered."),
    estimatedLossAvoided: z
      .object({
        amount: money,
        spent: money.describe("On the same recoveries."),
        recoveries: z.int(),
        recoveriesWithoutEstimate: z.int(),
      })
      .describe("By the cards of recoveries that are booked and did not arrive late."),
    notInvoiced: z.object({ recoveries: z.int(), amount: money }),
    differing: z.object({ recoveries: z.int(), overBy: money }),
    unmatchedInvoices: z.int().describe("Of any period."),
    months: z.array(
      z.object({
        month: z.string(),
        ...spending,
        budget: money.nullable(),
        left: money.nullable(),
      }),
    ),
    byCause: spendGroups,
    byCarrier: spendGroups,
    byCustomer: spendGroups,
  })
  .meta({ id: "SpendReport" });

export const onTimeFilter = period.extend({
  by: z.enum(dimensions).default("mode"),
  mode: text(1000).optional(),
  carrier: text(1000).optional(),
});

const punctuality = z.object({
  lines: z.int().describe("Delivered, or past their promise."),
  onTime: z.int(),
  late: z.int(),
  overdue: z.int().describe("Of the late, those that are not delivered."),
  onTimeRate: z.number().nullable().describe("From 0 to 1."),
  averageDaysLate: z.number().nullable().describe("Of those delivered late."),
});

export const onTime = z
  .object({
    total: punctuality,
    groups: z.array(
      punctuality.extend({ name: z.string().nullable() }).meta({ id: "OnTimeGroup" }),
    ),
    groupCount: z.int(),
  })
  .meta({ id: "OnTimeReport" });
