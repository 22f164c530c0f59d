import { afterAll, describe, expect, test } from "vitest";
import { readShipmentContext } from "../../src/desk/context.ts";
import { noticesOf } from "../../src/domain/notify/announce.ts";
import { titleOf } from "../../src/domain/notify/message.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, day, services } = world;
await world.changePolicy({
  latenessCosts: { default: { basis: "per_unit", amount: usd(100) }, customers: [] },
});

/** 240 units that are promised in ten days, approved to land in five, and confirmed by phone. */
async function confirmedFor(eta?: string) {
  const story = await world.approved("manual", { provider: "Northwind Air" });
  const { bookingId, reference } = story;
  await ok(operator.post(`bookings/${bookingId}/take`));
  const answer = { answer: "confirmed", bookingReference: `AWB-${reference}`, eta };
  return { ...story, booking: await ok(operator.post(`bookings/${bookingId}/answer`, answer)) };
}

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
  const act = (who, action, body?) => who.post(`bookings/${bookingId}/${action}`, body);
  const card = await ok(act(operator, "cancellation-proposals", { reason: "They can wait." }));
  await ok(world.decide(card, "approve", manager));
  expect((await nextStep()).title).toBe("Ask Northwind Air to cancel");

  await ok(act(operator, "take"));
  const { cancellations } = await ok(act(operator, "answer", { answer: "confirmed" }));
  expect(await nextStep()).toMatchObject({
    title: "Accept the delay, or book again",
    detail: expect.stringContaining("until a manager records the refund"),
  });

  const refund = { cancellationId: cancellations[0].id, status: "refunded", evidence: "By phone." };
  for (const wrong of [{ fee: usd(4201) }, { fee: usd(300), amount: usd(3900) }]) {
    expect((await act(manager, "refund", { ...refund, ...wrong })).body.code).toBe("bad_fee");
  }
  expect(await ok(act(manager, "refund", { ...refund, fee: usd(300) }))).toMatchObject({
    spend: usd(300),
    cancellations: [{ meaning: "The carrier cancelled the booking." }],
  });
});
