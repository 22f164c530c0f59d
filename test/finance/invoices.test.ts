import { sql } from "kysely";
import { afterAll, describe, expect, test } from "vitest";
import { matchWaitingInvoices } from "../../src/desk/finance/match-waiting.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { readStream } from "../../src/store/journal.ts";
import { download, findingsIn, textOf } from "../evidence/support.ts";
import { form } from "../imports/support.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";
import { eur, financeIn, sheetOf } from "./support.ts";

const world = await openWorld();
afterAll(world.close);
const { operator, manager, services } = world;
const { approved, booked, cancel, importRows, rowOf, recordVariance, monthSpend } =
  financeIn(world);
const carrier = await world.addCarrier({ lookup: true, settlesWithinSeconds: 60 });

const invoiceNumbered = async (number) =>
  (await ok(operator.get(`invoices?search=${number}`))).items[0];
const assign = ({ id }, body) => manager.post(`invoices/${id}/assignment`, body);
const dismiss = ({ id }) =>
  ok(manager.post("invoices/dismissals", { ids: [id], reason: "Not ours." }));

async function everything(...moreTables) {
  const read = (table) =>
    sql`select * from ${sql.table(table)} t order by t::text`.execute(services.db);
  const tables = ["invoices", "bookings", "recoveries", "journal", ...moreTables];
  return Promise.all(tables.map(async (table) => (await read(table)).rows));
}

test("several invoices and a credit note add up on one booking, and only the excess is a variance", async () => {
  const { bookingId, caseId, theirs } = await booked(carrier);
  const { version } = await world.readCase(caseId);
  const before = await monthSpend();
  expect(await rowOf(bookingId)).toMatchObject({ invoicing: "not_invoiced", invoiced: null });

  await importRows(["A-1", theirs, "4000.00", "USD"]);
  expect(await rowOf(bookingId)).toMatchObject({ invoicing: "differs", difference: usd(-200) });
  expect(await monthSpend()).toBe(before);

  const typed = theirs.toLowerCase().replace("-", " ");
  expect(await importRows(["A-2", typed, "510.00", "USD"])).toMatchObject({
    matched: 1,
    differences: [{ bookingId, difference: usd(310) }],
  });
  expect(await monthSpend()).toBe(before + 310);
  expect(await world.readBooking(bookingId)).toMatchObject({
    status: "booked",
    variances: [{ kind: "charge", amount: usd(310) }],
  });
  expect(await world.readCase(caseId)).toMatchObject({ status: "resolved", version });

  await importRows(["A-C1", theirs, "(310.00)", "USD"]);
  expect(await rowOf(bookingId)).toMatchObject({
    invoicing: "agrees",
    invoiced: usd(4200),
    variances: usd(0),
    invoiceNumbers: ["A-1", "A-2", "A-C1"],
  });
  expect(await monthSpend()).toBe(before);
});

test("a preview changes nothing, and nor does a second import, even one at the same moment", async () => {
  const { bookingId, theirs } = await booked(carrier);
  const rows = [
    ["B-1", theirs, "4300.00", "USD"],
    ["B-2", "nobody's", "10.00", "USD"],
  ];
  const untouched = await everything("import_layouts");
  const preview = await ok(manager.post("invoices/imports/preview", form(sheetOf(...rows))));
  expect(preview).toMatchObject({ ready: true, added: 2, matched: 1, unmatched: 1, differing: 1 });
  expect(await everything("import_layouts")).toEqual(untouched);

  const reports = await Promise.all([1, 2, 3].map(() => importRows(...rows)));
  expect(reports.map(({ added }) => added).sort()).toEqual([0, 0, 2]);
  const imported = await everything();
  expect(await importRows(...rows.toReversed())).toMatchObject({ added: 0, unchanged: 2 });
  expect(await everything()).toEqual(imported);
  expect((await rowOf(bookingId)).spent).toEqual(usd(4300));

  expect((await readStream(services.db, "invoices")).at(-1)).toMatchObject({
    type: "invoices.imported",
    actorId: manager.user.id,
    data: { file: { sha256: expect.stringMatching(/^\w{64}$/) }, invoices: [{ bookingId }, {}] },
  });
});

