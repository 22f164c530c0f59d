import { afterAll, describe, expect, test } from "vitest";
import { callCarrier, recordResponse } from "../../src/desk/bookings/advance.ts";
import { claimStep } from "../../src/desk/bookings/claim-step.ts";
import { dayMs, hourMs, minuteMs } from "../../src/domain/time.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
const { operator, manager, services } = world;
afterAll(world.close);

/** An empty look-up is proof 8 seconds after sending: 5 to the deadline, 2 to settle, 1 of skew. */
const provable = { timeoutMs: 5000, lookup: true, settlesWithinSeconds: 2, maxClockSkewSeconds: 1 };
const deduplicating = { ...provable, deduplicatesForSeconds: 3600 };

const statusOf = async (bookingId) => (await world.readBooking(bookingId)).status;
const act = (bookingId, path, body) =>
  manager.post(`bookings/${bookingId}/${path}`, { evidence: "Rang the carrier.", ...body });

async function sent(declares, ...orderFates) {
  const carrier = await world.addCarrier(declares);
  carrier.nextOrders(...orderFates);
  const story = await world.approved(carrier.name);
  await world.work();
  return { ...story, carrier };
}

describe("the carrier books and the reply is lost", () => {
  test("it is unknown, then adopted, with one booking and every look-up on the case", async () => {
    const { carrier, caseId, bookingId } = await sent(provable, fates.replyLost());
    expect(await world.readBooking(bookingId)).toMatchObject({
      status: "unknown",
      receipt: null,
      spend: usd(4200),
    });

    await world.work(1);
    const { bookingReference } = carrier.ledger.bookings[0];
    expect((await world.readBooking(bookingId)).receipt).toMatchObject({
      bookingReference,
      basis: "lookup",
    });
    expect(carrier.orders()).toHaveLength(1);

    const { evidence } = await world.readCase(caseId);
    expect(evidence.map(({ text }) => text)).toContain("A look-up found 1 record (booked).");
  });

  test("while look-ups fail, it stays unknown and nothing is resent", async () => {
    const { carrier, bookingId } = await sent(deduplicating, fates.replyLost());
    carrier.nextLookups(...Array(6).fill(fates.answered(503, "")));
    await world.work(10);
    expect(await statusOf(bookingId)).toBe("unknown");

    await world.work(15);
    expect(await statusOf(bookingId)).toBe("booked");
    expect(carrier.orders()).toHaveLength(1);
  });

  test("while look-ups lag, it stays unknown and nothing is resent", async () => {
    const lagging = fates.replyLost({ listAfterMs: 15_000 });
    const { carrier, bookingId } = await sent({ ...provable, settlesWithinSeconds: 20 }, lagging);
    await world.work(14);
    expect(await statusOf(bookingId)).toBe("unknown");

    await world.work(13);
    expect(await statusOf(bookingId)).toBe("booked");
    expect(carrier.orders()).toHaveLength(1);
  });

  test("nothing else can be booked or closed for the shipment, and it tops the queue", async () => {
    await world.lateShipment({ lines: [{ units: 1, promisedBy: world.day(1) }] });
    const { carrier, caseId, reference, bookingId } = await sent({}, fates.replyLost());
    const rival = await world.quote(caseId, carrier.name);

    expect((await world.tryToPropose(caseId, rival.id)).body.code).toBe(
      "earlier_booking_unresolved",
    );
    const acceptance = await operator.post(`cases/${caseId}/acceptance`, { expectedVersion: 1 });
    expect(acceptance.body.code).toBe("earlier_booking_unresolved");

    await ok(operator.post(`shipments/${reference}/ending`, { outcome: "delivered" }));
    const { items } = await ok(operator.get("cases?needsAttention=true"));
    expect(items[0]).toMatchObject({ id: caseId, status: "detected", stage: "booking_unknown" });

    await ok(act(bookingId, "attestation", { outcome: "booked", bookingReference: "R" }));
    expect(await world.readCase(caseId)).toMatchObject({
      status: "closed",
      closedBecause: "delivered",
    });
  });
});

