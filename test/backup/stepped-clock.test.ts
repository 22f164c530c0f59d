import { afterEach, expect, test } from "vitest";
import { replanIfClockWentBack } from "../../src/desk/bookings/replan.ts";
import { dayMs, hourMs, minuteMs, plusMs } from "../../src/domain/time.ts";
import { fates } from "../support/carrier.ts";
import { ok } from "../support/world.ts";
import { askable, liveAt, settlingSeconds, shareOrderingWorld } from "./ordering.ts";

const { world, restart, statusesOn, book } = await shareOrderingWorld();
const { services, clock, manager } = world;

let stepMs = 0;
clock.now = async () => plusMs(clock.read(), stepMs);
afterEach(() => {
  stepMs = 0;
});

const attestAbsent = (id) =>
  manager.post(`bookings/${id}/attestation`, { outcome: "not_booked", evidence: "Rang them." });

test("with the clock stepped forward, absence is neither proved nor attested, and nothing is booked again", async () => {
  const carrier = await world.addCarrier(askable);
  const story = await world.lateShipment();
  carrier.nextOrders(fates.replyLost({ listAfterMs: 5000 }));
  const id = await book(story, carrier);
  stepMs = hourMs;
  await world.work(2);

  expect((await attestAbsent(id)).body.code).toBe("too_early_to_attest");
  const option = await world.quote(story.caseId, carrier.name);
  expect((await world.tryToPropose(story.caseId, option.id)).status).toBe(409);
  await world.work(settlingSeconds);
  expect(await statusesOn(story)).toEqual(["booked"]);
  expect(liveAt(carrier)).toHaveLength(1);
});

test("with the clock stepped forward, the time that was jumped over does not put off the next look-up", async () => {
  const carrier = await world.addCarrier(askable);
  const story = await world.lateShipment();
  await world.work();
  stepMs = 5 * hourMs;
  carrier.nextOrders(fates.replyLost({ listAfterMs: 5000 }));
  await book(story, carrier);
  stepMs += hourMs;
  await world.work(20);
  expect(await statusesOn(story)).toEqual(["booked"]);
});

test("a restart starts the wait again, and absence is proved as soon as it is over", async () => {
  const carrier = await world.addCarrier(askable);
  carrier.nextOrders(fates.requestLost());
  const story = await world.lateShipment();
  await book(story, carrier);
  clock.advance(minuteMs);
  await restart();
  await world.work(6);
  expect(await statusesOn(story)).toEqual(["unknown"]);
  await world.work(1);
  expect(await statusesOn(story)).toEqual(["not_booked"]);
});

test("with the clock stepped forward, an approval is not refused as expired, and goes once the clock is right", async () => {
  const carrier = await world.addCarrier(askable);
  const { bookingId } = await world.approved(carrier.name);
  stepMs = 4 * dayMs;
  await world.work();
  expect((await world.readBooking(bookingId)).waiting.cause).toBe("clock_stepped");
  await replanIfClockWentBack(services, await services.clock.now(services.db));
  stepMs = 0;
  await replanIfClockWentBack(services, await services.clock.now(services.db));
  await world.work();
  expect(liveAt(carrier)).toHaveLength(1);
});

test("with the clock stepped forward, a card is not said to have expired: the clock is named", async () => {
  const carrier = await world.addCarrier(askable);
  const { caseId } = await world.lateShipment();
  const card = await world.propose(caseId, (await world.quote(caseId, carrier.name)).id);
  await world.work();
  stepMs = 4 * dayMs;
  expect((await world.decide(card, "approve")).body.code).toBe("clock_stepped");
  stepMs = 0;
  await ok(world.decide(card, "approve"));
  await world.work();
  expect(liveAt(carrier)).toHaveLength(1);
});

test("with the clock stepped back, it is believed after an hour, and still nothing is resent past its window", async () => {
  const carrier = await world.addCarrier({ deduplicatesForSeconds: 30, timeoutMs: 1000 });
  carrier.nextOrders(fates.requestLost());
  await book(await world.lateShipment(), carrier);
  stepMs = -hourMs;
  expect(clock.stopwatch.stepMs(await clock.now())).toBe(-hourMs);
  clock.advance(hourMs);
  expect(clock.stopwatch.stepMs(await clock.now())).toBe(0);
  await world.work(5);
  expect(carrier.orders()).toHaveLength(1);
});

test("with the clock stepped back, neither an expired quote nor a resend past its deadline goes out", async () => {
  const carrier = await world.addCarrier({ deduplicatesForSeconds: 30, timeoutMs: 1000 });
  carrier.nextOrders(fates.requestLost());
  await book(await world.lateShipment(), carrier);
  const { bookingId } = await world.approved(carrier.name, {
    expiresAt: plusMs(clock.read(), minuteMs),
  });
  clock.advance(hourMs);
  stepMs = 5000 - hourMs;
  await world.work(2);

  expect((await world.readBooking(bookingId)).refusal.code).toBe("quote_expired");
  expect(carrier.orders()).toHaveLength(1);
});
