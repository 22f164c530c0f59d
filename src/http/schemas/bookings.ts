import { z } from "zod";
import { bookingActions } from "../../desk/views/booking-view.ts";
import { mismatchCauses, receiptBases } from "../../domain/booking/booking.ts";
import { refundStatuses } from "../../domain/booking/connector.ts";
import { bookingStatuses, cancellationStatuses } from "../../domain/booking/lifecycle.ts";
import { holdCauses } from "../../domain/booking/order.ts";
import { bookAction, cancelAction } from "./actions.ts";
import { instant, money, obstacle, person, stated } from "./common.ts";

const bookingStatus = z.enum(bookingStatuses).meta({ id: "BookingStatus" });

export const stage = { label: z.string(), meaning: z.string(), settled: z.boolean() };

const order = z.object({
  id: z.string(),
  ...stage,
  statusSince: instant,
  digest: z.string(),
  idempotencyKey: z.string(),
  wireReference: z.string().describe("What the carrier knows it by."),
  authorization: z.object({
    proposalId: z.string().nullable().describe("Null for a booking made outside the product."),
    proposer: person,
    approver: person,
    at: instant,
  }),
  dispatch: z.object({
    attempts: z.int(),
    connectionsMissed: z.int(),
    sentAt: instant.nullable(),
    sendDeadline: instant.nullable(),
    acknowledgedAt: instant.nullable(),
    lookups: z.int(),
  }),
  refusal: obstacle.nullable().describe("Why the last check refused it."),
  waiting: z
    .object({ cause: z.enum(holdCauses), message: z.string(), since: instant })
    .nullable()
    .describe("Why an authorized order has not been sent yet."),
  guarantee: z.array(z.string()),
  briefing: z
    .object({
      known: z.array(z.string()),
      notKnown: z.string(),
      askTheCarrier: z.string(),
      whatHappensNext: z.string(),
    })
    .nullable()
    .describe("Set while it is unknown."),
  absenceAttestableAfter: instant.nullable(),
});

const confirmation = z.object({ bookingReference: z.string(), cost: money });

const receipt = confirmation
  .extend({
    id: z.string(),
    trackingNumber: z.string().optional(),
    charges: z
      .array(z.object({ name: z.string(), amount: money }))
      .optional()
      .describe(
        "The carrier's own lines. Those in another currency count as variances, or in a ruling's cost.",
      ),
    costAssumed: z.boolean().optional().describe("The carrier stated no price."),
    eta: z.string().optional().describe("The arrival that the carrier plans."),
    basis: z.enum(receiptBases),
    observedAt: instant,
    raw: z.string().describe("The carrier's reply, or the attesting person's words. Untrusted."),
    corrections: z
      .array(confirmation.extend({ by: person, at: instant, reason: z.string().nullable() }))
      .optional()
      .describe("What it said before each correction, oldest first."),
  })
  .meta({ id: "Receipt" });

const cancellation = order
  .extend({
    status: z.enum(cancellationStatuses),
    action: cancelAction,
    refund: z.object({ status: z.enum(refundStatuses), amount: money.nullable() }).nullable(),
  })
  .meta({ id: "Cancellation" });

export const varianceKind = z.enum(["charge", "credit"]);

export const booking = order
  .extend({
    status: bookingStatus,
    caseId: z.string(),
    action: bookAction,
    carriage: z
      .object({ units: z.int(), eta: z.string().nullable() })
      .nullable()
      .describe("Null for a booking that was found at the carrier, until a manager says."),
    lands: z.string().nullable().describe("Once booked: when its goods came, or are now expected."),
    unitsNotCounted: z
      .int()
      .describe("Its units that no longer count as rebooked, since a quantity fell."),
    missesPromise: stated
      .nullable()
      .describe("A promise that it was to keep, and now lands after."),
    carries: z
      .array(
        z.object({
          lineId: z.string(),
          units: z.int(),
          promisedBy: z.string(),
          item: z.string().optional(),
          customer: z.string().optional(),
          purchaseOrder: z.string().optional(),
        }),
      )
      .describe("The units of each line that it was approved for. Only these count as recovered."),
    askFirst: z
      .string()
      .nullable()
      .describe("After a restore: what to ask the carrier before ordering by hand."),
    downtime: z
      .object({
        since: instant.describe("When the first unexplained one began."),
        from: instant,
        until: instant,
      })
      .nullable()
      .describe("When the server was off, if that is why a person must ask the carrier."),
    receipt: receipt.nullable(),
    mismatch: z.object({ cause: z.enum(mismatchCauses), message: z.string() }).nullable(),
    carrierRecords: z
      .array(
        z.object({
          status: z.enum(["booked", "pending", "declined", "cancelled"]),
          bookingReference: z.string().nullable(),
          cost: money.nullable(),
        }),
      )
      .describe("What the carrier is known to hold under the wire reference."),
    standing: z.array(confirmation).describe("The carrier's bookings that could be cancelled."),
    cancellations: z.array(cancellation),
    variances: z.array(
      z.object({
        number: z
          .int()
          .nullable()
          .describe("Null for what the invoices charge beyond our records."),
        kind: varianceKind,
        amount: money,
        reason: z.string(),
        at: instant,
      }),
    ),
    isWithdrawn: z.boolean().describe("It was entered by mistake, and counts for nothing."),
    invoices: z
      .object({
        total: money.describe("Less credit notes."),
        toCome: money.describe("What is held in case more is invoiced."),
        isFinal: z.boolean(),
        creditNotes: z.array(
          z.object({
            id: z.string(),
            number: z.string(),
            amount: money,
            isOnRecord: z.boolean().optional().describe("Set once a manager has said."),
          }),
        ),
        givenBack: money.describe("The refunds and credits that are on record."),
        unclear: money.describe("Held until a manager says if credit notes repeat `givenBack`."),
      })
      .nullable(),
    spend: money.describe("What it counts for against limits and budget, spent or held."),
    allowed: z.array(z.enum(bookingActions)),
  })
  .meta({ id: "Booking" });
