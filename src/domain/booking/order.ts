import assert from "node:assert/strict";
import type { Action } from "../decision/action.ts";
import type { Refusal } from "../refusal.ts";
import type { Actor } from "../roles.ts";
import type { UntrustedText } from "../text.ts";
import type { Instant } from "../time.ts";
import type { NoReplyCause } from "./connector.ts";
import { bookingLifecycle, cancellationLifecycle, type Lifecycle } from "./lifecycle.ts";

export type UnknownCause =
  | NoReplyCause
  | "interrupted"
  | "not_confirmed"
  | "conflicting_answers"
  | "history_lost"
  | "already_bought";

export const holdCauses = ["no_answer", "cannot_ask", "not_listed_yet", "clock_stepped"] as const;

/** Why an approved order has not gone out yet. */
export interface Hold {
  cause: (typeof holdCauses)[number];
  /** Whose answer is missing. */
  carrier: string;
  since: Instant;
}

/** What has gone out to the carrier, and what has come back. */
export interface Dispatch {
  /** Requests that may have reached the carrier. Each is counted before it leaves. */
  attempts: number;
  /** Tries that never made a connection, which are not attempts. */
  connectionsMissed: number;
  sentAt: Instant | null;
  lastAttemptAt: Instant | null;
  /** No attempt starts after this, and the carrier must accept none. */
  sendDeadline: Instant | null;
  acknowledgedAt: Instant | null;
  /** The carrier declined an attempt, or the approval has lapsed, so there is no resending. */
  resendBarred: boolean;
  lookups: number;
  lastLookup: {
    startedAt: Instant;
    found: "something" | "nothing" | "no_answer";
    /** Whatever the wall clock said, the asker had not seen the settling time pass. */
    isEarly?: boolean;
  } | null;
  hold?: Hold | null;
  /** How far the wall clock had been stepped forward when it set the send deadline. */
  clockAheadMs?: number;
  /** The carrier's own ids for the request, where it gives any. Two would mean two bookings. */
  handles?: string[];
  /** When the carrier said that it has news, until a look-up has fetched it. */
  notifiedAt?: Instant | null;
  /** What the carrier last asked or remarked about it. */
  remark?: UntrustedText;
}

/** An approved request to a carrier: a booking, or the cancellation of one. */
export interface Order<Status extends string = string, Approved extends Action = Action> {
  id: string;
  status: Status;
  statusSince: Instant;
  action: Approved;
  digest: string;
  idempotencyKey: string;
  wireReference: string;
  /** Which of its shipment's purchases this is, where the wire reference is made from that. */
  ordinal?: number;
  /** When the carrier was found to hold it already, before anything was sent from here. */
  foundAt?: Instant;
  /** A person's word that the carrier held nothing, and the loss of history that it answers for. */
  clearance?: { by: Actor; at: Instant; loss: Instant | null };
  /** `proposalId` is null for a booking that was made outside and only recorded here. */
  authorization: { proposalId: string | null; proposer: Actor; approver: Actor; at: Instant };
  dispatch: Dispatch;
  /** Why it is unknown. */
  doubt: UnknownCause | null;
  /** Why the last check refused it. */
  refusal: Refusal | null;
}

export const nothingSent: Dispatch = {
  attempts: 0,
  connectionsMissed: 0,
  sentAt: null,
  lastAttemptAt: null,
  sendDeadline: null,
  acknowledgedAt: null,
  resendBarred: false,
  lookups: 0,
  lastLookup: null,
};

export interface Approval {
  orderId: string;
  wireReference: string;
  approver: Actor;
  now: Instant;
}

export function authorize<Approved extends Action>(
  proposal: Pick<Order<string, Approved>, "action" | "digest" | "idempotencyKey"> & {
    id: string | null;
    proposed: { by: Actor };
  },
  { orderId, wireReference, approver, now }: Approval,
): Order<"authorized", Approved> {
  return {
    id: orderId,
    status: "authorized",
    statusSince: now,
    action: proposal.action,
    digest: proposal.digest,
    idempotencyKey: proposal.idempotencyKey,
    wireReference,
    authorization: { proposalId: proposal.id, proposer: proposal.proposed.by, approver, at: now },
    dispatch: nothingSent,
    doubt: null,
    refusal: null,
  };
}

export function lifecycleOf(order: Order): Lifecycle<string> {
  return order.action.kind === "book" ? bookingLifecycle : cancellationLifecycle;
}

/** Every change of status passes here, so none can break the lifecycle table. */
export function changeStatus<Moved extends Order>(
  order: Moved,
  to: Moved["status"],
  now: Instant,
): Moved {
  if (order.status === to) return order;
  const isAllowed = lifecycleOf(order)[order.status]?.next.includes(to);
  assert(isAllowed, `${order.id} cannot go from ${order.status} to ${to}`);
  return { ...order, status: to, statusSince: now, doubt: null };
}

export function withDispatch<Changed extends Order>(
  order: Changed,
  change: Partial<Dispatch>,
): Changed {
  return { ...order, dispatch: { ...order.dispatch, ...change } };
}

/** The carrier may hold something under its reference. */
export function isWithCarrier({ dispatch, foundAt }: Order): boolean {
  return dispatch.attempts > 0 || foundAt !== undefined;
}

/** It has gone out, and its outcome is not known yet. */
export function isInFlight({ status }: Order): boolean {
  return status === "sending" || status === "acknowledged" || status === "unknown";
}
