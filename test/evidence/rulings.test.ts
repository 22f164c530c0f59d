import { afterAll, expect, test } from "vitest";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { ok, openWorld, usd } from "../support/world.ts";
import { download, findingsIn, forged } from "./support.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, admin } = world;
const reason = "Misheard on the phone.";

// A manager proposes and approves USD 4,200. An admin settles at 4,300, and corrects it to 6,000.
const { caseId } = await world.lateShipment();
const card = await world.propose(caseId, (await world.quote(caseId, "manual")).id, manager);
const { id } = (await ok(world.decide(card, "approve", manager))).booking;
const post = (who, path, body = {}) => ok(who.post(`bookings/${id}/${path}`, body));
await post(operator, "take");
await post(operator, "answer", { answer: "confirmed", bookingReference: "A-1", cost: usd(4300) });
await world.changePolicy({ absoluteCap: usd(7000) });
world.clock.advance(120_000);
await post(admin, "settlement", { outcome: "booked", evidence: reason });
await post(admin, "correction", { cost: usd(6000), reason });
await post(manager, "variances", { kind: "credit", amount: usd(50), reason });
const files = await download(world, caseId);

const madeBy =
  ({ user }) =>
  (entry) => {
    entry.actorId = user.id;
    for (const each of entry.data.booking.receipt.corrections ?? []) each.by.id = user.id;
  };
const costing = (dollars) => (entry) => {
  entry.data.booking.receipt.cost.minor = dollars * 100;
};

test("rulings that were allowed verify, under the policy of their own day", () => {
  expect(findingsIn(verifyBundle(files))).toEqual([]);
});

test.each([
  ["corrected", "That price needed a manager", madeBy(operator)],
  ["corrected", "one person must propose and another must approve", madeBy(manager)],
  ["corrected", "Nobody may approve above USD 7,000.00", costing(7001)],
  ["corrected", "does not keep what it said", ({ data }) => data.booking.receipt.corrections.pop()],
  ["settled", "Nobody may approve above USD 7,000.00", costing(7001)],
  ["variance_recorded", "needed a manager", madeBy(operator)],
])("a forged booking.%s is found: %s", (type, message, edit) => {
  const forgery = forged(files, ({ entries }) =>
    edit(entries.find(({ entry }) => entry.type === `booking.${type}`).entry),
  );
  expect(findingsIn(verifyBundle(forgery))).toContainEqual({
    code: "ruling_not_entitled",
    message: expect.stringContaining(message),
  });
});
