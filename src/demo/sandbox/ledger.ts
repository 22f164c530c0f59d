import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { IncomingHeaders } from "../../domain/booking/connector.ts";
import { type Instant, plusMs, secondMs } from "../../domain/time.ts";
import { quotesFor } from "./tariff.ts";

const order = z.object({ reference: z.string(), notAfter: z.string() });
const bookingOrder = order.extend({
  shipment: z.object({ reference: z.string() }),
  quoteId: z.string(),
  units: z.number(),
  cost: z.object({ amount: z.string(), currency: z.string() }),
});
const quoteRequest = z.looseObject({ units: z.int().min(1) });
const cancellationOrder = order.extend({ bookingReference: z.string() });

export interface WireRequest {
  method: string;
  url: URL;
  body: unknown;
  headers?: IncomingHeaders;
}

export interface WireResponse {
  status: number;
  body: unknown;
}

interface Entry {
  reference: string;
  receivedAt: Instant;
  /** Look-ups do not show the booking before this time. */
  listedAt: Instant;
}

export interface LedgerBooking extends Entry, Omit<z.infer<typeof bookingOrder>, "notAfter"> {
  status: "booked" | "pending" | "declined" | "cancelled";
  bookingReference: string;
}

export interface LedgerCancellation extends Entry {
  status: "cancelled" | "pending" | "declined";
  bookingReference: string;
  refundedAt: Instant;
}

/** How the carrier treats one order. By default it does as it is asked, and lists it at once. */
export interface Treatment {
  outcome?: "done" | "pending" | "declined";
  listAfterMs?: number;
  refundAfterMs?: number;
  cost?: LedgerBooking["cost"];
}

const httpStatusOf = { booked: 201, cancelled: 200, pending: 202, declined: 422 };

/** A carrier's own books, kept apart from ours, behind the HTTP connector's protocol. */
export class Ledger {
  readonly bookings: LedgerBooking[] = [];
  readonly cancellations: LedgerCancellation[] = [];
  readonly #now: () => Instant;
  readonly #deduplicatesForMs: number;

  constructor(now: () => Instant, deduplicatesForSeconds = 0) {
    this.#now = now;
    this.#deduplicatesForMs = deduplicatesForSeconds * secondMs;
  }

  handle({ method, url, body }: WireRequest, treatment: Treatment = {}): WireResponse {
    const reference = url.searchParams.get("reference");
    const isListed = (entry: Entry) =>
      entry.reference === reference && entry.listedAt <= this.#now();

    switch (`${method} ${url.pathname}`) {
      case "POST /quotes":
        return this.#quote(body);
      case "POST /bookings":
        return this.#take(bookingOrder, body, (taken) => this.#book(taken, treatment));
      case "POST /cancellations":
        return this.#take(cancellationOrder, body, (taken) => this.#cancel(taken, treatment));
      case "GET /bookings":
        return { status: 200, body: { bookings: this.bookings.filter(isListed).map(shown) } };
      case "GET /cancellations": {
        const listed = this.cancellations.filter(isListed);
        return { status: 200, body: { cancellations: listed.map((each) => this.#shown(each)) } };
      }
      default:
        return { status: 404, body: { error: "No such route." } };
    }
  }

  #quote(body: unknown): WireResponse {
    const asked = quoteRequest.safeParse(body);
    if (!asked.success) return { status: 400, body: { error: z.prettifyError(asked.error) } };
    return { status: 200, body: { quotes: quotesFor(asked.data, this.#now()) } };
  }

  #take<Order extends z.infer<typeof order>>(
    schema: z.ZodType<Order>,
    body: unknown,
    fulfil: (taken: Order) => { status: keyof typeof httpStatusOf },
  ): WireResponse {
    const taken = schema.safeParse(body);
    if (!taken.success) return { status: 400, body: { error: z.prettifyError(taken.error) } };
    if (Date.parse(this.#now()) > Date.parse(taken.data.notAfter)) {
      return { status: 422, body: { status: "declined", reason: "It came after its deadline." } };
    }
    const answer = fulfil(taken.data);
    return { status: httpStatusOf[answer.status], body: answer };
  }

  #book({ notAfter: _, ...taken }: z.infer<typeof bookingOrder>, treatment: Treatment) {
    const repeated = this.#remembered(this.bookings, taken.reference);
    if (repeated) return shown(repeated);

    const { outcome = "done", cost = taken.cost } = treatment;
    const booking: LedgerBooking = {
      ...taken,
      ...this.#entry(taken.reference, treatment),
      cost,
      status: outcome === "done" ? "booked" : outcome,
      bookingReference: `SBX-${randomBytes(6).toString("hex").toUpperCase()}`,
    };
    this.bookings.push(booking);
    return shown(booking);
  }

  #cancel(taken: z.infer<typeof cancellationOrder>, treatment: Treatment) {
    const repeated = this.#remembered(this.cancellations, taken.reference);
    if (repeated) return this.#shown(repeated);

    const { bookingReference } = taken;
    const booking = this.bookings.find((each) => each.bookingReference === bookingReference);
    const outcome = booking?.status === "booked" ? (treatment.outcome ?? "done") : "declined";
    if (booking && outcome === "done") booking.status = "cancelled";

    const cancellation: LedgerCancellation = {
      ...this.#entry(taken.reference, treatment),
      bookingReference,
      status: outcome === "done" ? "cancelled" : outcome,
      refundedAt: plusMs(this.#now(), treatment.refundAfterMs ?? 0),
    };
    this.cancellations.push(cancellation);
    return this.#shown(cancellation);
  }

  #entry(reference: string, { listAfterMs = 0 }: Treatment): Entry {
    const receivedAt = this.#now();
    return { reference, receivedAt, listedAt: plusMs(receivedAt, listAfterMs) };
  }

  #remembered<Kept extends Entry>(entries: Kept[], reference: string): Kept | undefined {
    const isFresh = ({ receivedAt }: Kept) =>
      this.#now() < plusMs(receivedAt, this.#deduplicatesForMs);
    return entries.find((entry) => entry.reference === reference && isFresh(entry));
  }

  #shown({ status, refundedAt }: LedgerCancellation) {
    if (status !== "cancelled") return { status };
    return { status, refund: { status: refundedAt <= this.#now() ? "refunded" : "pending" } };
  }
}

function shown({ status, bookingReference, cost }: LedgerBooking) {
  if (status === "declined") return { status, reason: "There is no space on that service." };
  return { status, bookingReference, cost };
}