describe("a charge counts once", () => {
  test.each(["variance", "invoice"])("when its %s comes first", async (first) => {
    const { bookingId, theirs } = await booked(carrier);
    const steps = [
      () => recordVariance(bookingId, "charge", usd(310)),
      () => importRows(["C-1", theirs, "4510.00", "USD"]),
    ];
    for (const step of first === "variance" ? steps : steps.toReversed()) {
      await step();
      expect((await world.readBooking(bookingId)).spend).toEqual(usd(4510));
    }
    expect(await rowOf(bookingId)).toMatchObject({ invoicing: "agrees", variances: usd(310) });
  });

  test("when its invoice comes again under another of the booking's references", async () => {
    const { bookingId, theirs, wireReference } = await booked(carrier);
    const { invoices } = await importRows(
      ["D-1", theirs, "4200", "USD"],
      ["D-1", wireReference, "4200", "USD"],
    );

    expect(invoices).toMatchObject([{ bookingId }, { unmatchedBecause: { code: "repeat" } }]);
    expect((await assign(invoices[1], { bookingId })).body.code).toBe("invoice_repeated");
    expect((await rowOf(bookingId)).spent).toEqual(usd(4200));
  });

  test("when its invoice is restated, which takes a person's word", async () => {
    const { bookingId, theirs } = await booked(carrier);
    const [wrong] = (await importRows(["E-1", theirs, "42000", "USD"])).invoices;
    const right = ["E-1", theirs, "4200", "USD"];
    expect((await importRows(right)).rejected).toEqual([
      { row: 2, reason: expect.stringContaining("already on record for USD 42,000.00") },
    ]);

    await dismiss(wrong);
    expect(await importRows(right)).toMatchObject({ matched: 1, rejected: [] });
    expect(await importRows(["E-1", theirs, "42000", "USD"])).toMatchObject({ unchanged: 1 });
    expect((await assign(wrong, { bookingId })).body.code).toBe("invoice_restated");
    expect(await rowOf(bookingId)).toMatchObject({ invoicing: "agrees", spent: usd(4200) });
  });

  test("and so does a refund, with or without its credit note", async () => {
    const { bookingId, theirs } = await booked(carrier);
    await importRows(["F-1", theirs, "4200", "USD"]);
    await cancel(bookingId);
    const settled = { status: "cancelled", refunded: usd(4200), held: usd(0) };
    expect(await rowOf(bookingId)).toMatchObject({
      ...settled,
      invoicing: "agrees",
      spent: usd(0),
    });

    await importRows(["F-2", theirs, "150", "USD"]);
    expect(await rowOf(bookingId)).toMatchObject({ difference: usd(150), spent: usd(150) });
    await importRows(["F-C1", theirs, "-4200", "USD"]);
    expect(await rowOf(bookingId)).toMatchObject({
      ...settled,
      invoiced: usd(150),
      spent: usd(150),
    });
  });
});

describe("an invoice that comes before the confirmation", () => {
  async function unknownBooking() {
    carrier.nextOrders(fates.replyLost());
    const story = await approved(carrier);
    await world.work();
    const booking = await world.readBooking(story.bookingId);
    expect(booking.status).toBe("unknown");
    return { ...booking, theirs: carrier.ledger.bookings.at(-1).bookingReference };
  }

  test("waits for the carrier's reference, and is then matched by itself", async () => {
    const { id, theirs } = await unknownBooking();
    await importRows(["G-1", theirs, "4250", "USD"]);
    await matchWaitingInvoices(services);
    expect((await invoiceNumbered("G-1")).unmatchedBecause.code).toBe("no_booking");

    await world.work(2);
    await matchWaitingInvoices(services);
    expect(await invoiceNumbered("G-1")).toMatchObject({ status: "matched", bookingId: id });
    expect(await rowOf(id)).toMatchObject({ status: "booked", spent: usd(4250) });
  });

  test("is matched by our own reference, and leaves the booking unknown and its money held", async () => {
    const { id, wireReference } = await unknownBooking();
    await importRows(["H-1", wireReference, "4250", "USD"]);
    expect(await rowOf(id)).toMatchObject({
      status: "unknown",
      invoicing: "early",
      spent: usd(0),
      held: usd(4250),
    });

    await world.work(2);
    expect(await rowOf(id)).toMatchObject({ status: "booked", spent: usd(4250), held: usd(0) });
  });
});

test("another currency goes at the rate frozen on approval, or at a manager's figure", async () => {
  await world.changePolicy({ exchangeRates: { EUR: "1.085" } });
  const { bookingId, theirs } = await booked(carrier, { quote: { cost: eur(2000) } });
  await world.changePolicy({ exchangeRates: { EUR: "1.5", GBP: "1.3" } });

  const { invoices } = await importRows(
    ["J-1", theirs, "1001.00", "EUR"],
    ["J-2", theirs, "999.00", "EUR"],
    ["J-3", theirs, "100.00", "GBP"],
  );
  expect(await rowOf(bookingId)).toMatchObject({ invoicing: "agrees", invoiced: usd(2170) });
  expect(invoices[2]).toMatchObject({
    unmatchedBecause: { code: "no_rate" },
    candidates: [bookingId],
  });

  expect((await assign(invoices[2], { bookingId })).body.code).toBe("no_exchange_rate");
  await ok(assign(invoices[2], { bookingId, worth: usd(127) }));
  expect(await rowOf(bookingId)).toMatchObject({ difference: usd(127), spent: usd(2297) });
});