describe("the request is lost", () => {
  test("absence is proven at the first moment it can be, and not before", async () => {
    const { carrier, caseId, option, bookingId } = await sent(provable, fates.requestLost());
    await world.work(8);
    expect(await statusOf(bookingId)).toBe("unknown");

    world.clock.advance(1);
    await world.work();
    expect(await world.readBooking(bookingId)).toMatchObject({
      status: "not_booked",
      spend: usd(0),
    });
    expect(carrier.orders()).toHaveLength(1);

    await ok(world.decide(await world.propose(caseId, option.id), "approve"));
    await world.work();
    expect(carrier.ledger.bookings).toHaveLength(1);
  });

  test("a look-up that began too early is no proof, however late it is recorded", async () => {
    const { bookingId } = await sent(provable, fates.requestLost());
    world.clock.advance(1000);
    const call = await claimStep(services, bookingId);
    const heard = await callCarrier(services, call);
    world.clock.advance(minuteMs);
    await recordResponse(services, call, heard);
    expect(await statusOf(bookingId)).toBe("unknown");
  });

  test("with no settling time an empty answer is never proof, so a manager attests", async () => {
    const { bookingId } = await sent(
      { ...provable, settlesWithinSeconds: null },
      fates.requestLost(),
    );
    const attest = () => act(bookingId, "attestation", { outcome: "not_booked" });
    expect((await attest()).body.code).toBe("too_early_to_attest");

    world.clock.advance(hourMs);
    await world.work();
    const { status, briefing, wireReference } = await world.readBooking(bookingId);
    expect(status).toBe("unknown");
    expect(briefing.askTheCarrier).toContain(wireReference);
    expect((await ok(attest())).status).toBe("not_booked");
  });

  test("a carrier that deduplicates is asked first, then sent the very same request", async () => {
    const { carrier, bookingId } = await sent(deduplicating, fates.requestLost());
    await world.work(2);

    const methods = carrier.requests.map(({ method }) => method);
    expect(methods.slice(methods.indexOf("POST")).slice(0, 3)).toEqual(["POST", "GET", "POST"]);
    expect(carrier.orders()[1].body).toEqual(carrier.orders()[0].body);
    expect(await statusOf(bookingId)).toBe("booked");
    expect(carrier.ledger.bookings).toHaveLength(1);
  });

  test("it is not resent once the approval no longer holds", async () => {
    const { carrier, body, bookingId } = await sent(deduplicating, fates.requestLost());
    await ok(operator.post("shipments", { ...body, eta: world.day(30) }));
    await world.work(5);
    expect(await statusOf(bookingId)).toBe("unknown");
    expect(carrier.orders()).toHaveLength(1);
  });

  test("the decline of a resend says nothing of the first attempt", async () => {
    const declined = fates.treated({ outcome: "declined" });
    const { bookingId } = await sent(deduplicating, fates.requestLost(), declined);
    await world.work(5);
    expect(await statusOf(bookingId)).toBe("unknown");

    world.clock.advance(6 * minuteMs);
    await world.work();
    expect(await statusOf(bookingId)).toBe("not_booked");
  });
});

describe("the carrier only acknowledges", () => {
  test("it is polled until it is confirmed", async () => {
    const { carrier, bookingId } = await sent(provable, fates.treated({ outcome: "pending" }));
    await world.work(10);
    expect(await world.readBooking(bookingId)).toMatchObject({
      status: "acknowledged",
      receipt: null,
    });

    carrier.ledger.bookings[0].status = "booked";
    await world.work(8);
    expect(await statusOf(bookingId)).toBe("booked");
  });

  test("it becomes unknown when no confirmation comes in time", async () => {
    const declares = { ...provable, confirmsWithinSeconds: 5 };
    const { bookingId } = await sent(declares, fates.treated({ outcome: "pending" }));
    await world.work(12);
    expect(await statusOf(bookingId)).toBe("unknown");
  });
});

describe("news of one booking that comes by two roads gives one receipt", () => {
  test.each([
    ["reply first", ["reply", "reply", "lookup", "lookup"], "reply"],
    ["look-up first", ["lookup", "lookup", "reply", "reply"], "lookup"],
    ["interleaved", ["lookup", "reply", "lookup", "reply"], "lookup"],
  ])("%s, twice each", async (_, order, basis) => {
    const carrier = await world.addCarrier({ ...provable, settlesWithinSeconds: 60 });
    const { bookingId } = await world.approved(carrier.name);
    const sending = await claimStep(services, bookingId);
    const reply = await callCarrier(services, sending);

    world.clock.advance(9000);
    await claimStep(services, bookingId);
    world.clock.advance(1000);
    const asking = await claimStep(services, bookingId);
    const roads = {
      reply: [sending, reply],
      lookup: [asking, await callCarrier(services, asking)],
    };

    const receipts = [];
    for (const road of order) {
      await recordResponse(services, ...roads[road]);
      receipts.push((await world.readBooking(bookingId)).receipt);
    }
    expect(receipts).toEqual(Array(4).fill({ ...receipts[0], basis }));
    expect(await statusOf(bookingId)).toBe("booked");
    expect(carrier.ledger.bookings).toHaveLength(1);
  });
});

