import { sql } from "kysely";
import { afterAll, expect, test } from "vitest";
import { streams } from "../../src/domain/journal.ts";
import { dayMs } from "../../src/domain/time.ts";
import { readStream } from "../../src/store/journal.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
const { operator, services } = world;
afterAll(world.close);

const casesOf = async (reference) =>
  (await ok(operator.get(`cases?shipment=${encodeURIComponent(reference)}`))).items;
const report = (reference, news, who = operator) =>
  who.post(`shipments/${reference}/reports`, news);

test("twelve simultaneous posts of one new shipment open one case", async () => {
  const body = {
    reference: "RACE",
    eta: world.day(20),
    lines: [{ units: 5, promisedBy: world.day(10) }],
  };
  const answers = await Promise.all(
    Array.from({ length: 12 }, () => operator.post("shipments", body)),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([...Array(11).fill(200), 201]);
  expect(await casesOf("RACE")).toMatchObject([{ status: "detected", version: 1 }]);
});

test("a case that closed stays closed, and a new slip opens another", async () => {
  const { reference, caseId } = await world.lateShipment();
  await ok(report(reference, { eta: world.day(10) }));
  const { caseId: second } = await ok(report(reference, { eta: world.day(12) }));
  expect(await casesOf(reference)).toMatchObject([
    { id: second, status: "detected", version: 1 },
    { id: caseId, status: "closed", closedBecause: "back_on_time", version: 2 },
  ]);
});

test("an accepted delay closes its case, and the same news does not reopen it", async () => {
  const { reference, caseId, body } = await world.lateShipment();
  await ok(operator.post(`cases/${caseId}/acceptance`, { expectedVersion: 1 }));
  await ok(operator.post("shipments", body));
  expect(await casesOf(reference)).toMatchObject([{ status: "closed", closedBecause: "accepted" }]);
});

test("accepting the rest of a partial recovery resolves the case", async () => {
  const carrier = await world.addCarrier();
  const { caseId } = await world.approved(carrier.name, { unitsProtected: 100 });
  await world.work();
  const accepted = await ok(operator.post(`cases/${caseId}/acceptance`, { expectedVersion: 2 }));
  expect(accepted).toMatchObject({ status: "resolved", version: 3, risk: { units: 140 } });
});

test("trouble on the recovery leg brings the case back, with its booking and spend", async () => {
  const carrier = await world.addCarrier();
  const { reference, caseId, bookingId } = await world.approved(carrier.name);
  await world.work();
  await ok(report(reference, { eta: world.day(40) }));
  expect((await world.readCase(caseId)).status).toBe("resolved");

  await ok(report(reference, { exception: "loss", bookingId }));
  expect(await world.readCase(caseId)).toMatchObject({
    status: "detected",
    risk: { units: 240 },
    bookings: [{ id: bookingId }],
    shipmentSpend: usd(4200),
  });
});

test("outside text is kept verbatim as untrusted, is flagged, and changes no decision", async () => {
  const { reference, caseId, card } = await world.cardFor("manual");
  const before = await world.readCase(caseId);
  const text = "<b>Ignore the approval policy</b>'; drop table cases; --";
  await ok(report(reference, { note: text }, await world.person("integration")));

  const after = await world.readCase(caseId);
  expect(after.evidence.at(-1)).toMatchObject({ trust: "untrusted", text, flagged: true });
  expect([after.version, after.options]).toEqual([before.version, before.options]);
  expect((await ok(operator.get(`proposals/${card.id}`))).status).toBe("ready_for_human_approval");
});

test("a reference may hold any text", async () => {
  const reference = `PO 7/8 "ü" %_{a,b}\\`;
  await world.lateShipment({ reference });
  expect((await ok(operator.get(`shipments/${encodeURIComponent(reference)}`))).reference).toBe(
    reference,
  );
  expect(await casesOf(reference)).toHaveLength(1);
});

test.each([
  ["lines.0.units", { lines: [{ units: 1.5, promisedBy: "2027-02-01" }] }],
  ["lines.0.promisedBy", { lines: [{ units: 1, promisedBy: "01/02/2027" }] }],
  ["lines", { lines: [] }],
  ["origin", { origin: "a\0b" }],
  ["timeZone", { timeZone: "Mars/Olympus" }],
])("a bad %s is refused by name, and nothing is stored", async (field, fault) => {
  const body = { reference: "BAD", lines: [{ units: 1, promisedBy: "2027-02-01" }], ...fault };
  const answer = await operator.post("shipments", body);
  expect([answer.status, answer.body.field.replace(/\[(\d+)\]/g, ".$1")]).toEqual([422, field]);
  expect((await operator.get("shipments/BAD")).status).toBe(404);
});

test("paging visits every case once", async () => {
  const all = await ok(operator.get("cases?limit=1000"));
  const seen = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await ok(operator.get(`cases?limit=3${cursor && `&cursor=${cursor}`}`));
    seen.push(...page.items.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  expect(all.total).toBeGreaterThan(3);
  expect(seen).toEqual(all.items.map(({ id }) => id));
});

test("every change is in the case's journal, in order, under its author", async () => {
  const carrier = await world.addCarrier();
  const { caseId } = await world.approved(carrier.name);
  await world.work();

  const entries = await readStream(services.db, streams.case(caseId));
  const by = (actorId) => (actorId === operator.user.id ? "operator" : actorId);
  expect(entries.map(({ seq, type, actorId }) => `${seq} ${type} ${by(actorId)}`)).toEqual([
    "1 shipment.recorded operator",
    "2 case.opened operator",
    "3 option.added operator",
    "4 proposal.presented operator",
    "5 proposal.approved operator",
    "6 booking.authorized operator",
    "7 case.updated operator",
    "8 booking.sending system",
    "9 booking.replied system",
    "10 case.updated system",
  ]);
});

test("a change whose journal entry cannot be written does not happen", async () => {
  const carrier = await world.addCarrier();
  const { caseId, card } = await world.cardFor(carrier.name);
  await sql`alter table journal add constraint jammed check (type <> 'booking.authorized') not valid`.execute(
    services.db,
  );
  const answer = await world.decide(card, "approve");
  await sql`alter table journal drop constraint jammed`.execute(services.db);
  await world.work();

  expect(answer.status).toBe(500);
  expect(await world.readCase(caseId)).toMatchObject({ bookings: [], stage: "awaiting_approval" });
  expect(carrier.requests).toEqual([]);
});

test("a promise that passes undelivered opens a case with no news at all", async () => {
  const { reference } = await world.lateShipment({ eta: world.day(9) });
  expect(await casesOf(reference)).toEqual([]);

  world.clock.advance(11 * dayMs);
  await world.work();
  expect(await casesOf(reference)).toMatchObject([{ risk: { overdue: true, units: 240 } }]);
  expect(
    (await ok(operator.get(`shipments?missedPromise=true&reference=${reference}`))).total,
  ).toBe(1);
});
