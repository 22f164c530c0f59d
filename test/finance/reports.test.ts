import { parse } from "csv-parse/sync";
import { afterAll, describe, expect, test } from "vitest";
import { dayMs } from "../../src/domain/time.ts";
import { spendInMonth } from "../../src/store/desk/bookings.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";
import { eur, financeIn } from "./support.ts";

const world = await openWorld("2027-01-30T09:00:00.000Z");
afterAll(world.close);
const { operator, day } = world;
const { approved, booked, cancel, importRows, rowOf } = financeIn(world);
const carrier = await world.addCarrier();
const report = (path) => ok(operator.get(`reports/${path}`));

// January: one kept and one missed. February, at another rate: one of each kind of doubt.
await world.changePolicy({ exchangeRates: { EUR: "1.10" }, monthlyBudget: usd(20_000) });
const latenessCost = { basis: "per_unit", amount: usd(50) };
const line = (units, customer) => ({ units, customer, promisedBy: day(10), latenessCost });
const kept = await booked(carrier, {
  shipment: { lines: [line(160, "Example Cycles"), line(80, "Müller; =Söhne")] },
  quote: { provider: "Sample Air", cost: eur(1000) },
});
const missed = await booked(carrier, {
  shipment: { lines: [line(240, "example cycles")] },
  quote: { provider: '=HYPERLINK("x")', cost: usd(500) },
});
world.clock.advance(3 * dayMs);
await world.changePolicy({ exchangeRates: { EUR: "2" }, monthlyBudget: usd(5000) });

carrier.nextOrders(fates.replyLost());
const unknown = await approved(carrier, { quote: { provider: "Sample Air", cost: eur(1000) } });
await world.work();
carrier.nextOrders(fates.answered(422, { status: "declined", reason: "Full." }));
const declined = await approved(carrier, { quote: { cost: usd(900) } });
await world.work();

const held = await world.lateShipment();
await ok(operator.post(`shipments/${held.reference}/reports`, { exception: "customs_hold" }));
const option = await world.quote(held.caseId, carrier.name, { provider: "Van", cost: usd(300) });
const cancelled = (await ok(world.decide(await world.propose(held.caseId, option.id), "approve")))
  .booking;
await world.work();
carrier.nextOrders(fates.treated({ refundAfterMs: 30 * dayMs }));
await cancel(cancelled.id);

await importRows(["R-1", kept.theirs, "1050", "EUR"], ["R-2", missed.theirs, "480", "USD"]);
await ok(operator.post("shipments", { ...kept.body, deliveredAt: day(0) }));
world.clock.advance(9 * dayMs);
await ok(operator.post("shipments", { ...missed.body, deliveredAt: day(0) }));

describe("a recovery's row", () => {
  test("follows its money in the month and at the rate of its approval", async () => {
    expect(await rowOf(kept.bookingId)).toMatchObject({
      month: "2027-01",
      bookingReference: kept.theirs,
      quoted: eur(1000),
      exchangeRate: "1.10",
      approved: usd(1100),
      booked: usd(1100),
      invoiced: usd(1155),
      variances: usd(55),
      spent: usd(1155),
      held: usd(0),
      estimatedLossAvoided: usd(12_000),
      promise: "kept",
    });
    expect((await rowOf(missed.bookingId)).promise).toBe("missed");
  });

  test("holds the money of an unknown booking and of a refund to come, and none of a decline", async () => {
    const nothingSpent = { spent: usd(0), promise: null };
    expect(await rowOf(unknown.bookingId)).toMatchObject({
      ...nothingSpent,
      label: "Unknown",
      booked: null,
      held: usd(2000),
    });
    expect(await rowOf(cancelled.id)).toMatchObject({
      ...nothingSpent,
      cause: "customs_hold",
      held: usd(300),
    });
    expect(await rowOf(declined.bookingId)).toMatchObject({
      ...nothingSpent,
      held: usd(0),
      invoicing: "not_due",
    });
  });

  test("is found by month and by the state of its invoices, a page at a time", async () => {
    const ids = async (query) =>
      (await report(`recoveries?${query}`)).items.map((row) => row.bookingId);
    expect(await ids("to=2027-01")).toEqual([kept.bookingId, missed.bookingId]);
    expect(await ids("invoicing=differs&from=2027-02")).toEqual([]);
    expect(await ids("invoicing=not_invoiced")).toEqual([cancelled.id]);
    const { nextCursor, total } = await report("recoveries?limit=4");
    expect([total, await ids(`cursor=${nextCursor}`)]).toEqual([5, [missed.bookingId]]);
  });
});

