import { type Booking, bookingFrom, ordersIn } from "../../domain/booking/booking.ts";
import { withCancellation } from "../../domain/booking/cancellation.ts";
import { authorize, type Order } from "../../domain/booking/order.ts";
import { nextOrdinal, withPurchaseNumber } from "../../domain/booking/purchase.ts";
import { idWithin } from "../../domain/case/ids.ts";
import type { Change, ShipmentRecord } from "../../domain/case/shipment-record.ts";
import { wireReferenceOf } from "../../domain/decision/action.ts";
import {
  type Decision,
  deniedRefusal,
  digestRefusal,
  keyConflict,
  type Proposal,
} from "../../domain/decision/proposal.ts";
import type { Situation } from "../../domain/decision/situation.ts";
import { aloneRefusal } from "../../domain/plan/approval.ts";
import { conflict, found, type Refusal, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { monthOf } from "../../domain/time.ts";
import { findProposal } from "../../store/desk/cases.ts";
import { takeLock } from "../../store/locks.ts";
import { clockBounds } from "../bookings/measured-time.ts";
import { commit } from "../commit.ts";
import { bookingIn, type LockedShipment, readShipmentContext, withShipment } from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import { unreadConfirmationRefusal } from "../mail/unread-confirmation.ts";
import type { CaseServices } from "../services.ts";
import { currentSituation, reliedOn } from "../situation.ts";
import { approvalRefusal, cardRefusal, heldByPlanRefusal } from "./refusals.ts";

export interface DecisionRequest {
  decision: "approve" | "deny";
  /** The digest on the card that the person saw. */
  digest: string;
  reason?: string;
  /** How long to wait for the carrier's first answer, before returning the booking as it is. */
  waitMs?: number;
}

/** A person's answer to a card. Returns the booking that an approval makes or cancels. */
export async function decide(
  services: CaseServices,
  actor: Actor,
  id: string,
  request: DecisionRequest,
) {
  refuseIf(permissionRefusal(actor, "decide"));
  const approval = await withShipment(services, { kind: "proposal", id }, async (locked) => {
    const proposal = found(await findProposal(locked.db, id), "proposal", id);
    refuseIf(digestRefusal(proposal, request.digest));

    const decided = { by: actorOnRecord(actor), at: locked.now, reason: request.reason ?? null };
    if (request.decision === "deny") {
      await deny(proposal, decided, locked);
      return null;
    }
    const { booking, record } = await approve(proposal, decided, locked);
    return { booking, snapshot: { ...locked, record } };
  });
  if (!approval) return null;

  // The booking's row says when it is due, so if this server dies now another one sends it.
  const { booking, snapshot } = approval;
  const step = services.bookingWorker?.runNow(booking.id, snapshot);
  if (!request.waitMs) return booking;

  const heard = await raceWithTimeout(request.waitMs, step);
  const locator = { kind: "booking", id: booking.id } as const;
  return heard ?? bookingIn(await readShipmentContext(services, locator), booking.id);
}

async function raceWithTimeout<Result>(
  waitMs: number,
  work: Result,
): Promise<Awaited<Result> | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), waitMs);
  });
  return await Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}

/** Returns the shipment as the denial leaves it. */
export async function deny(proposal: Proposal, decided: Decision, locked: LockedShipment) {
  if (proposal.status === "denied") return locked.record;
  if (proposal.status === "approved") {
    refuseIf(
      conflict("proposal_approved", "This card was approved, so it is too late to deny it."),
    );
  }
  return commit(locked, decided.by.id, [decisionOn(proposal, "denied", decided)]);
}

