import { afterAll, describe, expect, test } from "vitest";
import { readShipmentContext } from "../../src/desk/context.ts";
import { refreshQueue } from "../../src/desk/queue/relist.ts";
import { noticesOf } from "../../src/domain/notify/announce.ts";
import { titleOf } from "../../src/domain/notify/message.ts";
import { dayMs } from "../../src/domain/time.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, day, services } = world;
await world.changePolicy({
  latenessCosts: { default: { basis: "per_unit", amount: usd(100) }, customers: [] },
});

const act = (who, id: string, action: string, body?) => who.post(`bookings/${id}/${action}`, body);

async function confirm(id: string, said = {}) {
  await ok(act(operator, id, "take"));
  const answer = { answer: "confirmed", bookingReference: `AWB-${id}`, ...said };
  return ok(act(operator, id, "answer", answer));
}

/** 240 units that are promised in ten days, approved to land in five, and confirmed by phone. */
async function confirmedFor(eta?: string, said = {}) {
  const story = await world.approved("manual", { provider: "Northwind Air" });
  return { ...story, booking: await confirm(story.bookingId, { eta, ...said }) };
}

const letterOn = async (caseId) =>
  (await ok(operator.get(`cases/${caseId}/customer-updates`))).updates[0].text;

describe("a booking that is confirmed for after the promise", () => {
  test("says so on the booking, in the next step, to the customer and in the report", async () => {
    const { booking, caseId } = await confirmedFor(day(12));
    expect(booking).toMatchObject({ status: "booked", lands: day(12), missesPromise: day(10) });
    const { status, nextStep } = await world.readCase(caseId);
    expect(status).toBe("detected");
    expect(nextStep.detail).toContain(
      "Already booked with Northwind Air, which lands after the promise, on 16 January 2027.",
    );

    const { updates, cautions } = await ok(operator.get(`cases/${caseId}/customer-updates`));
    expect(updates[0].text).toContain(
      "now booked by air, expected on 16 January 2027, 2 days late",
    );
    expect(cautions).toEqual([]);
    const packet = await fetch(`${world.url}/api/v1/cases/${caseId}/packet`, operator);
    expect(await packet.text()).toContain(`| Confirmed ETA | ${day(12)} |`);
  });

  test.each([
    [12, "Booked, but too late"],
    [9, "Booked"],
  ])("landing on day %i, it is announced as %s", async (lands, title) => {
    const { caseId } = await confirmedFor(day(lands));
    const { record, now } = await readShipmentContext(services, { kind: "case", id: caseId });
    const change = { before: { ...record, bookings: [] }, changes: [], after: record };
    expect(noticesOf(change, "system", now).map(titleOf)).toEqual([
      `${title}: USD 4,200.00 on ${caseId}`,
    ]);
  });

  test("stays late when its reference is corrected", async () => {
    const { caseId, bookingId } = await confirmedFor(day(12));
    const correction = { bookingReference: "AWB-RIGHT", reason: "Misheard." };
    await ok(operator.post(`bookings/${bookingId}/correction`, correction));
    expect((await world.readCase(caseId)).risk.units).toBe(240);
  });

  test("is named on the card that replaces it, and takes no credit for that one's delivery", async () => {
    const { caseId, reference, bookingId } = await confirmedFor(day(12));
    const card = await world.propose(caseId, (await world.quote(caseId, "manual")).id);
    expect(card.brief.stillBookedWith).toEqual(["Northwind Air"]);
    const { booking } = await ok(world.decide(card, "approve", manager));
    await confirm(booking.id);
    expect((await world.readBooking(bookingId)).unitsNotCounted).toBe(0);
    expect((await world.readCase(caseId)).nextStep.detail).toContain("or you pay for both");

    await ok(
      operator.post("shipments", {
        reference,
        deliveredAt: day(0),
        lines: [{ units: 240, promisedBy: day(10) }],
      }),
    );
    const { items } = await ok(manager.get(`reports/recoveries?search=${reference}`));
    expect(
      Object.fromEntries(items.map((it) => [it.bookingId, [it.promise, it.estimatedLossAvoided]])),
    ).toEqual({
      [bookingId]: ["missed", null],
      [booking.id]: ["kept", usd(24_000)],
    });
  });

  test("is not named on a card for other lines", async () => {
    const lines = [8, 10].map((days) => ({ units: 100, promisedBy: day(days) }));
    const { caseId } = await world.lateShipment({ lines });
    const cardFor = async (fields) =>
      world.propose(
        caseId,
        (await world.quote(caseId, "manual", { cost: usd(900), ...fields })).id,
      );
    async function book(provider: string) {
      const card = await cardFor({ provider, unitsProtected: 100 });
      const { booking } = await ok(world.decide(card, "approve"));
      return confirm(booking.id);
    }
    const [first, second] = [await book("First Air"), await book("Second Air")];
    const { shipmentReference } = await world.readCase(caseId);
    for (const { id: bookingId } of [first, second]) {
      await ok(
        operator.post(`shipments/${shipmentReference}/reports`, { bookingId, eta: day(12) }),
      );
    }
    expect((await cardFor({ unitsProtected: 100 })).brief.stillBookedWith).toEqual(["First Air"]);
  });

  test("counts for no loss avoided", async () => {
    const avoided = async () =>
      Number((await ok(manager.get("reports/spend"))).estimatedLossAvoided.amount.amount);
    const before = await avoided();
    const { reference } = await confirmedFor(day(12));
    expect(await avoided()).toBe(before);
    const { items } = await ok(manager.get(`reports/recoveries?search=${reference}`));
    expect(items).toMatchObject([{ estimatedLossAvoided: null }]);

    await confirmedFor();
    expect(await avoided()).toBe(before + 24_000);
  });
});