describe("spend", () => {
  const figures = (groups) =>
    groups.map(({ name, spent, held }) => [name, spent.amount, held.amount]);

  test("is what the budget counts, against the budget of its own month", async () => {
    const { months } = await report("spend");
    expect(months).toMatchObject([
      { month: "2027-01", spent: usd(1635), held: usd(20), budget: usd(20_000), left: usd(18_345) },
      { month: "2027-02", spent: usd(0), held: usd(2300), budget: usd(5000), left: usd(2700) },
    ]);
    expect(await spendInMonth(world.services.db, "2027-01")).toBe(1655_00);
    expect(await spendInMonth(world.services.db, "2027-02")).toBe(2300_00);
  });

  test("is broken down by cause, carrier and customer", async () => {
    const { byCause, byCarrier, byCustomer } = await report("spend");
    expect(figures(byCause)).toEqual([
      ["delay", "1635.00", "2020.00"],
      ["customs_hold", "0.00", "300.00"],
    ]);
    expect(figures(byCarrier)[0]).toEqual(["Sample Air", "1155.00", "2000.00"]);
    expect(figures(byCustomer)).toEqual([
      [null, "0.00", "2300.00"],
      ["Example Cycles", "1250.00", "20.00"],
      ["Müller; =Söhne", "385.00", "0.00"],
    ]);
  });

  test("claims no loss avoided for a recovery that came late, or that may not exist", async () => {
    expect(await report("spend")).toMatchObject({
      promises: { kept: 1, missed: 1 },
      estimatedLossAvoided: { amount: usd(12_000), spent: usd(1155), recoveries: 1 },
      differing: { recoveries: 2, overBy: usd(55) },
    });
  });

  test("is nothing in an empty period, and refused for one that makes no sense", async () => {
    expect(await report("spend?to=2026-12")).toMatchObject({
      recoveries: 0,
      spent: usd(0),
      months: [],
    });
    expect((await operator.get("reports/spend?from=2027-13")).status).toBe(422);
    for (const path of ["spend", "recoveries.csv", "on-time"]) {
      const { body } = await operator.get(`reports/${path}?from=2027-02&to=2027-01`);
      expect(body.code).toBe("period_reversed");
    }
  });
});

describe("the export", () => {
  test("keeps text from being a formula, and numbers as numbers", async () => {
    const response = await fetch(`${world.url}/api/v1/reports/recoveries.csv`, {
      headers: operator.headers,
    });
    const text = Buffer.from(await response.arrayBuffer()).toString();
    expect(text).toMatch(/^\uFEFF"Booking",.*"Promise"\r\n/);
    expect(text).toContain(",480.00,-20.00,");
    expect(text).not.toMatch(/fail/i);

    const rows = parse(text, { bom: true, columns: true });
    expect(rows.map((row) => row.Status)).toEqual([
      "unknown",
      "declined",
      "cancelled",
      "booked",
      "booked",
    ]);
    expect(rows[3].Customers).toBe("Example Cycles | Müller;' =Söhne");
    expect(rows[4].Carrier).toBe('\'=HYPERLINK("x")');
  });

  test("has decimal commas where it has semicolons", async () => {
    expect(await report("recoveries.csv?separator=semicolon")).toContain(";480,00;-20,00;");
  });
});

test("the on-time rate counts lines that are delivered or overdue, each by its own zone", async () => {
  const add = (reference, fields, ...lines) =>
    ok(
      operator.post("shipments", {
        reference,
        ...fields,
        lines: lines.map((it) => ({ units: 1, ...it })),
      }),
    );
  const promisedBy = "2026-06-10";
  const road = { mode: "Road", carrier: "Van", origin: "Lyon", destination: "Turin" };
  await add(
    "T-1",
    road,
    { promisedBy, deliveredAt: promisedBy },
    { promisedBy, deliveredAt: "2026-06-13" },
  );
  await add(
    "T-2",
    { ...road, mode: "road" },
    { promisedBy },
    { promisedBy },
    { promisedBy: "2030-01-01" },
  );
  const evening = { promisedBy, deliveredAt: "2026-06-10T20:00:00Z" };
  await add("T-3", { mode: "Air", destination: "Tokyo", timeZone: "Asia/Tokyo" }, evening);
  await add("T-4", {}, evening);
  await add("T-5", road, { promisedBy });
  await ok(operator.post("shipments/T-5/ending", { outcome: "cancelled" }));

  expect(await report("on-time?to=2026-12")).toMatchObject({
    total: { lines: 6, onTime: 2, late: 4, overdue: 2, averageDaysLate: 2 },
    groups: [
      { name: "Road", lines: 4, late: 3, overdue: 2, onTimeRate: 0.25, averageDaysLate: 3 },
      { name: "Air", lines: 1, late: 1 },
      { name: null, lines: 1, late: 0, averageDaysLate: null },
    ],
  });
  expect(await report("on-time?to=2026-12&by=lane&limit=2")).toMatchObject({
    total: { lines: 6 },
    groups: [{ name: "Lyon → Turin" }, { name: "To Tokyo" }],
    groupCount: 3,
  });
  expect((await report("on-time?from=2028-01")).total).toMatchObject({
    lines: 0,
    onTimeRate: null,
  });
  expect(await report("on-time.csv?by=carrier&mode=ROAD")).toMatch(/\r\n"Van",4,1,3,2,0.25,3\r\n$/);

  await add("T-2", { ...road, deliveredAt: promisedBy }, { promisedBy });
  expect((await report("on-time?carrier=van")).total).toMatchObject({
    lines: 3,
    late: 1,
    overdue: 0,
  });
});
