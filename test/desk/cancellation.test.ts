import { afterAll, expect, test } from "vitest";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
const { operator, manager } = world;
afterAll(world.close);

const provable = { timeoutMs: 2000, lookup: true, settlesWithinSeconds: 1, maxClockSkewSeconds: 0 };

async function booked(declares = provable, ...orderFates) {
  const carrier = await world.addCarrier(declares);
  carrier.nextOrders(...orderFates);
  const story = await world.approved(carrier.name);
  await world.work();
  return { ...story, carrier };
}

const askToCancel = (bookingId, fields = {}) =>
  operator.post(`bookings/${bookingId}/cancellation-proposals`, {
    reason: "Not needed.",
    ...fields,
  });

async function cancel(bookingId, fields = {}) {
  const card = await ok(askToCancel(bookingId, fields));
  await ok(world.decide(card, "approve", manager));
  await world.work();
  return card;
}

async function stateOf(bookingId) {
  const { status, cancellations, spend } = await world.readBooking(bookingId);
  return [status, cancellations.at(-1).status, spend.amount];
}

test("it takes a manager, keeps the receipt, and frees the money only once refunded", async () => {
  const { carrier, caseId, bookingId, card: bookingCard } = await booked();
  const { receipt } = await world.readBooking(bookingId);
  carrier.nextOrders(fates.treated({ refundAfterMs: 4000 }));

  const card = await ok(askToCancel(bookingId));
  expect(card.idempotencyKey).toBe(`${bookingId}:cancel:1`);
  expect((await world.decide(card, "approve", operator)).status).toBe(403);
  await Promise.all([1, 2, 3].map(() => ok(world.decide(card, "approve", manager))));
  await world.work();

  expect(await stateOf(bookingId)).toEqual(["cancelled", "confirmed", "4200.00"]);
  expect((await world.readBooking(bookingId)).receipt).toEqual(receipt);
  expect(await world.readCase(caseId)).toMatchObject({ status: "detected", risk: { units: 240 } });

  await world.work(8);
  expect(await stateOf(bookingId)).toEqual(["cancelled", "confirmed", "0.00"]);

  expect((await world.decide(bookingCard, "approve")).body.code).toBe("booking_cancelled");
  expect((await askToCancel(bookingId)).body.code).toBe("booking_not_cancellable");
  await world.work();
  expect(carrier.ledger.bookings.map(({ status }) => status)).toEqual(["cancelled"]);
  expect(carrier.ledger.cancellations).toHaveLength(1);
});

test("a lost reply leaves it unknown, is no reversal, and is reconciled", async () => {
  const { carrier, caseId, bookingId } = await booked();
  carrier.nextOrders(fates.replyLost({ listAfterMs: 2500 }));
  await cancel(bookingId);

  await world.work(2);
  expect(await stateOf(bookingId)).toEqual(["booked", "unknown", "4200.00"]);
  expect((await world.readCase(caseId)).stage).toBe("cancellation_unknown");
  expect((await askToCancel(bookingId)).body.code).toBe("earlier_booking_unresolved");

  await world.work(2);
  expect(await stateOf(bookingId)).toEqual(["cancelled", "confirmed", "0.00"]);
  expect(carrier.ledger.cancellations).toHaveLength(1);
});

test.each([
  ["declined", fates.treated({ outcome: "declined" })],
  ["not_cancelled", fates.requestLost()],
])("after %s the booking stands, and another try has a new key", async (status, fate) => {
  const { carrier, bookingId } = await booked();
  carrier.nextOrders(fate);
  await cancel(bookingId);
  await world.work(4);
  expect(await stateOf(bookingId)).toEqual(["booked", status, "4200.00"]);

  expect((await cancel(bookingId)).idempotencyKey).toBe(`${bookingId}:cancel:2`);
  expect(carrier.ledger.bookings[0].status).toBe("cancelled");
});

test("where the carrier cannot be asked, a manager attests it and records the refund", async () => {
  const { carrier, bookingId } = await booked({});
  carrier.nextOrders(fates.replyLost());
  await cancel(bookingId);
  const say = (path, body) =>
    ok(manager.post(`bookings/${bookingId}/${path}`, { evidence: "E-mail.", ...body }));

  const { cancellations } = await say("attestation", { outcome: "cancelled" });
  expect(await stateOf(bookingId)).toEqual(["cancelled", "confirmed", "4200.00"]);

  await say("refund", {
    cancellationId: cancellations[0].id,
    status: "refunded",
    amount: usd(3900),
  });
  expect(await stateOf(bookingId)).toEqual(["cancelled", "confirmed", "300.00"]);
});

test("a variance or refund in a currency with no rate is refused, naming its amount", async () => {
  const { bookingId } = await booked();
  await cancel(bookingId);
  const { cancellations } = await world.readBooking(bookingId);
  const amount = { amount: "310.00", currency: "EUR" };
  const bodies = {
    variances: { kind: "charge", amount, reason: "Fuel surcharge." },
    refund: {
      cancellationId: cancellations[0].id,
      status: "refunded",
      amount,
      evidence: "E-mail.",
    },
  };

  for (const [path, body] of Object.entries(bodies)) {
    const answer = await manager.post(`bookings/${bookingId}/${path}`, body);
    expect(answer.body).toMatchObject({ code: "no_exchange_rate", field: "amount" });
  }
});

test("one of two bookings is cancelled during a mismatch, and the other kept", async () => {
  const { carrier, bookingId } = await booked(provable, (handle) => handle() && handle());
  await world.work(4);
  expect((await askToCancel(bookingId)).body.code).toBe("booking_reference_required");

  const [extra, kept] = carrier.ledger.bookings;
  await cancel(bookingId, { bookingReference: extra.bookingReference });
  const ruling = { outcome: "booked", evidence: "The repeat is cancelled." };
  const settled = await ok(manager.post(`bookings/${bookingId}/settlement`, ruling));

  expect(settled).toMatchObject({
    spend: usd(4200),
    receipt: { bookingReference: kept.bookingReference },
  });
  world.clock.advance(120_000);
  await world.work();
  expect((await world.readBooking(bookingId)).status).toBe("booked");
  expect([extra.status, kept.status]).toEqual(["cancelled", "booked"]);
});

test("a manual booking is cancelled by hand too", async () => {
  const { bookingId } = await world.approved("manual");
  const act = (path, body = {}) => ok(operator.post(`bookings/${bookingId}/${path}`, body));
  await act("take");
  await act("answer", { answer: "confirmed", bookingReference: "AWB-1" });

  await cancel(bookingId);
  await act("take");
  await act("answer", { answer: "confirmed" });
  expect(await stateOf(bookingId)).toEqual(["cancelled", "confirmed", "4200.00"]);
});

test("its card still waits for a manager while another order is on its way", async () => {
  const carrier = await world.addCarrier();
  const half = { unitsProtected: 120, cost: usd(2000) };
  const { reference, caseId, bookingId } = await world.approved(carrier.name, half);
  await world.work();
  const card = await ok(askToCancel(bookingId));

  const rest = await world.quote(caseId, carrier.name, half);
  await ok(world.decide(await world.propose(caseId, rest.id), "approve"));

  const waiting = await ok(manager.get(`cases?shipment=${reference}&awaitingMyApproval=true`));
  expect((await ok(manager.get(`proposals/${card.id}`))).status).toBe("ready_for_human_approval");
  expect(waiting.items.map(({ id }) => id)).toEqual([caseId]);
});
