import { readShipmentContext } from "../../desk/context.ts";
import type { Services } from "../../desk/services.ts";
import { caseIn } from "../../desk/situation.ts";
import { bookingView } from "../../desk/views/booking-view.ts";
import type { Run } from "../../domain/agent/run.ts";
import { onDenial, onLostReply } from "../../domain/booking/wording.ts";
import type { Decision, Proposal } from "../../domain/decision/proposal.ts";
import { notFound, Refused } from "../../domain/refusal.ts";
import { proposalsOn } from "../../store/desk/cases.ts";
import { redacted } from "./redaction.ts";
import { inertJson, type Report } from "./report.ts";

const ifUnknown =
  "It may or may not be booked. Report it as unknown, and ask for no other booking: the desk is " +
  "finding out, and the money stays held until it knows.";

export async function inspectBookings(
  services: Services,
  run: Run,
  bookingId?: string,
): Promise<Report> {
  const context = await readShipmentContext(services, { kind: "case", id: run.caseId });
  const bookings = context.record.bookings
    .filter(({ id, caseId }) => caseId === run.caseId && id === (bookingId ?? id))
    .map((booking) => bookingView(booking, run.startedBy, context));
  if (bookingId !== undefined && bookings.length === 0) {
    throw new Refused(notFound("booking_not_found", "This case has no such booking."));
  }

  const { id, status, version, risk } = caseIn(context, run.caseId);
  const facts = {
    case: { id, status, version, unitsAtRisk: risk.units, unitsRecovered: risk.unitsRecovered },
    bookings: bookings.map(bookingFacts),
    cards: (await proposalsOn(services.db, [run.caseId])).map(cardFacts),
    onDenial,
    onLostReply,
  };
  const quotations = bookings.flatMap(({ id, receipt }) =>
    receipt ? [{ source: `the raw receipt of ${id}`, text: receipt.raw }] : [],
  );
  return { facts, quotations };
}

/** The case's latest receipt as the model is shown it, which its `receipt.json` must repeat. */
export async function latestReceipt(services: Services, { caseId }: Run): Promise<object | null> {
  const { record } = await readShipmentContext(services, { kind: "case", id: caseId });
  const booking = record.bookings.findLast((each) => each.caseId === caseId && each.receipt);
  if (!booking?.receipt) return null;
  const { id: bookingId, idempotencyKey, receipt } = booking;
  const whole = { ...receipt, bookingId, idempotencyKey, raw: receipt.raw.untrusted };
  return JSON.parse(await redacted(services.db, inertJson(whole)));
}

function bookingFacts(booking: ReturnType<typeof bookingView>) {
  const { id, status, meaning, settled, action, authorization, dispatch, receipt } = booking;
  return {
    id,
    status,
    meaning: status === "unknown" ? ifUnknown : meaning,
    settled,
    optionId: action.optionId,
    units: booking.carriage?.units ?? null,
    cost: action.cost,
    quoteExpiresAt: action.quoteExpiresAt,
    idempotencyKey: booking.idempotencyKey,
    wireReference: booking.wireReference,
    authorized: { by: authorization.approver.name, at: authorization.at },
    sentAt: dispatch.sentAt,
    acknowledgedAt: dispatch.acknowledgedAt,
    receipt: receipt && { ...receipt, raw: undefined },
    refusedBecause: booking.refusal?.message,
    mismatch: booking.mismatch?.message,
    whatHappensNext: booking.briefing?.whatHappensNext,
    cancellations: booking.cancellations.map(({ id, status, meaning }) => ({
      id,
      status,
      meaning,
    })),
    connector: { name: action.connector.name, declares: action.connector.declares },
    guarantee: booking.guarantee,
  };
}

function cardFacts({ id, status, digest, action, proposed, decided, grounds }: Proposal) {
  const signed = ({ by, at, reason }: Decision) => ({ by: by.name, role: by.role, at, reason });
  return {
    id,
    status,
    digest,
    subject: action.kind === "book" ? action.optionId : `cancelling ${action.bookingId}`,
    // An integration may have proposed it, and its reason would be outside text.
    proposed: { ...signed(proposed), reason: undefined },
    decided: decided && signed(decided),
    verdicts: grounds?.challenges.map(({ by, verdict }) => ({ by, verdict })),
  };
}
