import { sum } from "../../src/domain/lists.ts";

/** What a person approves and a carrier is asked for. */
export type Terms =
  | {
      kind: "book";
      shipment: string;
      destination: string;
      quoteId: string;
      units: number;
      dollars: number;
    }
  | { kind: "cancel"; bookingReference: string };

export type Status = "pending" | "declined" | "booked" | "cancelled" | "refunded";

/** One request that the carrier took in, booking or cancellation, and all that became of it. */
export interface Entry {
  id: string;
  reference: string;
  terms: Terms;
  source: "desk" | "network" | "outsider";
  sentAtMs: number;
  receivedAtMs: number;
  listedAtMs: number;
  status: Status;
  past: { atMs: number; status: Status }[];
  /** The price of a booking, or the fee for a cancellation. */
  dollars: number;
  isReversed: boolean;
}

export const isLive = ({ status }: Entry) => status === "booked" || status === "pending";
export const isBooked = ({ status }: Entry) => status === "booked";
export const wasBooked = ({ past }: Entry) => past.some(({ status }) => status === "booked");
export const wasPending = ({ past }: Entry) => past.some(({ status }) => status === "pending");
export const tookEffect = ({ status }: Entry) => status !== "pending" && status !== "declined";

/** The carrier's own books: the truth that every promise is held against. */
export class Ledger {
  readonly entries: Entry[] = [];
  /** Requests that arrived, whether or not they were taken in. */
  readonly arrivals = new Set<string>();

  under(reference: string): Entry[] {
    return this.entries.filter((entry) => entry.reference === reference);
  }

  withId(id: string): Entry | undefined {
    return this.entries.find((entry) => entry.id === id);
  }

  /** What the shipper owes under a reference. A cancelled booking is owed until it is refunded. */
  owedUnder(reference: string, priceOf = (booking: Entry) => booking.dollars): number {
    const charged = this.under(reference).filter((each) => wasBooked(each) && !each.isReversed);
    return sum(charged.map((booking) => this.#refundOf(booking)?.dollars ?? priceOf(booking)));
  }

  #refundOf({ id }: Entry): Entry | undefined {
    return this.entries.find(
      ({ terms, status }) =>
        status === "refunded" && terms.kind === "cancel" && terms.bookingReference === id,
    );
  }
}
