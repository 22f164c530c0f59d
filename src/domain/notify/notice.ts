import type { MismatchCause } from "../booking/booking.ts";
import type { UnknownCause } from "../booking/order.ts";
import type { PlanStamp } from "../decision/action.ts";
import { approversOf } from "../decision/approvers.ts";
import type { Proposal } from "../decision/proposal.ts";
import type { Money } from "../money.ts";
import { type AccessIssuer, type Actor, may } from "../roles.ts";
import { isSecondPerson } from "../second-person.ts";
import type { Instant } from "../time.ts";

export const noticeEvents = [
  "approval.needed",
  "quote.expiring",
  "booking.unknown",
  "booking.mismatch",
  "booking.booked",
  "cancellation.unknown",
] as const;
export type NoticeEvent = (typeof noticeEvents)[number];

/** What would be bought, or cancelled. */
export interface Terms {
  provider: string;
  cost: Money;
  /** The carriage is null for a cancellation. */
  carriage: { units: number; mode: string; eta: string | null } | null;
}

export type NoticeDetails =
  | {
      event: "approval.needed";
      proposalId: string;
      proposedBy: string;
      needsManager: boolean;
      quoteExpiresAt: Instant | null;
      /** Set where the card has waited too long, and this tells its deputies. */
      waitingSince?: Instant;
    }
  | {
      event: "quote.expiring";
      optionId: string;
      /** The card that the quote is on, if there is one. */
      proposalId: string | null;
      quoteExpiresAt: Instant;
      isExpiryAssumed: boolean;
    }
  | { event: "booking.unknown"; bookingId: string; cause: UnknownCause | null }
  | { event: "booking.mismatch"; bookingId: string; cause: MismatchCause | null; theirCost?: Money }
  | {
      event: "booking.booked";
      bookingId: string;
      receiptId: string;
      bookingReference: string;
      /** The promise that it was approved to keep, where it is confirmed for later. */
      missesPromise?: string;
    }
  | {
      event: "cancellation.unknown";
      bookingId: string;
      cancellationId: string;
      cause: UnknownCause | null;
    };

/** Something to announce, as it stood when it happened. */
export type Notice = NoticeDetails & {
  at: Instant;
  caseId: string;
  shipmentReference: string;
  terms: Terms;
  audience: Audience;
  /** Set where it speaks for all of a plan's cards. The rest is then of the first of them. */
  plan?: PlanStamp;
};

/** The people whom a notice concerns: some by name, and whoever has the right to act on it. */
export interface Audience {
  userIds: string[];
  holders: {
    of: "decide" | "manage";
    /** The proposer, where a second person is needed. Whoever counts as one with them is left out. */
    except: string | null;
    exceptIssuers?: AccessIssuer[];
  } | null;
  /** Whose own act it tells of. They are not told. */
  actorId?: string;
}

export const deciders: Audience["holders"] = { of: "decide", except: null };
export const managers: Audience["holders"] = { of: "manage", except: null };

export function whoMayApprove(card: Pick<Proposal, "grounds" | "proposed">): Audience["holders"] {
  const { needsManager, proposer } = approversOf(card);
  return {
    of: needsManager ? "manage" : "decide",
    except: proposer?.id ?? null,
    exceptIssuers: proposer?.accessIssuers,
  };
}

export function audienceOf(named: (Actor | undefined)[], holders: Audience["holders"]): Audience {
  return { userIds: named.flatMap((person) => person?.id ?? []), holders };
}

export function concerns({ userIds, holders, actorId }: Audience, person: Actor): boolean {
  if (!may(person.role, "decide") || person.id === actorId) return false;
  if (userIds.includes(person.id)) return true;
  if (holders === null || !may(person.role, holders.of)) return false;
  const { except, exceptIssuers } = holders;
  return except === null || isSecondPerson({ id: except, accessIssuers: exceptIssuers }, person);
}