test("a person assigns what is unmatched, and moves it by way of dismissing it", async () => {
  const [one, other] = [await booked(carrier), await booked(carrier)];
  const [invoice] = (await importRows(["K-1", "", "4300", "USD"])).invoices;
  expect(invoice).toMatchObject({
    unmatchedBecause: { code: "no_reference" },
    allowed: ["assign", "dismiss"],
  });
  expect((await invoiceNumbered("K-1")).allowed).toEqual([]);
  expect((await assign(invoice, { bookingId: "BKG-none" })).status).toBe(404);

  await ok(assign(invoice, { bookingId: one.bookingId }));
  expect((await assign(invoice, { bookingId: other.bookingId })).body.code).toBe("invoice_matched");
  expect(await dismiss(invoice)).toEqual({ dismissed: 1 });
  expect(await dismiss(invoice)).toEqual({ dismissed: 0 });
  await ok(assign(invoice, { bookingId: other.bookingId }));

  expect(await rowOf(one.bookingId)).toMatchObject({ invoicing: "not_invoiced", spent: usd(4200) });
  expect(await rowOf(other.bookingId)).toMatchObject({ invoicing: "differs", spent: usd(4300) });
});

test("a reference that two bookings share is left for a person", async () => {
  const ids = [];
  for (const bookingReference of ["00771", "771"]) {
    const { caseId } = await world.lateShipment();
    const option = await world.quote(caseId, "manual", { provider: `Carrier ${ids.length}` });
    const said = { optionId: option.id, bookingReference };
    ids.push((await ok(operator.post(`cases/${caseId}/outside-bookings`, said))).id);
  }
  expect((await importRows(["L-1", "771", "10", "USD"])).invoices).toMatchObject([
    { unmatchedBecause: { code: "several_bookings" }, candidates: ids },
  ]);
});

describe("an invoice whose reference may be a coincidence", () => {
  async function byPhone(provider, bookingReference?) {
    const { bookingId, reference } = await world.approved("manual", { provider });
    await ok(operator.post(`bookings/${bookingId}/take`, {}));
    const said = { answer: "confirmed", bookingReference: bookingReference ?? reference };
    await ok(operator.post(`bookings/${bookingId}/answer`, said));
    return { bookingId, cited: said.bookingReference };
  }
  async function imported(cited, issuer, day) {
    const sheet = `Invoice,Booking,Amount,Carrier,Date\nQ-${cited},${cited},900,${issuer},${world.day(day)}`;
    return (await ok(manager.post("invoices/imports", form(sheet)))).invoices[0];
  }

  test.each([
    ["other_carrier", "5501", "Sample Trucks", 0],
    ["before_booking", "5502", "Example Air", -30],
    ["shipment_reference", undefined, "Example Air", 0],
  ])("is left for a person: %s", async (code, bookingReference, issuer, day) => {
    const { bookingId, cited } = await byPhone("Example Air", bookingReference);
    const invoice = await imported(cited, issuer, day);
    expect(invoice).toMatchObject({ unmatchedBecause: { code }, candidates: [bookingId] });
    expect((await rowOf(bookingId)).invoiced).toBeNull();
    await ok(assign(invoice, { bookingId }));
  });

  test("goes to its own carrier's booking, and a forwarder's goes by the air waybill", async () => {
    await byPhone("Example Air", "5503");
    const trucks = await byPhone("Sample Trucks", "5503");
    expect((await imported("5503", "SAMPLE TRUCKS Ltd", 0)).bookingId).toBe(trucks.bookingId);
    const air = await byPhone("Example Air", "176-12345675");
    expect((await imported(air.cited, "A Forwarder", 0)).bookingId).toBe(air.bookingId);
  });
});

test("what is invoiced beyond the price uses up the budget", async () => {
  const { theirs } = await booked(carrier);
  await world.changePolicy({ monthlyBudget: usd((await monthSpend()) + 4200) });
  const { card } = await world.cardFor(carrier.name);

  await importRows(["M-1", theirs, "4200.01", "USD"]);
  expect((await world.decide(card, "approve")).body.code).toBe("over_budget");
  await world.changePolicy({ monthlyBudget: null });
});

test("a case's bundle names its invoices, and still verifies", async () => {
  const { caseId, theirs } = await booked(carrier);
  const { invoices } = await importRows(
    ["P-1", theirs, "4300", "USD"],
    ["P-2", theirs, "9", "USD"],
  );
  await dismiss(invoices[1]);

  const files = await download(world, caseId);
  expect(textOf(files, "recovery-packet.md")).toContain("`P-1`, for USD 4,300.00");
  expect(findingsIn(verifyBundle(files))).toEqual([]);
});

test("a bad row is reported, the good ones load, and a file that cannot be read is refused", async () => {
  const report = await importRows(["N-1", "X", "ten", "USD"], ["N-2", "X", "10", "USD"]);
  expect(report).toMatchObject({ rows: 2, added: 1 });
  expect(report.rejected).toEqual([{ row: 2, reason: '"ten" in "Amount" is not an amount.' }]);

  const foreign = "Beleg-Id,Auftrag,Summe\nN-3,X,10";
  expect((await manager.post("invoices/imports", form(foreign))).body.code).toBe("mapping_needed");
  const mapping = { number: "Beleg-Id", reference: "Auftrag", amount: "Summe" };
  await ok(manager.post("invoices/imports", form(foreign, { mapping })));
  expect(await ok(manager.post("invoices/imports", form(foreign)))).toMatchObject({
    mappingSource: "remembered",
    unchanged: 1,
  });
});