test("a cancellation by hand is asked for as one, is not bought again, and keeps its fee", async () => {
  const { caseId, bookingId } = await confirmedFor();
  const nextStep = async () => (await world.readCase(caseId)).nextStep;
  const card = await ok(
    act(operator, bookingId, "cancellation-proposals", { reason: "They can wait." }),
  );
  await ok(world.decide(card, "approve", manager));
  expect((await nextStep()).title).toBe("Ask Northwind Air to cancel");

  await ok(act(operator, bookingId, "take"));
  const { cancellations } = await ok(act(operator, bookingId, "answer", { answer: "confirmed" }));
  expect(await nextStep()).toMatchObject({
    title: "Accept the delay, or book again",
    detail: expect.stringContaining("until a manager records the refund"),
  });

  const refund = { cancellationId: cancellations[0].id, status: "refunded", evidence: "By phone." };
  for (const wrong of [{ fee: usd(4201) }, { fee: usd(300), amount: usd(3900) }]) {
    expect((await act(manager, bookingId, "refund", { ...refund, ...wrong })).body.code).toBe(
      "bad_fee",
    );
  }
  expect(await ok(act(manager, bookingId, "refund", { ...refund, fee: usd(300) }))).toMatchObject({
    spend: usd(300),
    cancellations: [{ meaning: "The carrier cancelled the booking." }],
  });
});

test("a new date that a person hears for a booking counts everywhere, and so does its arrival", async () => {
  const { reference, caseId, bookingId } = await confirmedFor();
  const report = (eta) => operator.post(`shipments/${reference}/reports`, { bookingId, eta });
  await ok(report(day(12)));
  expect(await world.readCase(caseId)).toMatchObject({
    risk: { units: 240, eta: day(20) },
    bookings: [{ lands: day(12), missesPromise: day(10) }],
  });
  expect(await letterOn(caseId)).toContain("expected on 16 January 2027");
  await world.propose(caseId, (await world.quote(caseId, "manual")).id);
  expect(findingsIn(verifyBundle(await download(world, caseId), []))).toEqual([]);

  expect((await report(day(-360))).body.code).toBe("eta_before_booking");
  await ok(report(day(6)));
  expect((await world.readCase(caseId)).status).toBe("resolved");
  await ok(operator.put(`bookings/${bookingId}/arrival`, { arrivedOn: day(0) }));
  expect(await letterOn(caseId)).toContain("delivered on 4 January 2027");
});

