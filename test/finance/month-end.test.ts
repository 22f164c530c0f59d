import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { sql } from "kysely";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { restateSums } from "../../src/desk/finance/restate-sums.ts";
import { sum } from "../../src/domain/lists.ts";
import { dayMs } from "../../src/domain/time.ts";
import { form } from "../imports/support.ts";
import { ok, openWorld, usd } from "../support/world.ts";
import { eur, financeIn } from "./support.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, services } = world;
const { booked, cancel, importRows, rowOf, recordVariance, monthSpend } = financeIn(world);
const carrier = await world.addCarrier();

const markFinal = (id, final = true) => manager.post(`bookings/${id}/final-invoice`, { final });
const importing = (lines, fields = {}) =>
  manager.post("invoices/imports", form(lines.join("\n"), fields));

test("3,000 invoiced and 200 credited is 2,800", async () => {
  const before = await monthSpend();
  const { bookingId, theirs } = await booked(carrier, { quote: { cost: usd(3000) } });
  await importRows(["A-1", theirs, "3000", "USD"], ["A-2", theirs, "-200", "USD"]);
  expect(await rowOf(bookingId)).toMatchObject({
    spent: usd(2800),
    held: usd(0),
    invoicing: "agrees",
  });

  await recordVariance(bookingId, "credit", usd(200));
  expect(await monthSpend()).toBe(before + 2800);
});

test("4,000 invoiced on 4,200 holds the rest until the invoice is final", async () => {
  const before = await monthSpend();
  const { bookingId, theirs } = await booked(carrier);
  expect((await markFinal(bookingId)).body.code).toBe("not_invoiced");
  await importRows(["B-1", theirs, "4000", "USD"]);
  const open = { spent: usd(4000), held: usd(200), invoicing: "differs" };
  expect(await rowOf(bookingId)).toMatchObject(open);

  await ok(markFinal(bookingId));
  expect(await rowOf(bookingId)).toMatchObject({
    spent: usd(4000),
    held: usd(0),
    invoicing: "agrees",
  });
  expect(await monthSpend()).toBe(before + 4000);
  await ok(markFinal(bookingId, false));
  expect(await rowOf(bookingId)).toMatchObject(open);

  await ok(markFinal(bookingId));
  await recordVariance(bookingId, "credit", usd(100));
  expect(await monthSpend()).toBe(before + 3900);
});

test.each([
  ["its price was invoiced short", [4000], 0],
  ["only a fee is invoiced", [150], 150],
  ["its credit note comes too", [4200, -4200], 0],
  ["only its credit note comes", [-4200], 0],
])("a refund counts once where %s", async (_, amounts, spent) => {
  const { bookingId, theirs } = await booked(carrier);
  await cancel(bookingId);
  await importRows(...amounts.map((amount) => ["C-1", theirs, amount, "USD"]));
  expect(await rowOf(bookingId)).toMatchObject({ spent: usd(spent), held: usd(0) });
});

test.each([
  ["an unequal credit note comes on top", [100], [200], false, [3900, 100], 3900],
  ["an unequal credit note includes it", [100], [200], true, [3900, 100], 4000],
  ["an equal credit note comes on top", [200], [200], false, [4000, 0], 3800],
  ["two credit notes add up to it", [300], [100, 200], true, [3900, 0], 3900],
  ["one credit note adds up two", [100, 200], [300], true, [3900, 0], 3900],
  ["each credit note has its twin", [100, 200], [200, 100], true, [3900, 0], 3900],
])(
  "a recorded credit counts rightly where %s",
  async (_, credits, notes, isOnRecord, [spent, held], explained) => {
    const { bookingId, theirs } = await booked(carrier);
    for (const credit of credits) await recordVariance(bookingId, "credit", usd(credit));
    const rows = notes.map((note, at) => [`CN-${at}`, theirs, -note, "USD"]);
    await importRows(["I-1", theirs, 4200, "USD"], ...rows);
    const invoicing = held > 0 ? "differs" : "agrees";
    expect(await rowOf(bookingId)).toMatchObject({ spent: usd(spent), held: usd(held), invoicing });

    const { invoices } = await world.readBooking(bookingId);
    const creditNotes = invoices.creditNotes.map(({ id }) => ({ id, isOnRecord }));
    await ok(manager.post(`bookings/${bookingId}/credit-notes`, { creditNotes }));
    expect(await rowOf(bookingId)).toMatchObject({
      spent: usd(explained),
      held: usd(0),
      invoicing: "agrees",
    });
  },
);

