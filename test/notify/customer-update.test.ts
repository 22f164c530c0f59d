import { afterAll, expect, test } from "vitest";
import { readShipmentContext } from "../../src/desk/context.ts";
import { customerUpdates } from "../../src/domain/notify/customer-update.ts";
import { dayMs } from "../../src/domain/time.ts";
import { on } from "../domain/story.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld } from "../support/world.ts";

const world = await openWorld("2027-01-04T09:00:00.000Z");
const { operator, manager } = world;
afterAll(world.close);

const draftsFor = (caseId: string) => ok(operator.get(`cases/${caseId}/customer-updates`));
const report = (reference: string, news) =>
  ok(operator.post(`shipments/${reference}/reports`, news));

/** The listed lines of each customer's update. */
async function toldOn(caseId: string) {
  const { updates } = await draftsFor(caseId);
  return updates.map(({ text }) => text.match(/(?<=^- ).*/gm));
}

async function recover(caseId: string, terms = {}, ...orderFates) {
  const carrier = await world.addCarrier({ lookup: true });
  carrier.nextOrders(...orderFates);
  const option = await world.quote(caseId, carrier.name, terms);
  const { booking } = await ok(world.decide(await world.propose(caseId, option.id), "approve"));
  return booking.id;
}

const line = (units: number, customer: string, promisedBy = "2027-01-14") => ({
  units,
  customer,
  promisedBy,
});
const late = (units: string) =>
  `${units} promised for 14 January 2027: expected on 24 January 2027, 10 days late.`;
const flown = (units: string) =>
  `${units} promised for 14 January 2027: now booked by air, expected on 9 January 2027, on time.`;

test("it tells of a booking only while that is confirmed", async () => {
  const { caseId, reference } = await world.lateShipment();
  const before = await draftsFor(caseId);
  expect(before).toEqual({
    cautions: [],
    updates: [
      {
        customer: null,
        to: null,
        subject: `Update on shipment ${reference}`,
        text: `Hello,\n\nHere is where shipment ${reference} stands.\n\n- ${late("240 units")}\n\nWe will write again when anything changes.`,
      },
    ],
  });

  const bookingId = await recover(caseId, { unitsProtected: 200 }, fates.replyLost());
  const withheld = { ...before, cautions: [`${bookingId} is not settled, so it is left out.`] };
  expect(await draftsFor(caseId)).toEqual(withheld);
  await world.work();
  expect((await world.readBooking(bookingId)).status).toBe("unknown");
  expect(await draftsFor(caseId)).toEqual(withheld);

  await world.work(2);
  expect(await toldOn(caseId)).toEqual([[flown("200 units"), late("40 units")]]);

  const path = `bookings/${bookingId}/cancellation-proposals`;
  await ok(world.decide(await ok(operator.post(path, { reason: "No." })), "approve", manager));
  expect(await draftsFor(caseId)).toEqual(withheld);
  await world.work();
  expect(await draftsFor(caseId)).toEqual(before);
});

test("it holds no cost, provider or free text", async () => {
  const { caseId, reference } = await world.lateShipment();
  await report(reference, { note: "SECRET: tell them it is their fault" });
  await recover(caseId, { provider: "SECRET Air", mode: "SECRET jet", description: "SECRET" });
  await world.work();

  const drafts = JSON.stringify(await draftsFor(caseId));
  expect(drafts).toContain("now booked by another route");
  expect(drafts).not.toMatch(/SECRET|USD|4,200|SBX/);
});

test("under a hold it names the cause and gives no date", async () => {
  const { caseId, reference } = await world.lateShipment();
  await report(reference, { exception: "customs_hold" });
  const [{ text }] = (await draftsFor(caseId)).updates;
  expect(text).toContain("It is being held by customs.");
  expect(text).toContain("arrival date to be confirmed.");
  expect(text).not.toContain("24 January");
});

test("trouble on the recovery takes its date away", async () => {
  const { caseId, reference } = await world.lateShipment();
  const bookingId = await recover(caseId);
  await world.work();
  await report(reference, { exception: "hold", bookingId });
  expect(await toldOn(caseId)).toEqual([
    ["240 units promised for 14 January 2027: now booked by air, arrival date to be confirmed."],
  ]);
});

test.each([
  [
    { eta: on(16), deliveredAt: null },
    "now booked by air, expected on 16 January 2027, 2 days late.",
  ],
  [{ eta: on(9), deliveredAt: on(3) }, "delivered on 3 January 2027."],
])("the recovery's own tracking overrules the date that was quoted", async (leg, told) => {
  const { caseId } = await world.lateShipment();
  const bookingId = await recover(caseId);
  await world.work();

  const { record, now } = await readShipmentContext(world.services, { kind: "case", id: caseId });
  const shipment = { ...record.shipment, legs: [{ bookingId, ...leg }] };
  expect(customerUpdates({ ...record, shipment, now }).updates[0].text).toContain(told);
});

test("each customer hears of their own units, and of the rescue only if it carries theirs", async () => {
  const lines = [line(100, "Alder"), line(60, "Birch"), line(5, "Birch", "2027-01-30")];
  const { caseId } = await world.lateShipment({ lines });
  await recover(caseId, { unitsProtected: 90 });
  await world.work();

  const { updates, cautions } = await draftsFor(caseId);
  expect(updates.map(({ customer }) => customer)).toEqual(["Alder", "Birch"]);
  expect(await toldOn(caseId)).toEqual([
    [flown("90 units"), late("10 units")],
    [
      late("60 units"),
      "5 units promised for 30 January 2027: expected on 24 January 2027, on time.",
    ],
  ]);
  expect(cautions).toEqual([]);
});

test("a time is told as its day at the destination, and a delivery as a fact", async () => {
  const lines = [line(1, "Alder"), { ...line(9, "Alder"), deliveredAt: "2027-01-03" }];
  const eta = "2027-01-23T20:00:00Z";
  const { caseId } = await world.lateShipment({ lines, eta, timeZone: "Asia/Tokyo" });
  expect(await toldOn(caseId)).toEqual([
    ["9 units promised for 14 January 2027: delivered on 3 January 2027.", late("1 unit")],
  ]);
});

test("an ETA that has passed is not repeated", async () => {
  const { caseId } = await world.lateShipment();
  world.clock.advance(21 * dayMs);
  expect(await toldOn(caseId)).toEqual([
    ["240 units promised for 14 January 2027: arrival date to be confirmed."],
  ]);
});
