import { afterAll, describe, expect, test } from "vitest";
import { callCarrier, recordResponse } from "../../src/desk/bookings/advance.ts";
import { claimStep } from "../../src/desk/bookings/claim-step.ts";
import { bookingIn, readShipmentContext } from "../../src/desk/context.ts";
import { connectorFor } from "../../src/desk/services.ts";
import { dayMs, hourMs } from "../../src/domain/time.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
const { operator, manager, services, clock } = world;
afterAll(world.close);

/** An empty look-up is proof 8 seconds after sending: 5 to the deadline, 2 to settle, 1 of skew. */
const provable = { timeoutMs: 5000, lookup: true, settlesWithinSeconds: 2, maxClockSkewSeconds: 1 };

const act = (bookingId, path, body) =>
  ok(manager.post(`bookings/${bookingId}/${path}`, { evidence: "Rang the carrier.", ...body }));

async function stateOf(bookingId) {
  const { status, mismatch, spend } = await world.readBooking(bookingId);
  return [mismatch?.cause ?? status, spend.amount];
}

async function sent(declares, ...orderFates) {
  const carrier = await world.addCarrier(declares);
  carrier.nextOrders(...orderFates);
  const story = await world.approved(carrier.name);
  await world.work();
  return { ...story, carrier };
}

async function cancel(bookingId) {
  const path = `bookings/${bookingId}/cancellation-proposals`;
  const card = await ok(operator.post(path, { reason: "Not needed." }));
  await ok(world.decide(card, "approve", manager));
  await world.work();
}

/** A look-up that begins at this moment, whether or not one is due. */
async function lookUpNow(bookingId) {
  const order = bookingIn(
    await readShipmentContext(services, { kind: "booking", id: bookingId }),
    bookingId,
  );
  const { carrier, profile } = connectorFor(services, order);
  const timing = { declares: profile.declares, startedAt: clock.read() };
  const call = { kind: "look_up", bookingId, order, carrier, timing };
  await recordResponse(services, call, await callCarrier(services, call));
}

async function workAfter(ms) {
  clock.advance(ms);
  await world.work();
}

describe("a booking is attested and the carrier has none", () => {
  async function misattested(declares = provable) {
    const story = await sent(declares, fates.requestLost());
    await act(story.bookingId, "attestation", { outcome: "booked", bookingReference: "MISHEARD" });
    return story;
  }

  test("proof of absence raises a mismatch, and an earlier empty answer does not", async () => {
    const { caseId, bookingId } = await misattested();
    await lookUpNow(bookingId);
    expect(await stateOf(bookingId)).toEqual(["booked", "4200.00"]);

    await world.work(9);
    expect(await stateOf(bookingId)).toEqual(["not_held", "4200.00"]);

    const settled = await act(bookingId, "settlement", { outcome: "not_booked" });
    expect(settled).toMatchObject({ receipt: null, standing: [], spend: usd(0) });
    expect((await world.readCase(caseId)).risk.units).toBe(240);
  });

  test.each([
    ["a late reply", { lookup: false }],
    ["a look-up", { ...provable, settlesWithinSeconds: null }],
  ])("a decline that comes by %s raises one too", async (_, declares) => {
    const carrier = await world.addCarrier({ ...declares, timeoutMs: 5000 });
    carrier.nextOrders(fates.treated({ outcome: "declined", listAfterMs: hourMs }));
    const { bookingId } = await world.approved(carrier.name);
    const call = await claimStep(services, bookingId);
    const decline = await callCarrier(services, call);
    await workAfter(10_000);
    await act(bookingId, "attestation", { outcome: "booked", bookingReference: "MISHEARD" });

    await (declares.lookup ? workAfter(2 * hourMs) : recordResponse(services, call, decline));
    expect(await stateOf(bookingId)).toEqual(["not_held", "4200.00"]);
  });

  test("a manager who stands by it is not asked again", async () => {
    const { bookingId } = await misattested();
    await world.work(9);
    await act(bookingId, "settlement", { outcome: "booked" });
    await workAfter(hourMs);
    expect(await stateOf(bookingId)).toEqual(["booked", "4200.00"]);
  });

  test("with no settling time an empty answer overrules nobody", async () => {
    const { bookingId, carrier } = await misattested({ ...provable, settlesWithinSeconds: null });
    await workAfter(hourMs);
    expect(carrier.lookups().length).toBeGreaterThan(0);
    expect(await stateOf(bookingId)).toEqual(["booked", "4200.00"]);
  });
});

