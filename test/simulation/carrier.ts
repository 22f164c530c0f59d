import type { ConnectorCapabilities } from "../../src/domain/booking/capabilities.ts";
import { minuteMs, secondMs } from "../../src/domain/time.ts";
import type { Chronicle } from "./chronicle.ts";
import type { Fault } from "./faults.ts";
import { type Entry, isBooked, Ledger, type Status, type Terms, wasBooked } from "./ledger.ts";

export interface Request {
  reference: string;
  /** Null for an order that a person places. */
  notAfter: string | null;
  terms: Terms;
  /** Where the network held it up. */
  sentAtMs?: number;
}

export interface Response {
  status: number;
  body: object;
}

const httpStatusOf = { booked: 201, cancelled: 200, refunded: 200, pending: 202, declined: 422 };
const usd = (dollars: number) => ({ amount: dollars.toFixed(2), currency: "USD" });

/** A carrier that does what its connector declares and not a bit more. */
export class FaultyCarrier {
  readonly ledger = new Ledger();
  /** Told of each change in the books. */
  onChange = (_entry: Entry) => {};
  lookUpDownUntilMs = 0;
  readonly #chronicle: Chronicle;
  readonly #declares: ConnectorCapabilities;
  readonly #skewMs: number;

  constructor(chronicle: Chronicle, declares: ConnectorCapabilities) {
    this.#chronicle = chronicle;
    this.#declares = declares;
    const skewMs = declares.maxClockSkewSeconds * secondMs;
    const isOff = skewMs > 0 && chronicle.strikes("carrier's clock is off", "carrier");
    this.#skewMs = isOff ? chronicle.dice.pick([-skewMs, skewMs]) : 0;
  }

  receive(request: Request, source: Entry["source"]): Response {
    const chronicle = this.#chronicle;
    const { reference, notAfter } = request;
    this.ledger.arrivals.add(reference);
    if (notAfter && chronicle.timeline.nowMs + this.#skewMs > Date.parse(notAfter)) {
      chronicle.happens("request arrives past its deadline", "carrier");
      return { status: 422, body: { status: "declined", reason: "Too late." } };
    }
    const entry = this.#remembered(reference) ?? this.takeIn(request, source);
    return { status: httpStatusOf[entry.status], body: this.#shown(entry, entry.status) };
  }

  /** What a look-up lists. It may come from a copy of the books that is as far behind as declared. */
  list(reference: string, ids?: string[]): object[] {
    const { timeline, dice } = this.#chronicle;
    const lagMsMax = (this.#declares.settlesWithinSeconds ?? 600) * secondMs;
    const lags = lagMsMax > 0 && this.#chronicle.strikes("look-up lags", "carrier");
    const asOfMs = timeline.nowMs - (lags ? dice.pick([lagMsMax, dice.between(1, lagMsMax)]) : 0);

    return this.ledger.under(reference).flatMap((entry) => {
      if (ids && !ids.includes(entry.id)) return [];
      const then = entry.past.findLast(({ atMs }) => atMs <= asOfMs);
      return then && entry.listedAtMs <= asOfMs ? [this.#shown(entry, then.status)] : [];
    });
  }

  takeIn({ reference, terms, sentAtMs }: Request, source: Entry["source"]): Entry {
    const chronicle = this.#chronicle;
    const { timeline, dice } = chronicle;
    const isBooking = terms.kind === "book";
    const entry: Entry = {
      id: `${isBooking ? "CAR" : "CXL"}-${this.ledger.entries.length + 1}`,
      reference,
      terms,
      source,
      sentAtMs: sentAtMs ?? timeline.nowMs,
      receivedAtMs: timeline.nowMs,
      listedAtMs: timeline.nowMs,
      status: "pending",
      past: [],
      dollars: this.#chargeFor(terms, source),
      isReversed: false,
    };
    this.ledger.entries.push(entry);

    if (source === "outsider") {
      this.#set(entry, "booked");
      return entry;
    }
    if (this.#declares.lookup && this.#strikes("carrier lists later than it declared")) {
      const delayMs = dice.duration(30 * secondMs, 10 * minuteMs);
      entry.listedAtMs += delayMs;
      timeline.after(delayMs, () => chronicle.note("carrier", `${entry.id} is listed at last`));
    }
    if (this.#strikes("carrier only acknowledges")) {
      this.#set(entry, "pending");
      timeline.after(dice.duration(secondMs, 10 * minuteMs), () => this.#decide(entry, 0.3));
    } else {
      this.#decide(entry, 0);
    }
    return entry;
  }

  #remembered(reference: string): Entry | undefined {
    const last = this.ledger.under(reference).at(-1);
    const remembersMs = this.#declares.deduplicatesForSeconds * secondMs;
    if (!last || remembersMs === 0) return undefined;

    const isFresh = this.#chronicle.timeline.nowMs < last.receivedAtMs + remembersMs;
    this.#chronicle.happens(isFresh ? "key is remembered" : "key has expired", "carrier");
    return isFresh ? last : undefined;
  }

  #chargeFor(terms: Terms, source: Entry["source"]): number {
    if (terms.kind === "cancel") return this.#strikes("carrier keeps a fee") ? 150 : 0;
    if (source === "outsider" || !this.#strikes("carrier charges another price"))
      return terms.dollars;
    return Math.round(terms.dollars * this.#chronicle.dice.pick([0.8, 1.02, 1.3]));
  }

  #decide(entry: Entry, chanceOfNo: number): void {
    const { timeline, dice } = this.#chronicle;
    const { terms } = entry;
    const later = (task: () => void) => timeline.after(dice.duration(500, 10 * minuteMs), task);

    if (dice.chance(chanceOfNo) || this.#strikes("carrier declines")) {
      this.#set(entry, "declined");
    } else if (terms.kind === "book") {
      const isSecond = this.ledger.under(entry.reference).some(wasBooked);
      if (isSecond) this.#chronicle.happens("network makes a second booking", "carrier");
      this.#set(entry, "booked");
      if (this.#strikes("carrier reverses a booking")) later(() => this.#reverse(entry));
    } else {
      const booking = this.ledger.withId(terms.bookingReference);
      const canCancel = booking !== undefined && isBooked(booking);
      this.#set(entry, canCancel ? "cancelled" : "declined");
      if (!canCancel) return;
      this.#set(booking, "cancelled");
      later(() => this.#set(entry, "refunded"));
    }
  }

  #reverse(booking: Entry): void {
    if (!isBooked(booking)) return;
    booking.isReversed = true;
    this.#set(booking, "cancelled");
  }

  #set(entry: Entry, status: Status): void {
    entry.status = status;
    entry.past.push({ atMs: this.#chronicle.timeline.nowMs, status });
    const under = `${entry.reference.slice(0, 9)}, from the ${entry.source}`;
    this.#chronicle.note("carrier", `${entry.id} is ${status} (${under}, USD ${entry.dollars})`);
    this.onChange(entry);
  }

  #shown({ id, terms, dollars }: Entry, status: Status): object {
    if (status === "declined") return { status, reason: "No space." };
    if (terms.kind === "book") return { status, bookingReference: id, cost: usd(dollars) };
    if (status === "pending") return { status };
    if (status === "cancelled") return { status, refund: { status: "pending" } };

    const paid = this.ledger.withId(terms.bookingReference)?.dollars ?? 0;
    return { status: "cancelled", refund: { status: "refunded", amount: usd(paid - dollars) } };
  }

  #strikes(fault: Fault): boolean {
    return this.#chronicle.strikes(fault, "carrier");
  }
}
