import type { MismatchCause } from "../booking/booking.ts";
import type { Doubt } from "../booking/order.ts";
import type { Money } from "../money.ts";
import type { Instant } from "../time.ts";
import type { Audience } from "./audience.ts";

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
  /** Null for a cancellation. */
  carriage: { units: number; mode: string; eta: string | null } | null;
}

export type Happening =
  | {
      event: "approval.needed";
      proposalId: string;
      proposedBy: string;
      needsManager: boolean;
      quoteExpiresAt: Instant | null;
    }
  | {
      event: "quote.expiring";
      optionId: string;
      /** The card that it is waiting on, if there is one. */
      proposalId: string | null;
      quoteExpiresAt: Instant;
      isExpiryAssumed: boolean;
    }
  | { event: "booking.unknown"; bookingId: string; cause: Doubt | null }
  | { event: "booking.mismatch"; bookingId: string; cause: MismatchCause | null }
  | { event: "booking.booked"; bookingId: string; receiptId: string; bookingReference: string }
  | {
      event: "cancellation.unknown";
      bookingId: string;
      cancellationId: string;
      cause: Doubt | null;
    };

/** Something to announce, as it stood when it happened. */
export type Notice = Happening & {
  at: Instant;
  caseId: string;
  shipmentReference: string;
  terms: Terms;
  audience: Audience;
};