describe("a carrier that answers 'already bought' is asked, and never sent a new order", () => {
  const alreadyBought = (treatment) => (handle) => {
    handle(treatment);
    return { status: 422, body: { error: { code: "SHIPMENT.POSTAGE.EXISTS" } } };
  };

  test.each([
    ["the approved price is adopted", {}, "booked"],
    ["another price is a mismatch", { cost: usd(4700) }, "mismatch"],
  ])("%s", async (_, treatment, status) => {
    const { carrier, bookingId } = await sent(provable, alreadyBought(treatment));
    expect(await statusOf(bookingId)).toBe("unknown");
    await world.work(1);
    expect(await statusOf(bookingId)).toBe(status);
    expect(carrier.orders()).toHaveLength(1);
  });
});

describe("the carrier's books differ from ours", () => {
  const causeOf = async (bookingId) => (await world.readBooking(bookingId)).mismatch?.cause;

  test("other terms: a manager keeps them, within the cap only", async () => {
    const dear = await sent(provable, fates.treated({ cost: usd(4700) }));
    expect(await causeOf(dear.bookingId)).toBe("other_terms");
    expect(await ok(act(dear.bookingId, "settlement", { outcome: "booked" }))).toMatchObject({
      status: "booked",
      spend: usd(4700),
    });
    await world.work(10);
    expect(await statusOf(dear.bookingId)).toBe("booked");

    const ruinous = await sent(provable, fates.treated({ cost: usd(10_001) }));
    const refused = await act(ruinous.bookingId, "settlement", { outcome: "booked" });
    expect(refused.body.code).toBe("above_absolute_cap");
  });

  test("a price within the policy's tolerance is booked, and counted as charged", async () => {
    await world.changePolicy({ costTolerancePercent: 2 });
    const { bookingId } = await sent(provable, fates.treated({ cost: usd(4284) }));
    await world.changePolicy({ costTolerancePercent: 0 });
    expect(await world.readBooking(bookingId)).toMatchObject({
      status: "booked",
      spend: usd(4284),
    });
  });

  test("a request that the network repeated shows up as two bookings", async () => {
    const { bookingId } = await sent(provable, (handle) => handle() && handle());
    await world.work(9);
    expect(await world.readBooking(bookingId)).toMatchObject({
      mismatch: { cause: "two_bookings" },
      spend: usd(8400),
    });
  });

  test("a booking that turns up after not_booked is caught, and stops the next one", async () => {
    const tooSlow = fates.replyLost({ listAfterMs: 12_000 });
    const { carrier, caseId, option, bookingId } = await sent(provable, tooSlow);
    await world.work(9);
    expect(await statusOf(bookingId)).toBe("not_booked");
    const card = await world.propose(caseId, option.id);

    await world.work(8);
    expect(await causeOf(bookingId)).toBe("late_arrival");
    expect((await world.decide(card, "approve")).body.code).toBe("earlier_booking_unresolved");
    expect(carrier.ledger.bookings).toHaveLength(1);
  });

  test("a reversal puts the units back at risk", async () => {
    const { carrier, caseId, bookingId } = await sent(provable);
    carrier.ledger.bookings[0].status = "cancelled";
    await world.work(9);
    expect(await causeOf(bookingId)).toBe("reversal");

    await ok(act(bookingId, "settlement", { outcome: "not_booked" }));
    expect(await world.readCase(caseId)).toMatchObject({
      status: "detected",
      risk: { units: 240 },
    });
  });
});

test("a booking is watched until it is due to arrive, so a late reversal is seen", async () => {
  const carrier = await world.addCarrier({ lookup: true });
  const { bookingId } = await world.approved(carrier.name, { eta: world.day(30) });
  async function passDays(count) {
    for (let day = 0; day < count; day += 2) {
      await world.work();
      world.clock.advance(2 * dayMs);
    }
  }
  await passDays(12);
  carrier.ledger.bookings[0].status = "cancelled";
  await passDays(4);
  expect((await world.readBooking(bookingId)).mismatch).toMatchObject({ cause: "reversal" });
});