async function approve(proposal: Proposal, decided: Decision, locked: LockedShipment) {
  refuseIf(deniedRefusal(proposal) ?? aloneRefusal(proposal.action));
  const used = ordersIn(locked.record.bookings).find(
    ({ order }) => order.idempotencyKey === proposal.idempotencyKey,
  );
  if (used) {
    refuseIf(keyConflict(proposal, used.order.action) ?? cancelledBookingRefusal(used.order));
    return { booking: used.booking, record: locked.record };
  }

  const { action, proposed } = proposal;
  if (locked.policy.monthlyBudgetMinor !== null) await takeLock(locked.db, "budget");
  if (locked.record.options.some(({ shared }) => shared)) await takeLock(locked.db, "capacity");
  const situation = await currentSituation(locked, action.caseId);
  const obstacle = cardRefusal(proposal, situation, locked);
  refuseIf(obstacle && ((await clockRefusal(proposal, locked)) ?? obstacle));
  refuseIf(approvalRefusal(action, { proposer: proposed.by, approver: decided.by }, situation));

  refuseIf(await heldByPlanRefusal(action, decided.by, situation, locked));
  refuseIf(await unreadConfirmationRefusal(action, locked));

  const { booking, changes } = approvalOf(proposal, decided, situation, locked);
  return { booking, record: await commit(locked, decided.by.id, changes) };
}

/** What approving a card commits, once every check has passed. */
export function approvalOf(
  proposal: Proposal,
  decided: Decision,
  situation: Situation,
  locked: LockedShipment,
): { booking: Booking; changes: Change[] } {
  const booking = bookingForApproval(proposal, decided, locked);
  const type = proposal.action.kind === "book" ? "booking.authorized" : "cancellation.authorized";
  const approved = decisionOn(proposal, "approved", decided);
  return {
    booking,
    changes: [
      { ...approved, reliedOn: reliedOn(situation, locked) },
      { type, booking },
    ],
  };
}

/** Names the clock, where the card would be approved had that not been stepped forward. */
export async function clockRefusal(
  card: Proposal,
  locked: LockedShipment,
): Promise<Refusal | null> {
  const { aheadMs, earliest } = clockBounds(locked.services.clock, locked.now);
  if (aheadMs === 0) return null;
  const measured = { ...locked, now: earliest };
  if (cardRefusal(card, await currentSituation(measured, card.action.caseId), measured))
    return null;
  const message =
    "The server's clock has jumped forward, and by the new time this card no longer holds. " +
    "Have the clock put right, and approve it again.";
  return conflict("clock_stepped", message);
}

export function decisionOn(proposal: Proposal, status: "approved" | "denied", decided: Decision) {
  const verb = status === "approved" ? "Approved" : "Denied";
  return {
    type: `proposal.${status}`,
    proposal: { ...proposal, status, decided },
    evidence: [
      enteredBy(decided.by, `${verb} ${proposal.id}.`),
      ...commentBy(decided.by, decided.reason),
    ],
  } satisfies Change;
}

/** Handing back a cancelled booking would let a caller think that it had just been made. */
function cancelledBookingRefusal({ id, status }: Order): Refusal | null {
  if (status !== "cancelled") return null;
  const message = `This approval made ${id}, which has been cancelled. Booking again needs a new one.`;
  return conflict("booking_cancelled", message);
}

function bookingForApproval(
  proposal: Proposal,
  decided: Decision,
  locked: LockedShipment,
): Booking {
  const { services, record, policy, installationId, now } = locked;
  const wireReference = wireReferenceOf(installationId, proposal.digest);
  const approval = { wireReference, approver: decided.by, now };

  if (proposal.grounds) {
    const orderId = nextBookingId(proposal.action.caseId, record);
    const order = authorize(proposal, { ...approval, orderId });
    const booking = bookingFrom(order, policy, monthOf(now, services.timeZone));
    return withPurchaseNumber(booking, nextOrdinal(record.bookings), installationId);
  }
  const { bookingId, ordinal } = proposal.action;
  const order = authorize(proposal, { ...approval, orderId: `${bookingId}-C${ordinal}` });
  return withCancellation(bookingIn(locked, bookingId), { ...order, refund: null }, now);
}

export function nextBookingId(caseId: string, { bookings }: ShipmentRecord): string {
  const earlier = bookings.filter((booking) => booking.caseId === caseId);
  return idWithin(caseId, "BKG", earlier.length + 1);
}