test("a booking says how many of its units no longer count, once the quantity has fallen", async () => {
  const { body, bookingId } = await world.approved("manual", { unitsProtected: 100 });
  expect((await confirm(bookingId)).unitsNotCounted).toBe(0);
  await ok(operator.post("shipments", { ...body, lines: [{ ...body.lines[0], units: 210 }] }));
  expect((await world.readBooking(bookingId)).unitsNotCounted).toBe(30);
});

test("a quote whose order was refused is not recommended or proposed again", async () => {
  const { caseId, bookingId, option } = await world.approved("manual");
  await confirm(bookingId, { answer: "declined" });
  expect(await world.readCase(caseId)).toMatchObject({
    recommendation: { action: "wait" },
    nextStep: { title: "Get new quotes" },
  });
  expect((await world.tryToPropose(caseId, option.id)).body.code).toBe("quote_used");
});

test("a dearer booking that has been cancelled cannot be settled as booked", async () => {
  const { caseId, bookingId } = await confirmedFor(undefined, { cost: usd(4900) });
  const card = await ok(
    act(operator, bookingId, "cancellation-proposals", { reason: "Too dear." }),
  );
  await ok(world.decide(card, "approve", manager));
  await confirm(bookingId, { bookingReference: undefined });

  const settle = (ruling) =>
    act(manager, bookingId, "settlement", { evidence: "Rang.", ...ruling });
  expect((await settle({ outcome: "booked" })).body.detail).toContain("choose Not booked");
  const bookingReference = `awb ${bookingId}`;
  expect((await settle({ outcome: "booked", bookingReference })).body.code).toBe(
    "booking_cancelled",
  );
  await ok(settle({ outcome: "not_booked" }));
  expect((await world.readCase(caseId)).risk.units).toBe(240);
});

test("a delay that was accepted for the rest does not cover a booking that is put back", async () => {
  const { reference, caseId, bookingId } = await world.approved("manual", { unitsProtected: 100 });
  await confirm(bookingId);
  const { version: expectedVersion } = await world.readCase(caseId);
  await ok(
    operator.post(`cases/${caseId}/acceptance`, { expectedVersion, reason: "They can wait." }),
  );
  const needsDecision = async () =>
    (await ok(operator.get(`cases?shipment=${reference}&status=detected`))).total;
  expect(await needsDecision()).toBe(0);

  await ok(operator.post(`shipments/${reference}/reports`, { bookingId, eta: day(12) }));
  expect(await needsDecision()).toBe(1);
});

test("a refund that does not come brings its closed case back, until its money is settled", async () => {
  const { reference, caseId, bookingId } = await confirmedFor();
  const card = await ok(act(operator, bookingId, "cancellation-proposals", { reason: "No need." }));
  await ok(world.decide(card, "approve", manager));
  await confirm(bookingId, { bookingReference: undefined });
  const { version: expectedVersion } = await world.readCase(caseId);
  await ok(operator.post(`cases/${caseId}/acceptance`, { expectedVersion, reason: "They wait." }));
  const lines = [{ units: 240, promisedBy: day(10) }];
  await ok(operator.post("shipments", { reference, deliveredAt: day(0), lines }));

  async function inQueue() {
    while ((await refreshQueue(services)) > 0);
    const { items } = await ok(operator.get(`cases?shipment=${reference}&needsAttention=true`));
    return items.map(({ nextStep }) => nextStep.title);
  }
  expect((await world.readCase(caseId)).nextStep.kind).toBe("await_refund");
  expect(await inQueue()).toEqual([]);
  world.clock.advance(14 * dayMs);
  expect(await inQueue()).toEqual([
    "Ask Northwind Air what the cancellation costs, and have a manager record it",
  ]);

  const credit = (amount) =>
    ok(act(manager, bookingId, "variances", { kind: "credit", amount, reason: "Part of it." }));
  await credit(usd(4000));
  expect((await world.readCase(caseId)).nextStep.detail).toContain("USD 200.00 is set aside");
  await credit(usd(200));
  expect(await inQueue()).toEqual([]);
});