test("a misheard reference is not paid for as a second booking", async () => {
  const { bookingId, carrier } = await sent(provable, fates.replyLost());
  await act(bookingId, "attestation", { outcome: "booked", bookingReference: "MISHEARD" });
  await world.work(9);
  expect((await stateOf(bookingId))[0]).toBe("other_terms");

  expect(await act(bookingId, "settlement", { outcome: "booked" })).toMatchObject({
    receipt: { bookingReference: carrier.ledger.bookings[0].bookingReference },
    spend: usd(4200),
  });
});

describe("a cancellation is attested and the carrier still holds the booking", () => {
  async function misattested() {
    const story = await sent(provable);
    story.carrier.nextOrders(fates.requestLost());
    await cancel(story.bookingId);
    await act(story.bookingId, "attestation", { outcome: "cancelled" });
    return story;
  }

  test("the booking comes back as a mismatch, is counted once, and can be cancelled", async () => {
    const { bookingId, carrier } = await misattested();
    await workAfter(hourMs);
    expect(await stateOf(bookingId)).toEqual(["late_arrival", "4200.00"]);

    await cancel(bookingId);
    const { cancellations, spend } = await act(bookingId, "settlement", { outcome: "not_booked" });
    expect(cancellations.map(({ status }) => status)).toEqual(["not_cancelled", "confirmed"]);
    expect(spend).toEqual(usd(0));
    expect(carrier.ledger.bookings.map(({ status }) => status)).toEqual(["cancelled"]);
  });

  test("an answer from inside the settling time overrules nobody", async () => {
    const { bookingId } = await misattested();
    await lookUpNow(bookingId);
    expect(await stateOf(bookingId)).toEqual(["cancelled", "4200.00"]);
  });
});

test("a reversal that a cancellation in flight had hidden shows once that is declined", async () => {
  const { bookingId, carrier } = await sent(provable);
  carrier.nextOrders(fates.treated({ outcome: "pending" }));
  await cancel(bookingId);
  carrier.ledger.bookings[0].status = "cancelled";
  await workAfter(hourMs);
  expect((await stateOf(bookingId))[0]).toBe("booked");

  carrier.ledger.cancellations[0].status = "declined";
  clock.advance(hourMs / 2);
  await world.work();
  const { cancellations, mismatch } = await world.readBooking(bookingId);
  expect([cancellations[0].status, mismatch?.cause]).toEqual(["declined", "reversal"]);
});

test("an old 'pending' that overtakes the decline is no late arrival, and a lasting one is", async () => {
  const { bookingId, carrier } = await sent(provable, fates.treated({ outcome: "declined" }));
  carrier.ledger.bookings[0].status = "pending";
  await world.work(2);
  expect(carrier.lookups().length).toBeGreaterThan(0);
  expect(await stateOf(bookingId)).toEqual(["declined", "0.00"]);

  await world.work(6);
  expect(await stateOf(bookingId)).toEqual(["late_arrival", "4200.00"]);
});

test("a cancellation by hand of a connector's booking is never looked up, and escalates", async () => {
  const carrier = await world.addCarrier(provable);
  const { caseId } = await world.lateShipment();
  const option = await world.quote(caseId, carrier.name);
  const outside = { optionId: option.id, bookingReference: "RUNG-1" };
  const { id } = await ok(operator.post(`cases/${caseId}/outside-bookings`, outside));
  await cancel(id);
  await ok(operator.post(`bookings/${id}/take`));

  await workAfter(dayMs + hourMs);
  expect((await world.readBooking(id)).cancellations[0].status).toBe("unknown");
  expect(carrier.requests).toEqual([]);
});

test("'nothing was sent', recorded twice, does not free the next try to be sent again", async () => {
  const carrier = await world.addCarrier(provable);
  const { bookingId } = await world.approved(carrier.name);
  const first = await claimStep(services, bookingId);
  clock.advance(provable.timeoutMs);
  const nothingSent = await callCarrier(services, first);
  await recordResponse(services, first, nothingSent);

  clock.advance(1000);
  const second = await claimStep(services, bookingId);
  await callCarrier(services, second);
  await recordResponse(services, first, nothingSent);

  await world.work(12);
  expect(await stateOf(bookingId)).toEqual(["booked", "4200.00"]);
  expect(carrier.ledger.bookings).toHaveLength(1);
});
