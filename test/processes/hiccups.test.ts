import { afterAll, expect, test } from "vitest";
import { callCarrier, recordResponse } from "../../src/desk/bookings/advance.ts";
import { claimStep } from "../../src/desk/bookings/claim-step.ts";
import { leaseDue } from "../../src/desk/bookings/worker.ts";
import { withShipment } from "../../src/desk/context.ts";
import { dayMs } from "../../src/domain/time.ts";
import { gate } from "../store/support.ts";
import { fates } from "../support/carrier.ts";
import { testServerUrl } from "../support/store.ts";
import { ok, openWorld } from "../support/world.ts";

// Moments too brief to hit with a signal, played step by step.
const world = await openWorld();
const { services, clock } = world;
afterAll(world.close);

const statusOf = async (id: string) => (await world.readBooking(id)).status;

test("'nothing went out', stored twice, does not undo another server's attempt", async () => {
  const carrier = await world.addCarrier({ timeoutMs: 60_000 });
  const { bookingId } = await world.approved(carrier.name);
  const first = await claimStep(services, bookingId);
  const unreachable = { ...first.carrier, book: async () => ({ kind: "not_sent" }) };
  const nothingWentOut = await callCarrier(services, { ...first, carrier: unreachable });
  await recordResponse(services, first, nothingWentOut);

  clock.advance(1000);
  const second = await claimStep(services, bookingId);
  const booked = await callCarrier(services, second);

  // The first server's connection dropped as it committed, so it cannot tell that it did.
  await recordResponse(services, first, nothingWentOut);
  await world.work(5);
  expect(carrier.ledger.bookings).toHaveLength(1);

  await recordResponse(services, second, booked);
  expect(await statusOf(bookingId)).toBe("booked");
});

test("a store that is lost just before the call leaves it unsent, not unknown", async () => {
  const carrier = await world.addCarrier();
  const { bookingId } = await world.approved(carrier.name);
  const call = await claimStep(services, bookingId);
  const cutOff = {
    ...services,
    clock: { now: () => Promise.reject(new Error("Connection ended")) },
  };
  await recordResponse(services, call, await callCarrier(cutOff, call));
  expect(await statusOf(bookingId)).toBe("authorized");
  expect(carrier.orders()).toEqual([]);

  await world.work(2);
  expect(await statusOf(bookingId)).toBe("booked");
  expect(carrier.orders()).toHaveLength(1);
});

test("a look-up that lists a decline contradicts an attested booking, once", async () => {
  const carrier = await world.addCarrier({ lookup: true });
  carrier.nextOrders(fates.replyLost({ outcome: "declined", listAfterMs: 30_000 }));
  const { bookingId } = await world.approved(carrier.name);
  await world.work(1);
  const said = { outcome: "booked", bookingReference: "MISHEARD-1", evidence: "By phone." };
  await ok(world.manager.post(`bookings/${bookingId}/attestation`, said));

  clock.advance(600_000);
  await world.work();
  expect(await statusOf(bookingId)).toBe("mismatch");

  await ok(world.admin.post(`bookings/${bookingId}/settlement`, said));
  const asked = carrier.lookups().length;
  clock.advance(600_000);
  await world.work();
  expect(carrier.lookups().length).toBeGreaterThan(asked);
  expect(await statusOf(bookingId)).toBe("booked");
});

test.runIf(testServerUrl)(
  "taking due work does not wait for a shipment that is locked",
  async () => {
    const { reference } = await world.lateShipment({ eta: world.day(5) });
    clock.advance(12 * dayMs);
    const { bookingId } = await world.approved((await world.addCarrier()).name);

    const [locked, taken] = [gate(), gate()];
    const holder = withShipment(services, { kind: "shipment", id: reference }, async () => {
      locked.open();
      await taken.opened;
    });
    await locked.opened;
    const leased = await leaseDue(services, 100);
    taken.open();

    // Had it waited, the database would have ended the holder to let it through.
    await expect(holder).resolves.toBeUndefined();
    expect(leased).toContain(bookingId);
  },
);