test("an invoice that was credited and issued again costs nothing once it is refunded", async () => {
  const { bookingId, theirs } = await booked(carrier);
  const { invoices } = await importRows(
    ["R-1", theirs, 4200, "USD"],
    ["R-2", theirs, -4200, "USD"],
    ["R-3", theirs, 4000, "USD"],
  );
  const { id: cancellationId } = await cancel(bookingId);
  const refund = { cancellationId, status: "refunded", amount: usd(4000), evidence: "Bank." };
  await ok(manager.post(`bookings/${bookingId}/refund`, refund));
  expect(await rowOf(bookingId)).toMatchObject({ spent: usd(0), held: usd(4000) });

  const explain = ({ id }) =>
    manager.post(`bookings/${bookingId}/credit-notes`, {
      creditNotes: [{ id, isOnRecord: false }],
    });
  expect((await explain(invoices[0])).status).toBe(404);
  expect((await ok(explain(invoices[1]))).spend).toEqual(usd(0));
});

test("types are read under any header, and one that is not understood is asked about", async () => {
  const { bookingId, theirs } = await booked(carrier);
  const rows = [
    ["Schlussrechnung", 4000],
    ["Gutschrift", 100],
    ["Storno", 50],
    ["Mahnung", 5],
  ];
  const lines = [
    "Rechnung;Buchung;Betrag;Vorgang",
    ...rows.map(([type, amount], at) => `D-${at};${theirs};${amount};${type}`),
  ];
  expect((await importing(lines)).body).toMatchObject({ code: "answer_needed", field: "types" });

  let types = "";
  for (const [example, choice] of [
    ["Storno", 1],
    ["Mahnung", 2],
  ]) {
    const { questions } = await ok(
      manager.post("invoices/imports/preview", form(lines.join("\n"), { types })),
    );
    expect(questions).toMatchObject([{ option: "types", example, column: "Vorgang" }]);
    types = questions[0].choices[choice].value;
  }
  expect(await ok(importing(lines, { types }))).toMatchObject({ added: 3, rejected: [{ row: 5 }] });
  expect(await rowOf(bookingId)).toMatchObject({ spent: usd(3850), held: usd(0), isFinal: true });
  expect((await importing(lines, { types: "[1]" })).body.code).toBe("bad_reading_option");
});

test("one number from two carriers is two invoices, and one carrier under two names is one", async () => {
  const { bookingId, theirs } = await booked(carrier);
  const header = "Invoice,Booking,Amount,Carrier";
  const rows = [
    `1001,${theirs},4200,Example Air`,
    `1001,${theirs},80,Example Trucks`,
    "1002,,5,North",
    "1002,,5,South",
  ];
  expect(await ok(importing([header, ...rows]))).toMatchObject({
    added: 4,
    matched: 2,
    rejected: [],
  });

  const again = [`1001,${theirs},4200,EXAMPLE AIR Ltd`, "1002,,5,"];
  expect(await ok(importing([header, ...again]))).toMatchObject({ added: 0, unchanged: 2 });
  const renamed = await ok(importing([header, `1001,${theirs},4200,XA Cargo`]));
  expect(renamed.invoices).toMatchObject([{ unmatchedBecause: { code: "repeat" } }]);
  expect((await rowOf(bookingId)).spent).toEqual(usd(4280));
});

test("a customer is one customer whatever its spacing or letter case", async () => {
  const line = (customer) => ({ customer, units: 120, promisedBy: world.day(10) });
  for (const names of [
    ["Müller GmbH", "MÜLLER  GMBH"],
    ["müller gmbh", "Müller\u00a0GmbH"],
  ]) {
    await booked(carrier, { shipment: { lines: names.map(line) } });
  }
  const { byCustomer } = await ok(operator.get("reports/spend"));
  expect(byCustomer.filter(({ name }) => name)).toMatchObject([
    { recoveries: 2, spent: usd(8400) },
  ]);
  expect((await ok(operator.get("reports/recoveries?search=müller%20%20gmbh"))).total).toBe(2);
});

test("an outside booking goes in the month, and at the rate, of the day it was made", async () => {
  const late = await openWorld("2027-01-31T09:00:00.000Z");
  onTestFinished(late.close);
  await late.changePolicy({ exchangeRates: { EUR: "1.1" } });
  late.clock.advance(2 * dayMs);
  await late.changePolicy({ exchangeRates: { EUR: "1.5" } });
  const { caseId } = await late.lateShipment();
  const { id: optionId } = await late.quote(caseId, "manual", { cost: eur(1000) });
  const record = (bookedOn) =>
    late.operator.post(`cases/${caseId}/outside-bookings`, {
      optionId,
      bookingReference: "OUT-31",
      bookedOn,
    });

  for (const slip of ["2027-03-01", "2025-01-31"]) {
    expect((await record(slip)).body.code).toBe("day_out_of_range");
  }
  await ok(record("2027-01-31"));
  expect((await ok(late.operator.get("reports/spend"))).months).toMatchObject([
    { month: "2027-01", held: usd(1100) },
    { month: "2027-02", held: usd(0) },
  ]);
});

