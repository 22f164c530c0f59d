import {
  attestBooked,
  awaitingAnswerRefusal,
  markTaken,
} from "../../domain/booking/attestation.ts";
import {
  type Booking,
  typedEtaRefusal,
  unsettledCancellation,
} from "../../domain/booking/booking.ts";
import { attestCancelled } from "../../domain/booking/cancellation.ts";
import type { Confirmation } from "../../domain/booking/connector.ts";
import { markDeclined } from "../../domain/booking/dispatch.ts";
import type { CarrierListing } from "../../domain/booking/purchase.ts";
import { askFirstWording, holdWording } from "../../domain/booking/wording.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import { conflict, invalid, type Refusal, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import type { Instant, StatedTime } from "../../domain/time.ts";
import {
  bookingIn,
  readShipmentContext,
  type TransactionContext,
  withBooking,
} from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import { recordOrderMail } from "../mail/order-mail.ts";
import type { CaseServices } from "../services.ts";
import {
  historyLossAffecting,
  noteSending,
  noticeLostSend,
  planPreSendCheck,
  recordFoundBookings,
  runPreSendCheck,
} from "./pre-send-check.ts";
import { failsOnlyByClock, recheckApproval } from "./recheck-approval.ts";
import { type AnyOrder, isBooking, recordOrder, recordRefusal } from "./record-order.ts";
import { checkTypedTerms } from "./typed-terms.ts";

/** The booking's unsettled cancellation if it has one, or else the booking itself. */
export function pendingOrder(booking: Booking): AnyOrder {
  return unsettledCancellation(booking) ?? booking;
}

function byHandRefusal(actor: Actor, order: AnyOrder): Refusal | null {
  const isManual = order.action.connector.type === "manual";
  return (
    permissionRefusal(actor, "decide") ??
    (isManual ? null : conflict("not_manual", "This order goes straight to the carrier's system."))
  );
}

export function takeRefusal(
  actor: Actor,
  order: AnyOrder,
  context: TransactionContext,
): Refusal | null {
  const taken = `It is ${order.status}, so it must not be ordered again.`;
  const paused = "An admin has paused all sending.";
  return (
    byHandRefusal(actor, order) ??
    (order.status === "authorized" ? null : conflict("already_taken", taken)) ??
    (context.sendingPaused ? conflict("sending_paused", paused) : null)
  );
}

/** One person takes an approved order to place by phone or e-mail. The last check may refuse it. */
export async function takeOrder(
  services: CaseServices,
  actor: Actor,
  bookingId: string,
): Promise<Booking> {
  const listings = await listedElsewhere(services, actor, bookingId);
  const taken = await withBooking(services, bookingId, async (booking, locked) => {
    const order = pendingOrder(booking);
    refuseIf(takeRefusal(actor, order, locked));
    const forestalled = isBooking(order) && (await recordFoundBookings(order, listings, locked));
    if (forestalled) return forestalled;

    const why = await recheckApproval(order, booking, locked);
    if (why && (await failsOnlyByClock(order, booking, locked))) {
      const message = holdWording({ cause: "clock_stepped", carrier: order.action.provider });
      throw new Refused(conflict("clock_stepped", message));
    }
    if (why) return recordRefusal(locked, booking, { order, why, actorId: actor.id });

    await recordOrderMail(locked, booking, order, actor.id);
    const mustAskFirst =
      isBooking(order) && (historyLossAffecting(locked) ?? (await noticeLostSend(order, locked)));
    return recordOrder(locked, booking, markTaken(order, locked.now), {
      actorId: actor.id,
      event: "taken",
      evidence: [
        enteredBy(actor, `Took ${order.id} to place by hand.`),
        ...(mustAskFirst ? [statedEvidence("system", order.id, askFirstWording)] : []),
      ],
    });
  });
  if (taken.status === "acknowledged") noteSending(services, taken);
  return taken;
}

/** A purchase that was lost may have gone through a connector, though this one goes by phone. */
async function listedElsewhere(
  services: CaseServices,
  actor: Actor,
  bookingId: string,
): Promise<CarrierListing[]> {
  const open = await readShipmentContext(services, { kind: "booking", id: bookingId });
  const order = pendingOrder(bookingIn(open, bookingId));
  if (!isBooking(order) || takeRefusal(actor, order, open)) return [];
  return (await runPreSendCheck(services, await planPreSendCheck(order, open))).listings;
}

export interface CarrierAnswer extends Partial<Pick<Confirmation, "bookingReference" | "cost">> {
  answer: "confirmed" | "declined";
  eta?: StatedTime;
  /** Who said so, and how. */
  note?: string;
}

export function answerRefusal(actor: Actor, order: AnyOrder): Refusal | null {
  const isByMail = order.action.connector.type === "mail";
  const notAllowed = isByMail ? permissionRefusal(actor, "decide") : byHandRefusal(actor, order);
  return notAllowed ?? awaitingAnswerRefusal(order);
}

/** What the carrier told the person who placed the order. */
export function recordAnswer(
  services: CaseServices,
  actor: Actor,
  bookingId: string,
  input: CarrierAnswer,
) {
  return withBooking(services, bookingId, async (booking, locked) => {
    const order = pendingOrder(booking);
    refuseIf(answerRefusal(actor, order) ?? typedEtaRefusal(booking, input.eta));

    const account = `Recorded that the carrier ${input.answer} ${order.id}.`;
    const answered =
      input.answer === "declined"
        ? markDeclined(order, locked.now)
        : confirmedByPerson(
            order,
            { ...input, eta: input.eta?.iso },
            input.note ?? account,
            locked.now,
          );
    await checkTypedTerms(locked, booking, input);
    return recordOrder(locked, booking, answered, {
      actorId: actor.id,
      event: "answered",
      evidence: [enteredBy(actor, account), ...commentBy(actor, input.note)],
    });
  });
}

export function confirmedByPerson(
  order: AnyOrder,
  input: Partial<Confirmation>,
  evidence: string,
  now: Instant,
): AnyOrder {
  if (!isBooking(order)) return attestCancelled(order, now);
  return attestBooked(order, confirmationIn(input, order), { evidence, now });
}

/** The cost may be left out where it is the approved one. The carrier's reference may not. */
export function confirmationIn(input: Partial<Confirmation>, { action }: Booking): Confirmation {
  const { bookingReference, cost = action.cost, eta } = input;
  if (bookingReference) return { bookingReference, cost, ...(eta && { eta }) };
  const message = "Give the carrier's reference for the booking.";
  throw new Refused(invalid("booking_reference_required", message, "bookingReference"));
}
