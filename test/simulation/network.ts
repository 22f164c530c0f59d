import { setImmediate } from "node:timers/promises";
import type { Exchange } from "../../src/carriers/exchange.ts";
import {
  bookingReply,
  bookingsAnswer,
  cancellationReply,
  cancellationsAnswer,
} from "../../src/carriers/http/replies.ts";
import { bookingBody, cancellationBody } from "../../src/carriers/http/requests.ts";
import type { ConnectorCapabilities } from "../../src/domain/booking/capabilities.ts";
import type { BookingRequest, Connector } from "../../src/domain/booking/connector.ts";
import { minuteMs, secondMs } from "../../src/domain/time.ts";
import type { FaultyCarrier, Request, Response } from "./carrier.ts";
import type { Chronicle } from "./chronicle.ts";
import type { Fault } from "./faults.ts";

interface Wiring {
  chronicle: Chronicle;
  carrier: FaultyCarrier;
  declares: ConnectorCapabilities;
  beforeEachCall(): Promise<void>;
}

/** The HTTP connector's own request builders and reply parsers, with a bad network for a socket. */
export function faultyConnector({
  chronicle,
  carrier,
  declares,
  beforeEachCall,
}: Wiring): Connector {
  const { timeline, dice } = chronicle;
  const strikes = (fault: Fault) => chronicle.strikes(fault, "network");
  const travel = () => timeline.sleep(dice.duration(20, declares.timeoutMs / 3));

  async function timeOut(startedAtMs: number): Promise<Exchange> {
    await timeline.sleep(startedAtMs + declares.timeoutMs - timeline.nowMs);
    return { kind: "silence", cause: "timeout" };
  }

  /** What a proxy might make of a response. None of it may be taken for a yes or a no. */
  function garble({ status, body }: Response): Exchange {
    const text = JSON.stringify(body);
    const garbled = dice.pick([
      { status, body: text.slice(0, dice.between(0, text.length - 1)) },
      { status: dice.pick([200, 404, 422, 502]), body: "<html>Something went wrong.</html>" },
      { status: dice.pick([302, 409, 500]), body: text },
      { status: dice.pick([200, 500]), body: '{"status":"declined"}' },
    ]);
    return responseOf(garbled.status, garbled.body);
  }

  async function order(request: Request): Promise<Exchange> {
    await beforeEachCall();
    if (strikes("freeze while connecting")) await timeline.sleep(dice.duration(secondMs, minuteMs));
    if (strikes("connection refused")) return { kind: "unreachable" };

    const startedAtMs = timeline.nowMs;
    const deliverLate = (source: "desk" | "network") => {
      const anyTimeMs = dice.duration(50, 2 * minuteMs);
      const nearDeadlineMs =
        Date.parse(request.notAfter ?? "") - startedAtMs + dice.between(-3000, 3000);
      const delayMs = Math.max(1, dice.pick([anyTimeMs, nearDeadlineMs]));
      timeline.after(delayMs, () => carrier.receive({ ...request, sentAtMs: startedAtMs }, source));
    };
    if (strikes("request repeated")) deliverLate("network");
    if (strikes("request lost")) return timeOut(startedAtMs);
    if (strikes("request delayed")) {
      deliverLate("desk");
      return dice.chance(0.5) ? timeOut(startedAtMs) : intact({ status: 504, body: {} });
    }

    await travel();
    if (strikes("request garbled")) return intact({ status: 400, body: { error: "Bad JSON." } });
    const response = carrier.receive(request, "desk");
    await travel();
    if (strikes("reply lost")) return { kind: "silence", cause: "connection_lost" };
    if (strikes("reply delayed")) return timeOut(startedAtMs);
    return strikes("reply garbled") ? garble(response) : intact(response);
  }

  async function lookUp(list: string, reference: string, ids?: string[]): Promise<Exchange> {
    await beforeEachCall();
    if (!declares.lookup) chronicle.breaks("error", "A carrier that cannot be asked was asked.");
    if (timeline.nowMs < carrier.lookUpDownUntilMs) return { kind: "unreachable" };
    if (strikes("look-up fails")) {
      return dice.chance(0.5) ? timeOut(timeline.nowMs) : { kind: "unreachable" };
    }
    const response = { status: 200, body: { [list]: carrier.list(reference, ids) } };
    await travel();
    return strikes("look-up garbled") ? garble(response) : intact(response);
  }

  /** The look-ups before a first send go out together, and only one task may sleep at a time. */
  let journey: Promise<void> | null = null;
  async function lookUpTogether(reference: string): Promise<Exchange> {
    const isDown = timeline.nowMs < carrier.lookUpDownUntilMs || strikes("look-up fails");
    const response = { status: 200, body: { bookings: carrier.list(reference) } };
    journey ??= setImmediate().then(() => {
      journey = null;
      return timeline.sleep(dice.duration(5, 300));
    });
    await journey;
    return isDown ? { kind: "unreachable" } : intact(response);
  }

  return {
    findsByReference: declares.lookup && !declares.lookupNeedsHandle,
    profile: { name: "tms", type: "http", endpoint: "simulated", declares },
    readNotification: (body) => ({ kind: "read", ...JSON.parse(Buffer.from(body).toString()) }),
    carrier: {
      async book(request) {
        const reply = bookingReply(await order(asReceived(request)));
        if (reply.kind !== "acknowledged" || !declares.lookupNeedsHandle) return reply;
        const taken = carrier.ledger
          .under(request.reference)
          .find(({ source }) => source === "desk");
        return { ...reply, handle: taken?.id };
      },
      async findBookings(reference, trail) {
        if (!trail) return bookingsAnswer(await lookUpTogether(reference));
        const ids = declares.lookupNeedsHandle ? (trail?.handles ?? []) : undefined;
        return bookingsAnswer(await lookUp("bookings", reference, ids));
      },
      async cancel(request) {
        const { reference, notAfter, bookingReference } = cancellationBody(request);
        const terms = { kind: "cancel", bookingReference } as const;
        return cancellationReply(await order({ reference, notAfter, terms }));
      },
      findCancellations: async (reference) =>
        cancellationsAnswer(await lookUp("cancellations", reference)),
    },
  };
}

function intact({ status, body }: Response): Exchange {
  return responseOf(status, JSON.stringify(body));
}

function responseOf(status: number, body: string): Exchange {
  return { kind: "response", status, body, bytes: Buffer.from(body), headers: {} };
}

function asReceived(request: BookingRequest): Request {
  const { reference, notAfter, shipment, quoteId, units, cost } = bookingBody(request);
  const places = { shipment: shipment.reference, destination: shipment.destination ?? "" };
  const dollars = Number(cost.amount);
  return { reference, notAfter, terms: { kind: "book", ...places, quoteId, units, dollars } };
}