test("sums that an earlier release stored are worked out again", async () => {
  const { bookingId, theirs } = await booked(carrier);
  await importRows(["E-1", theirs, "4200", "USD"], ["E-2", theirs, "-200", "USD"]);
  const figures = async () => [await monthSpend(), await ok(operator.get("reports/spend"))];
  const right = await figures();

  await sql`update recoveries set spent_minor = 420000, is_stale = true where booking_id = ${bookingId}`.execute(
    services.db,
  );
  await sql`update bookings set spend_minor = 420000 where id = ${bookingId}`.execute(services.db);
  expect(await figures()).not.toEqual(right);
  await restateSums(services);
  expect(await figures()).toEqual(right);
});

test("page, report, export and budget give the same sums, whatever happens to the money", async () => {
  const cents = ({ amount }) => Math.round(Number(amount) * 100);
  const amount = fc.integer({ min: 1, max: 500_000 }).map((minor) => usd(minor / 100));
  const kinds = ["invoice", "credit note", "charge", "credit", "void", "final", "cancel", "refund"];
  const steps = fc.array(fc.tuple(fc.constantFrom(...kinds), amount), {
    minLength: 3,
    maxLength: 7,
  });
  const customers = fc.array(fc.constantFrom("Acme", "ACME ", "Birch & Co", undefined), {
    minLength: 1,
    maxLength: 3,
  });
  let number = 0;

  const property = fc.asyncProperty(steps, customers, async (story, names) => {
    const lines = names.map((customer) => ({ customer, units: 70, promisedBy: world.day(10) }));
    const { bookingId, theirs } = await booked(carrier, { shipment: { lines } });
    const post = (path, body) =>
      manager.post(`bookings/${bookingId}/${path}`, { reason: "So.", ...body });
    let cancellationId = "none";
    for (const [kind, money] of story) {
      number += 1;
      const answer = await {
        invoice: () => importRows([`P-${number}`, theirs, money.amount, "USD"]),
        "credit note": () => importRows([`P-${number}`, theirs, `-${money.amount}`, "USD"]),
        charge: () => post("variances", { kind, amount: money }),
        credit: () => post("variances", { kind, amount: money }),
        void: () => post("variance-corrections", { number: 1 }),
        final: () => markFinal(bookingId),
        cancel: async () => {
          if (cancellationId === "none") cancellationId = (await cancel(bookingId)).id;
        },
        refund: () =>
          post("refund", { cancellationId, status: "refunded", amount: money, evidence: "So." }),
      }[kind]();
      expect(answer?.status ?? 200).toBeLessThan(500);
    }

    const report = await ok(operator.get("reports/spend"));
    const { items } = await ok(operator.get("reports/recoveries?limit=1000"));
    const headers = { authorization: `Bearer ${operator.token}` };
    const csv = await (
      await fetch(`${world.url}/api/v1/reports/recoveries.csv`, { headers })
    ).text();
    const exported = parse(csv, { columns: true, bom: true }).map((row) => ({
      spent: { amount: row.Spent },
      held: { amount: row.Held },
    }));
    const totalsOf = (rows) =>
      ["spent", "held"].map((figure) => sum(rows.map((row) => cents(row[figure]))));
    for (const rows of [
      items,
      exported,
      report.months,
      report.byCause,
      report.byCarrier,
      report.byCustomer,
    ]) {
      expect(totalsOf(rows)).toEqual(totalsOf([report]));
    }
    expect(Math.round((await monthSpend()) * 100)).toBe(sum(totalsOf([report])));

    const row = items.find((each) => each.bookingId === bookingId);
    expect(cents((await world.readBooking(bookingId)).spend)).toBe(sum(totalsOf([row])));
    if (
      story.some(([kind]) => kind === "invoice") &&
      !story.some(([kind]) => ["credit", "cancel"].includes(kind))
    ) {
      expect(cents(row.spent)).toBe(Math.max(0, cents(row.invoiced)));
    }
  });
  await fc.assert(property, { seed: 12, numRuns: 12, endOnFailure: true });
});

test("a line that a recovery carried whole is on time for that carrier, not for the late one", async () => {
  const line = (item) => ({ item, units: 120, promisedBy: world.day(10) });
  const shipment = { carrier: "Slow Lines", mode: "Ocean", lines: [line("A"), line("B")] };
  const quote = { provider: "Rescue Air", unitsProtected: 180 };
  const { body, bookingId } = await booked(carrier, { shipment, quote });
  const lines = body.lines.map((each) => ({ ...each, deliveredAt: world.day(0) }));
  await ok(operator.post("shipments", { ...body, lines }));

  const linesByCarrier = async () => {
    const { groups } = await ok(operator.get("reports/on-time?by=carrier"));
    return Object.fromEntries(groups.map(({ name, onTime }) => [name, onTime]));
  };
  expect(await linesByCarrier()).toEqual({ "Rescue Air": 1, "Slow Lines": 1 });
  await cancel(bookingId);
  expect(await linesByCarrier()).toEqual({ "Slow Lines": 2 });
});
