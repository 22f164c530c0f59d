import { z } from "zod";
import { attest, attestedOutcomes } from "../../desk/bookings/attest.ts";
import { clearToSend } from "../../desk/bookings/clear-to-send.ts";
import { correctBooking, withdrawBooking } from "../../desk/bookings/correct.ts";
import { recordAnswer, takeOrder } from "../../desk/bookings/manual.ts";
import { recordOutside } from "../../desk/bookings/record-outside.ts";
import {
  correctVariance,
  recordRefund,
  recordVariance,
} from "../../desk/bookings/refunds-and-variances.ts";
import { settle } from "../../desk/bookings/settle-mismatch.ts";
import { explainCreditNotes, setInvoicesFinal } from "../../desk/finance/decide-invoices.ts";
import type { Services } from "../../desk/services.ts";
import { viewBooking } from "../../desk/views/booking-view.ts";
import type { Actor, Permission } from "../../domain/roles.ts";
import type { Routes } from "../routes.ts";
import { booking, varianceKind } from "../schemas/bookings.ts";
import { byId, money, name, omissible, prose, stated } from "../schemas/common.ts";

const tags = ["Bookings"];
const terms = { bookingReference: omissible(name), cost: omissible(money) };
const note = omissible(prose);
const evidence = prose.describe("How you know: who you spoke to, or what you were sent.");
const mistake = prose.describe("What was wrong. It goes on the record.");
const bookedOn = omissible(stated).describe("Its spend goes in that month, at that day's rates.");
const variance = z.object({ kind: varianceKind, amount: money, reason: prose });

interface Act<Body> {
  summary: string;
  permission: Permission;
  body: z.ZodType<Body>;
  run(services: Services, actor: Actor, id: string, body: Body): Promise<{ id: string }>;
}

export const bookingRoutes =
  (services: Services): Routes =>
  (api) => {
    /** Each of these runs one use case, and answers with the booking as it then is. */
    function act<Body>(url: string, { summary, permission, body, run }: Act<Body>) {
      const schema = { summary, tags, params: byId, body, response: { 200: booking } };
      api.post(url, { config: { permission }, schema }, async (request) => {
        const { id } = await run(services, request.actor, request.params.id, request.body as Body);
        return viewBooking(services, request.actor, id);
      });
    }

    api.get(
      "/bookings/:id",
      {
        config: { permission: "read" },
        schema: { summary: "Read a booking", tags, params: byId, response: { 200: booking } },
      },
      ({ actor, params }) => viewBooking(services, actor, params.id),
    );

    act("/bookings/:id/take", {
      summary: "Take a manual booking, or its cancellation, to place by hand",
      permission: "decide",
      body: z.object({}).nullish(),
      run: takeOrder,
    });

    act("/bookings/:id/answer", {
      summary: "Record the carrier's answer to what was placed by hand",
      permission: "decide",
      body: z.object({
        answer: z.enum(["confirmed", "declined"]),
        ...terms,
        eta: omissible(stated).describe("The arrival that they confirm. Left out, as approved."),
        note,
      }),
      run: recordAnswer,
    });

    act("/bookings/:id/clearance", {
      summary: "Say that the carrier holds no earlier booking, so that a waiting one is sent",
      permission: "decide",
      body: z.object({ evidence }),
      run: clearToSend,
    });

    act("/bookings/:id/attestation", {
      summary: "Attest the outcome of a booking, or of its cancellation",
      permission: "manage",
      body: z.object({ outcome: z.enum(attestedOutcomes), ...terms, evidence }),
      run: attest,
    });

    act("/bookings/:id/settlement", {
      summary: "Settle a mismatch. Left out, the terms are those that the carrier holds.",
      permission: "manage",
      body: z.object({
        outcome: z.enum(["booked", "not_booked"]),
        ...terms,
        units: omissible(z.int().min(1).max(1e9)).describe(
          "Needed to keep one with no `carriage`.",
        ),
        eta: omissible(stated),
        bookedOn,
        evidence,
      }),
      run: settle,
    });

    act("/bookings/:id/refund", {
      summary: "Record what became of a cancellation's refund, or correct what was recorded",
      permission: "manage",
      body: z.object({
        cancellationId: name,
        status: z.enum(["refunded", "rejected", "pending"]),
        amount: omissible(money),
        fee: omissible(money).describe("In place of `amount`: what they keep of the price."),
        evidence,
      }),
      run: recordRefund,
    });

    act("/bookings/:id/variances", {
      summary: "Record a later charge or credit",
      permission: "manage",
      body: variance,
      run: recordVariance,
    });

    act("/bookings/:id/variance-corrections", {
      summary: "Withdraw a later charge or credit, or put another in its place",
      permission: "manage",
      body: z.object({
        number: z.int().min(1),
        replacement: omissible(variance).describe("Left out, it is only withdrawn."),
        reason: mistake,
      }),
      run: correctVariance,
    });

    act("/bookings/:id/correction", {
      summary: "Correct a reference or a price that a person typed",
      permission: "decide",
      body: z.object({ ...terms, reason: mistake }),
      run: correctBooking,
    });

    act("/bookings/:id/withdrawal", {
      summary: "Withdraw an order that nobody has taken to place, or an outside booking",
      permission: "decide",
      body: z.object({ reason: mistake }),
      run: withdrawBooking,
    });

    act("/bookings/:id/final-invoice", {
      summary: "Say whether its invoices are final. If they are, nothing is held for more.",
      permission: "manage",
      body: z.object({ final: z.boolean() }),
      run: setInvoicesFinal,
    });

    act("/bookings/:id/credit-notes", {
      summary: "Say whether each credit note is the same money as a refund or credit on record",
      permission: "manage",
      body: z.object({
        creditNotes: z
          .array(z.object({ id: name, isOnRecord: z.boolean() }))
          .min(1)
          .max(200),
      }),
      run: explainCreditNotes,
    });

    act("/cases/:id/outside-bookings", {
      summary: "Record a booking made outside the product. It goes to a manager as a mismatch.",
      permission: "decide",
      body: z.object({ optionId: name, ...terms, bookingReference: name, bookedOn, note }),
      run: recordOutside,
    });
  };
