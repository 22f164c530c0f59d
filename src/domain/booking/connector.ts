import type { BookAction } from "../decision/action.ts";
import type { Money } from "../money.ts";
import type { UntrustedText } from "../text.ts";
import type { Instant } from "../time.ts";

/** What a connector can promise. The engine acts on this alone, never on who the carrier is. */
export interface Declaration {
  timeoutMs: number;
  /** How long a repeated reference gets the first answer, a decline included. Zero: not at all. */
  deduplicatesForSeconds: number;
  /** Whether it can be asked what it holds under a reference. */
  lookup: boolean;
  /** How long until an accepted request is sure to be listed. Null: an empty list is never proof. */
  settlesWithinSeconds: number | null;
  maxClockSkewSeconds: number;
  /** How long an acknowledged request may go unconfirmed before it counts as unknown. */
  confirmsWithinSeconds: number;
}

export interface ConnectorProfile {
  name: string;
  type: "http" | "manual";
  endpoint: string | null;
  declares: Declaration;
}

export interface Connector {
  profile: ConnectorProfile;
  /** Null where a person carries the request. */
  carrier: Carrier | null;
}

/** Each method makes one request at most, never repeats it, and never throws. */
export interface Carrier {
  book(request: BookingRequest): Promise<Reply<Confirmation>>;
  findBookings(reference: string): Promise<Answer<CarrierBooking>>;
  cancel(request: CancellationRequest): Promise<Reply<Refund>>;
  findCancellations(reference: string): Promise<Answer<CarrierCancellation>>;
}

export interface BookingRequest {
  reference: string;
  notAfter: Instant;
  action: BookAction;
}

export interface CancellationRequest {
  reference: string;
  notAfter: Instant;
  bookingReference: string;
}

export type Silence = "timeout" | "connection_lost" | "unexpected_status" | "unreadable_reply";

export type Reply<Effect> =
  | { kind: "done"; effect: Effect; raw: UntrustedText }
  | { kind: "acknowledged" }
  | { kind: "declined"; reason: UntrustedText | null }
  | { kind: "unknown"; cause: Silence }
  /** No connection was ever made, so the carrier cannot have the request. */
  | { kind: "not_sent" };

export type Answer<Record> =
  | { kind: "answered"; records: Record[]; raw: UntrustedText }
  | { kind: "no_answer"; cause: Silence | "unreachable" };

export interface Confirmation {
  bookingReference: string;
  cost: Money;
}

export type CarrierBooking =
  | ({ status: "booked" } & Confirmation)
  | {
      status: "pending" | "declined" | "cancelled";
      bookingReference: string | null;
      cost: Money | null;
    };

export const refundStatuses = ["pending", "refunded", "rejected"] as const;

export interface Refund {
  status: (typeof refundStatuses)[number];
  /** Null means all of it. */
  amount: Money | null;
}

export type CarrierCancellation =
  { status: "cancelled"; refund: Refund } | { status: "pending" | "declined" };
