import type { BookAction } from "../decision/action.ts";
import type { Money } from "../money.ts";
import type { UntrustedText } from "../text.ts";
import type { Instant } from "../time.ts";
import type { ConnectorProfile } from "./declaration.ts";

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
