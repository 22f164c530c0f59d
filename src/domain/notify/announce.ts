import { type Booking, ordersOf, promiseMissedBy } from "../booking/booking.ts";
import type { Order } from "../booking/order.ts";
import { activeBookings } from "../booking/records.ts";
import type { Shipment } from "../case/shipment.ts";
import type { Change, ShipmentRecord } from "../case/shipment-record.ts";
import { type Action, planOf } from "../decision/action.ts";
import type { Proposal } from "../decision/proposal.ts";
import type { Situation } from "../decision/situation.ts";
import { groupBy } from "../lists.ts";
import type { Actor } from "../roles.ts";
import { type Instant, soonest } from "../time.ts";
import type { ChannelProfile } from "./channel.ts";
import {
  audienceOf,
  managers,
  type Notice,
  type NoticeDetails,
  type Terms,
  whoMayApprove,
} from "./notice.ts";

/** What one transaction did to one shipment. */
export interface ShipmentChange {
  before: ShipmentRecord;
  changes: Change[];
  after: ShipmentRecord;
}

/** An order is announced when it enters a status, whichever use case put it there. */
export function noticesOf(
  { before, changes, after }: ShipmentChange,
  actorId: string,
  now: Instant,
): Notice[] {
  const cards = changes.flatMap(({ type, proposal }) =>
    type === "proposal.presented" && proposal ? [proposal] : [],
  );
  const earlier = ordersOf(before.bookings);
  const hasMoved = (order: Order) =>
    earlier.find(({ id }) => id === order.id)?.status !== order.status;

  const ownerOf = (caseId: string) => after.cases.find(({ id }) => id === caseId)?.owner;
  const drafts = [
    ...cards.map((card) => cardNotice(card, ownerOf(card.action.caseId))),
    ...after.bookings.flatMap((booking) => [
      ...(hasMoved(booking)
        ? bookingNotices(booking, after.shipment, ownerOf(booking.caseId))
        : []),
      ...booking.cancellations
        .filter((order) => order.status === "unknown" && hasMoved(order))
        .map((order) => cancellationNotice(order, booking, ownerOf(booking.caseId))),
    ]),
  ];
  // The agent acts in a person's name, and they may have left it to work.
  const isByAgent = changes.some(({ agent }) => agent);
  return drafts.map((each) => ({
    ...each,
    at: now,
    shipmentReference: after.shipment.reference,
    audience: isByAgent ? each.audience : { ...each.audience, actorId },
  }));
}

/** A plan's cards are decided together, so they make one notice, which goes to all their owners. */
export function onePerPlan(notices: Notice[]): Notice[] {
  const groups = groupBy(notices, (notice) => notice.plan?.id ?? notice);
  return [...groups.values()].flatMap((group) => {
    const cards = group.filter((notice) => notice.event === "approval.needed");
    const lead = cards.find(({ needsManager }) => needsManager) ?? cards[0];
    if (!lead?.plan) return group;
    const userIds = [...new Set(cards.flatMap(({ audience }) => audience.userIds))];
    const quoteExpiresAt = soonest(cards.map((card) => card.quoteExpiresAt));
    return { ...lead, quoteExpiresAt, audience: { ...lead.audience, userIds } };
  });
}

/**
 * A program needs every booking. A person is told once that a plan's bookings are coming in, since
 * the outbox keeps only the first such notice that names the plan.
 */
export function noticeFor({ type }: ChannelProfile, notice: Notice): Notice {
  const isForProgram = type === "webhook" && notice.event === "booking.booked";
  return isForProgram ? { ...notice, plan: undefined } : notice;
}

type DraftNotice = NoticeDetails & Pick<Notice, "caseId" | "terms" | "audience" | "plan">;

export function deputyNotice(
  card: Proposal,
  deputies: Actor[],
  { case: current, now }: Situation,
): Notice {
  return {
    ...cardNotice(card, undefined),
    waitingSince: card.proposed.at,
    at: now,
    shipmentReference: current.shipmentReference,
    audience: audienceOf(deputies, null),
  };
}

function cardNotice(
  card: Proposal,
  owner: Actor | undefined,
): DraftNotice & { event: "approval.needed" } {
  const { action } = card;
  const approvers = whoMayApprove(card);
  return {
    event: "approval.needed",
    proposalId: card.id,
    proposedBy: card.proposed.by.name,
    needsManager: approvers?.of === "manage",
    quoteExpiresAt: action.kind === "book" ? action.quoteExpiresAt : null,
    caseId: action.caseId,
    terms: termsIn(action),
    audience: audienceOf([owner], approvers),
    plan: planOf(action),
  };
}

function bookingNotices(
  booking: Booking,
  shipment: Shipment,
  owner: Actor | undefined,
): DraftNotice[] {
  const { id: bookingId, caseId, action, status, receipt } = booking;
  const { proposer, approver } = booking.authorization;
  const terms = termsIn(action);
  const about = { bookingId, caseId, terms, audience: audienceOf([owner, approver], managers) };

  if (status === "unknown") return [{ ...about, event: "booking.unknown", cause: booking.doubt }];
  if (status === "mismatch") {
    const [only, ...others] = activeBookings(booking);
    const theirCost = others.length === 0 ? only?.cost : undefined;
    return [{ ...about, event: "booking.mismatch", cause: booking.mismatch, theirCost }];
  }
  if (status !== "booked" || !receipt) return [];
  const missesPromise = promiseMissedBy(booking, shipment)?.iso;
  // One that lands late is no part of a plan's good news, so it gets a message of its own.
  const plan = missesPromise ? undefined : action.plan;
  return [
    {
      ...about,
      event: "booking.booked",
      receiptId: receipt.id,
      bookingReference: receipt.bookingReference,
      missesPromise,
      terms: termsIn({
        ...action,
        ...booking.carriage,
        cost: receipt.cost,
        ...(receipt.eta && { eta: receipt.eta }),
      }),
      audience: audienceOf(plan ? [owner] : [owner, proposer, approver], null),
      plan,
    },
  ];
}

function cancellationNotice(order: Order, booking: Booking, owner: Actor | undefined): DraftNotice {
  return {
    event: "cancellation.unknown",
    bookingId: booking.id,
    cancellationId: order.id,
    cause: order.doubt,
    caseId: booking.caseId,
    terms: termsIn(order.action),
    audience: audienceOf([owner], managers),
  };
}

function termsIn(action: Action): Terms {
  const { provider, cost } = action;
  if (action.kind === "cancel") return { provider, cost, carriage: null };
  return { provider, cost, carriage: { units: action.units, mode: action.mode, eta: action.eta } };
}
