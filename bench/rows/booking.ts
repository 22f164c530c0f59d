import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { serveCarrier } from "../../src/demo/sandbox/server.ts";
import { type Card, drawUpCard, openCase, type Send, terms } from "../../test/chaos/paperwork.ts";
import { atLeast, type Figure, inLanes, median, range, timed, whole } from "../support/figures.ts";
import { type Workspace, withServer, withWorkspace } from "../support/product.ts";

const warmUps = 300;
const rounds = 3;
const bookingsInARound = { 1: 300, 32: 600 };
const lossyBookings = 1000;

/** Makes the paperwork for so many bookings, untimed, and returns what books each of them. */
type Contender = (count: number) => Promise<(() => Promise<void>)[]>;
type Carrier = Awaited<ReturnType<typeof startCarrier>>;
type Measure<Result> = (contender: Contender, carrier: Carrier) => Promise<Result>;

export async function booking(): Promise<Figure[]> {
  const carrier = await startCarrier();
  const tms = { type: "http", url: carrier.url, lookup: true, settlesWithinSeconds: 60 };

  async function compare(workspace: Workspace): Promise<Figure[]> {
    const ours = await withServer(workspace, async ({ send }) => {
      const contender = product(send);
      const rates = await ratesOf(contender, carrier);
      return { ...rates, duplicates: await duplicatesOf(contender, carrier) };
    });
    const peers = ["--import", "tsx", "bench/rows/booking-peers.ts", carrier.url];
    const onPeer = <Result>(route: string, measure: Measure<Result>) =>
      withServer(workspace, ({ send }) => measure(peer(send, route), carrier), peers);
    const dbos = await onPeer("dbos", ratesOf);
    const statusOnly = await onPeer("dbos-status-only", ratesOf);
    const sql = await onPeer("sql", ratesOf);

    const rateAt = (lanes: 1 | 32): Figure => ({
      work: `Approval to receipt, ${lanes} at a time`,
      measured: [
        `${whole(ours[lanes])} a second`,
        `DBOS ${whole(dbos[lanes])}`,
        `DBOS storing only a status ${whole(statusOnly[lanes])}`,
        `plain SQL ${whole(sql[lanes])}`,
      ].join("; "),
      target: atLeast(1, ours[lanes] / dbos[lanes]),
    });
    const duplicates = {
      work: `Duplicates in ${whole(lossyBookings)} bookings, with 10% of replies lost`,
      measured: [
        ours.duplicates,
        `DBOS asking before it retries ${await onPeer("dbos", duplicatesOf)}`,
        `DBOS with its own retry ${await onPeer("dbos-blind-retry", duplicatesOf)}`,
      ].join("; "),
    };
    return [rateAt(1), rateAt(32), duplicates];
  }
  const config = { connectors: { tms } };
  return withWorkspace({ store: "postgres", config }, compare).finally(carrier.close);
}

/** Bookings a second, and how many too many the carrier's ledger then has. */
async function play(contender: Contender, carrier: Carrier, count: number, lanes: number) {
  const bookings = await contender(count);
  const before = carrier.bookingCount();
  const tookMs = await timed(() => inLanes(bookings, lanes, (book) => book()));
  return { rate: (count * 1000) / tookMs, duplicates: carrier.bookingCount() - before - count };
}

async function duplicatesOf(contender: Contender, carrier: Carrier): Promise<number> {
  carrier.loseReplies(true);
  const { duplicates } = await play(contender, carrier, lossyBookings, 32);
  carrier.loseReplies(false);
  return duplicates;
}

async function ratesOf(contender: Contender, carrier: Carrier) {
  async function rateAt(lanes: 1 | 32): Promise<number> {
    const rates = [];
    for (const _ of range(rounds)) {
      const { rate, duplicates } = await play(contender, carrier, bookingsInARound[lanes], lanes);
      assert.equal(duplicates, 0);
      rates.push(rate);
    }
    return median(rates);
  }

  await play(contender, carrier, warmUps, 8);
  return { 1: await rateAt(1), 32: await rateAt(32) };
}

function product(send: Send): Contender {
  type Booking = { id: string; receipt?: object | null };
  let shipments = 0;

  async function approve({ id, digest }: Card): Promise<void> {
    const decision = { decision: "approve", digest };
    let { booking } = await send<{ booking: Booking }>(
      `POST proposals/${id}/decision?wait=10`,
      decision,
    );
    while (!booking.receipt)
      booking = await sleep(20).then(() => send(`GET bookings/${booking.id}`));
  }

  return async (count) => {
    const cards: Card[] = [];
    await inLanes(range(count), 8, async () => {
      shipments += 1;
      cards.push(await drawUpCard(send, await openCase(send, `S-${shipments}`), "tms"));
    });
    return cards.map((card) => () => approve(card));
  };
}

function peer(send: Send, route: string): Contender {
  return async (count) => {
    const ids: string[] = [];
    await inLanes(range(count), 8, async () => {
      ids.push((await send<{ id: string }>("POST paperwork", {})).id);
    });
    return ids.map((id) => () => send(`POST ${route}/${id}`, {}));
  };
}

/** It books whatever it is sent and does not deduplicate. It can be asked what it holds. */
async function startCarrier() {
  const order = z.object({ reference: z.string() });
  const ledger = new Map<string, object[]>();
  let count = 0;
  let isLossy = false;

  const server = await serveCarrier(({ method, url, body }) => {
    if (method === "GET") {
      const bookings = ledger.get(url.searchParams.get("reference") ?? "") ?? [];
      return { status: 200, body: { bookings } };
    }
    const { reference } = order.parse(body);
    count += 1;
    const booked = { status: "booked", bookingReference: `B-${count}`, cost: terms.cost };
    ledger.set(reference, [...(ledger.get(reference) ?? []), booked]);
    return isLossy && count % 10 === 0 ? "drop" : { status: 201, body: booked };
  });

  function loseReplies(shouldLose: boolean): void {
    isLossy = shouldLose;
  }
  return { ...server, loseReplies, bookingCount: () => count };
}
