import { randomUUID } from "node:crypto";
import { afterAll, beforeEach, expect } from "vitest";
import type { StoreSettings } from "../../src/store/open.ts";
import { type Call, startCarrier } from "../chaos/carrier.ts";
import { startFleet } from "../chaos/fleet.ts";
import { type Card, drawUpCard, openCase, type Send } from "../chaos/paperwork.ts";
import type { Server } from "../chaos/server.ts";

const brief = { timeoutMs: 5000, maxClockSkewSeconds: 0 };
const connectors = {
  /** Never gives up on a call while a test is running. */
  patient: { timeoutMs: 300_000 },
  askable: { ...brief, lookup: true, settlesWithinSeconds: 3600 },
  silent: brief,
};

/**
 * Real `scx serve` processes and a carrier, shared by the tests of a file. Each test starts with
 * every server running. The carrier books and answers at once, unless a test takes the call.
 */
export async function openOffice(store: StoreSettings, size: number) {
  const takers = new Map<string | null, (call: Call) => void>();
  const unlisted = new Set<string>();
  const carrier = await startCarrier(connectors, (call) => {
    const take = takers.get(call.shipment);
    takers.delete(call.shipment);
    if (take) take(call);
    else if (unlisted.has(call.wireReference)) call.hangUp();
    else call.reply(call.handle());
  });
  const fleet = await startFleet({ store, carrier, size });

  beforeEach(async () => void (await fleet.revive()));
  afterAll(async () => {
    await fleet.kill();
    await carrier.close();
    expect(fleet.servers.map(({ crashes }) => crashes)).toEqual(Array(size).fill(0));
  });

  const anyAwake = () => fleet.servers.find(({ url, isFrozen }) => url && !isFrozen);

  const send: Send = async (route, body, server = anyAwake()) => {
    const answer = await fleet.ask(server, route, body);
    if (answer.status < 300) return answer.body;
    throw new Error(`${route} got ${answer.status}: ${JSON.stringify(answer.body)}`);
  };

  async function cardFor(connector: keyof typeof connectors) {
    const shipment = `S-${randomUUID().slice(0, 8)}`;
    const caseId = await openCase(send, shipment);
    return { shipment, caseId, card: await drawUpCard(send, caseId, connector) };
  }

  const approve = ({ id, digest }: Card, server: Server = anyAwake()) =>
    fleet.ask(server, `POST proposals/${id}/decision`, { decision: "approve", digest });

  /** An approved order that has reached the carrier, whose sender is waiting for the reply. */
  async function midCall(connector: keyof typeof connectors, onCall = (_: Call) => {}) {
    const story = await cardFor(connector);
    const taken = new Promise<Call>((resolve) => {
      takers.set(story.shipment, (call) => {
        onCall(call);
        resolve(call);
      });
    });
    const { body } = await approve(story.card);
    const call = await taken;
    return { ...story, call, sender: fleet.named(call.server), bookingId: body.booking.id };
  }

  const read = (bookingId: string) => send(`GET bookings/${bookingId}`);

  return {
    ...{ fleet, carrier, send, cardFor, approve, midCall, read },
    /** Look-ups for these wire references get no answer. */
    unlisted,
    untilStatus: (bookingId: string, status: string) =>
      expect.poll(async () => (await read(bookingId)).status, { interval: 200 }).toBe(status),
    booksFor: (reference: string) =>
      carrier.books().filter(({ shipment }) => shipment.reference === reference),
    ordersFor: (reference: string) =>
      carrier.calls.filter(({ shipment }) => shipment === reference),
    logAbout: (bookingId: string) =>
      fleet.servers.flatMap(({ log }) => log.filter((line) => line.includes(`"${bookingId}"`))),
  };
}

export const claimOfFailure = /fail|error|unsuccessful|retry|try again|resubmit|rebook/i;
