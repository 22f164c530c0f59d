import { afterAll, expect, test } from "vitest";
import { fates } from "../support/carrier.ts";
import { ok, openWorld } from "../support/world.ts";

const world = await openWorld();
afterAll(world.close);

// The console's pages are read in the browser tests, and the command line in the demo's.
const claimOfFailure = /fail|error|unsuccessful|retry|try again|resubmit|rebook/i;

test.each([
  ["a dropped connection", fates.replyLost()],
  ["a 500", fates.answered(500, { error: "Booking failed. Please retry." })],
  ["a garbled reply", fates.answered(201, "<html>")],
  ["a time-out", () => new Promise(() => {})],
])("after %s, the API and the log say unknown and offer no second go", async (_, fate) => {
  const carrier = await world.addCarrier({ timeoutMs: 1500, lookup: true });
  carrier.nextOrders((...order) => {
    // Only now, since a look-up that is down beforehand would keep the order from being sent.
    carrier.nextLookups(fates.answered(503, "error"), fates.requestLost());
    return fate(...order);
  });
  const { reference, caseId, card, bookingId } = await world.approved(carrier.name);
  await world.work(2);

  const { admin } = world;
  const outlets = {
    booking: await ok(admin.get(`bookings/${bookingId}`)),
    case: await ok(admin.get(`cases/${caseId}`)),
    queue: await ok(admin.get(`cases?shipment=${reference}`)),
    card: await ok(admin.get(`proposals/${card.id}`)),
    replay: await ok(world.decide(card, "approve")),
    log: world.logLines.filter((line) => line.includes(bookingId)),
  };

  for (const [name, said] of Object.entries(outlets)) {
    expect(JSON.stringify(said), name).toContain("unknown");
    expect(JSON.stringify(said), name).not.toMatch(claimOfFailure);
  }
  expect(outlets.booking).toMatchObject({ status: "unknown", allowed: ["attest_booked"] });
  expect(outlets.case.allowed).not.toContain("propose");
  expect(outlets.card.allowed).toEqual([]);
  expect(carrier.orders()).toHaveLength(1);
});
