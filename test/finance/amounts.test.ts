import { sql } from "kysely";
import { afterAll, expect, test } from "vitest";
import { restateSums } from "../../src/desk/finance/restate-sums.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";
import { financeIn } from "./support.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, services, day } = world;
const { importRows } = financeIn(world);

const terms = { connector: "manual", mode: "air", eta: day(5) };
const { caseId } = await world.lateShipment();
const quoteFor = (amount, currency = "USD") =>
  operator.post(`cases/${caseId}/options`, {
    ...terms,
    unitsProtected: 1,
    cost: { amount, currency },
  });

test.each(["4200,50", "4200,5", "4.200,50", "4 200,50", "4,200.50"])(
  "%s is 4200.50",
  async (amount) => {
    expect((await ok(quoteFor(amount))).cost).toEqual(usd(4200.5));
  },
);

test.each([
  ["4,200", "USD", "could be 4200 or 4.200"],
  ["4,200", "KWD", "could be 4200 or 4.200"],
  ["42,00,50", "USD", "must be a decimal"],
  ["4200,50", "JPY", "must be a decimal"],
  ["1000000000.01", "USD", "at most USD 1,000,000,000.00"],
])("%s %s is refused: %s", async (amount, currency, cause) => {
  expect((await quoteFor(amount, currency)).body.detail).toContain(cause);
});

test("the limit holds for a rate, a conversion, a sheet and a carrier's reply", async () => {
  await ok(quoteFor("5000000000", "IDR"));
  const rate = { per: "unit", price: usd(9e8) };
  const split = await operator.post(`cases/${caseId}/splits`, { ...terms, rate });
  expect(split.body.code).toBe("amount_too_large");
  await world.changePolicy({ exchangeRates: { EUR: "999999999" } });
  expect((await quoteFor("5000", "EUR")).body.code).toBe("amount_too_large");
  const { rejected } = await importRows(["1", "B", "2000000000", "USD"], ["2", "B", "2", "USD"]);
  expect(rejected).toMatchObject([{ reason: expect.stringContaining("USD 1,000,000,000.00") }]);

  const carrier = await world.addCarrier();
  carrier.nextOrders(fates.treated({ cost: usd(2e9) }));
  const { bookingId } = await world.approved(carrier.name);
  await world.work();
  expect(await world.readBooking(bookingId)).toMatchObject({ status: "unknown", spend: usd(4200) });
});

test("one line's vast loss stops no other overdue shipment from getting its case", async () => {
  const latenessCost = { basis: "per_unit", amount: { amount: "900000", currency: "EUR" } };
  const lines = [{ units: 100_000, promisedBy: day(1) }];
  const onTime = { eta: day(1), lines };
  const vast = await world.lateShipment({ ...onTime, lines: [{ ...lines[0], latenessCost }] });
  const plain = await world.lateShipment(onTime);
  world.clock.advance(3 * 86_400_000);
  await world.work();
  for (const { reference } of [vast, plain]) {
    expect((await ok(operator.get(`cases?shipment=${reference}`))).total).toBe(1);
  }
});

test("a store that already holds absurd bookings answers, and they can be withdrawn", async () => {
  await world.changePolicy({ monthlyBudget: usd(50_000) });
  const before = (await ok(operator.get("reports/spend"))).held;
  const late = await world.lateShipment();
  const { id: optionId } = await world.quote(late.caseId, "manual");
  const ids = [];
  for (let count = 0; count < 10; count += 1) {
    const said = { optionId, bookingReference: `HUGE-${count}` };
    ids.push((await ok(operator.post(`cases/${late.caseId}/outside-bookings`, said))).id);
  }
  await sql`
    update bookings set spend_minor = 9e17,
      record = jsonb_set(record, '{carrierRecords,0,cost,minor}', '900000000000000000')
    where id = any(${ids})`.execute(services.db);
  await sql`update recoveries set is_stale = true`.execute(services.db);
  await restateSums(services);

  for (const path of [
    "cases",
    `cases/${late.caseId}`,
    "workspace",
    "reports/spend",
    "reports/recoveries",
  ]) {
    await ok(operator.get(path));
  }
  for (const id of ids) await ok(manager.post(`bookings/${id}/withdrawal`, { reason: "A slip." }));
  expect((await ok(operator.get("reports/spend"))).held).toEqual(before);
});
