import { afterAll, expect, test } from "vitest";
import { trackNewLegs } from "../../src/desk/tracking/track-legs.ts";
import { dayMs } from "../../src/domain/time.ts";
import { trackingMessage } from "../support/tracking-messages.ts";
import { openTrackingWorld } from "./support.ts";

const world = await openTrackingWorld();
afterAll(world.close);
const { day } = world;

/** 240 late units, promised in ten days, and a leg that is booked to bring them in five. */
async function recovered(quoteFields = {}) {
  const carrier = await world.addCarrier();
  const story = await world.approved(carrier.name, quoteFields);
  await world.work();
  const { bookingReference } = (await world.readBooking(story.bookingId)).receipt;
  const tell = (what, facts = {}) =>
    world.send(
      "x12-214",
      trackingMessage("x12-214", what, { reference: bookingReference, ...facts }),
    );
  return { ...story, tell, now: () => world.readCase(story.caseId) };
}

test("a leg that keeps the promise leaves its case resolved, and the shipment's own ETA alone", async () => {
  const leg = await recovered();
  const { version, bookings } = await leg.now();
  expect(bookings).toMatchObject([{ lands: day(5) }]);
  await leg.tell("delay", { eta: day(9) });
  expect(await leg.now()).toMatchObject({
    status: "resolved",
    version,
    shipment: { eta: day(20) },
    bookings: [{ lands: day(9) }],
  });
  expect(await world.tracking(leg.reference)).toMatchObject({
    legs: [{ bookingId: leg.bookingId, eta: day(9) }],
    events: [{ bookingId: leg.bookingId }, { bookingId: leg.bookingId }],
  });
});

test("a leg that will be late puts its units back at risk, until it catches up", async () => {
  const leg = await recovered();
  await leg.tell("delay", { eta: day(11) });
  expect(await leg.now()).toMatchObject({
    status: "detected",
    risk: { units: 240, unitsRecovered: 0 },
    bookings: [{ status: "booked" }],
  });

  await leg.tell("onTime", { at: "2027-03-03T09:00:00Z", eta: day(10) });
  expect((await leg.now()).status).toBe("resolved");
});

test("a hold on a leg that carries some of the units adds just those, until its release", async () => {
  const leg = await recovered({ unitsProtected: 100 });
  await leg.tell("customsHold");
  expect((await leg.now()).risk).toMatchObject({
    units: 240,
    exceptions: ["customs_hold", "delay"],
  });
  await leg.tell("customsRelease");
  expect((await leg.now()).risk).toMatchObject({ units: 140, exceptions: ["delay"] });
});

test("a leg that was bought knowing it to be late is in trouble only if it slips further", async () => {
  const leg = await recovered({ eta: day(12) });
  await leg.tell("onTime", { eta: day(12) });
  expect((await leg.now()).status).toBe("resolved");
  await leg.tell("delay", { eta: day(13) });
  expect((await leg.now()).status).toBe("detected");
});

test("a leg's delivery delivers the shipment only if it carried every unit", async () => {
  const [whole, part] = [await recovered(), await recovered({ unitsProtected: 100 })];
  await whole.tell("delivery");
  await part.tell("delivery");
  expect(await whole.now()).toMatchObject({ closedBecause: "delivered" });
  expect(await part.now()).toMatchObject({ status: "detected", risk: { units: 140 } });
});

test("news that comes before the receipt waits for it", async () => {
  const { caseId, bookingId } = await world.approved((await world.addCarrier()).name);
  const { wireReference } = await world.readBooking(bookingId);
  await world.send("x12-214", trackingMessage("x12-214", "damage", { reference: wireReference }));
  expect(await world.waitingFor(wireReference)).toHaveLength(1);

  await world.work();
  await trackNewLegs(world.services);
  expect(await world.waitingFor(wireReference)).toEqual([]);
  expect((await world.readCase(caseId)).shipment.exceptions).toMatchObject([
    { kind: "damage", bookingId },
  ]);
  expect((await world.readCase(caseId)).claims).toMatchObject([
    { kind: "damage", bookingId, convention: "montreal" },
  ]);
});

test("a leg that has not arrived when the promise passes is at risk again, tracked or not", async () => {
  const [tracked, untracked] = [await recovered(), await recovered()];
  await tracked.tell("onTime", { eta: day(5) });
  world.clock.advance(11 * dayMs);
  await world.work();
  const overdue = { status: "detected", risk: { units: 240, overdue: true } };
  expect([await tracked.now(), await untracked.now()]).toMatchObject([overdue, overdue]);
});

test("an untracked leg for overdue goods holds until its own ETA passes", async () => {
  const { caseId } = await world.lateShipment({ lines: [{ units: 240, promisedBy: day(-2) }] });
  const option = await world.quote(caseId, (await world.addCarrier()).name, { eta: day(3) });
  await world.decide(await world.propose(caseId, option.id), "approve");
  await world.work();

  const statuses = [];
  for (const days of [3, 1]) {
    world.clock.advance(days * dayMs);
    await world.work();
    statuses.push((await world.readCase(caseId)).status);
  }
  expect(statuses).toEqual(["resolved", "detected"]);
});
