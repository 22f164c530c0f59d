import { afterAll, expect, test } from "vitest";
import { dayMs } from "../../src/domain/time.ts";
import { ok } from "../support/world.ts";
import { containerStatus, csv, jan, openDesk } from "./support.ts";

const desk = await openDesk();
afterAll(() => desk.close());

const columns = ["Shipment No", "Qty", "Promised Date", "ETA"];
const referencesIn = (list) => list.map(({ reference }) => reference);
const says = (reference, eta, promise = 14) =>
  desk.importing("erp.csv", csv(columns, [reference, 100, jan(promise), jan(eta)]));

async function queue() {
  const { items } = await ok(desk.operator.get("cases?limit=1000"));
  return items.map(({ id, status, risk, options, owner }) => ({
    id,
    status,
    risk,
    owner,
    quotes: options.length,
  }));
}

test("an import with the wrong mapping is previewed, undone, and leaves the queue as it was", async () => {
  const [late, onTime, worse, added] = [1, 2, 3, 4].map(() => desk.fresh());
  const headers = [...columns, "Ordered"];
  const rows = [
    [late, 100, jan(14), jan(25), jan(5)],
    [onTime, 100, jan(14), jan(12), jan(20)],
    [worse, 100, jan(14), jan(16), jan(20)],
  ];
  await desk.importing("erp.csv", csv(headers, ...rows));
  await desk.quote((await desk.read(late)).openCaseId, "manual");
  const before = await queue();

  const file = csv(headers, ...rows, [added, 5, jan(14), jan(12), jan(20)]);
  const mapping = {
    reference: "Shipment No",
    units: "Qty",
    promisedBy: "Promised Date",
    eta: "Ordered",
  };
  const preview = await desk.upload("imports/preview", "erp.csv", file, { mapping });
  const { cases, casesToWorsen, casesToClose } = preview;
  expect([cases, casesToWorsen, casesToClose].map(referencesIn)).toEqual([
    [onTime, added],
    [worse],
    [late],
  ]);

  const wrong = await desk.importing("erp.csv", file, { mapping });
  expect(wrong).toMatchObject({ casesOpened: 2, casesWorsened: 1, casesClosed: 1, canUndo: true });
  const outcome = {
    restored: 3,
    removedReferences: [added],
    casesOpened: 1,
    casesClosed: 2,
    kept: [],
  };
  expect(await ok(desk.operator.get(`imports/${wrong.id}/undo`))).toMatchObject(outcome);
  expect(await queue()).not.toEqual(before);

  expect(await desk.undo(wrong.id)).toMatchObject(outcome);
  expect(await queue()).toEqual(before);
  expect((await desk.operator.get(`shipments/${added}`)).status).toBe(404);
  expect((await ok(desk.operator.get(`shipments?reference=${added}`))).total).toBe(0);
  expect(await desk.followed(wrong.id)).toMatchObject({
    canUndo: false,
    undone: { reason: "The wrong file." },
  });
  expect(await desk.undo(wrong.id)).toMatchObject({ restored: 0, removed: 0 });

  // The wrong mapping is forgotten with it.
  expect(await desk.importing("erp.csv", file)).toMatchObject({
    created: 1,
    unchanged: 3,
    casesOpened: 0,
  });
});

test("what a later import repeated outlives the undo of the first, and goes with the last", async () => {
  const reference = desk.fresh();
  const [first, second, third] = [
    await says(reference, 20),
    await says(reference, 25),
    await says(reference, 25, 15),
  ];
  await desk.undo(first.id);
  await desk.undo(third.id);
  expect(await desk.read(reference)).toMatchObject({
    eta: jan(25),
    lines: [{ units: 100, promisedBy: jan(14) }],
  });
  expect(await desk.undo(second.id)).toMatchObject({ removed: 1 });
});

test("a feed's return to its old value is a mere repeat once the change is undone", async () => {
  const reference = desk.fresh();
  await says(reference, 8);
  await desk.report(reference, { eta: jan(28) });
  const change = await says(reference, 9);
  await says(reference, 8, 15);
  await desk.undo(change.id);
  expect([(await desk.read(reference)).eta, await desk.atRisk(reference)]).toEqual([jan(28), 100]);
});

test("an import that is undone and made again does not overrule the person who corrected it", async () => {
  const reference = desk.fresh();
  await says(reference, 8);
  const change = await says(reference, 9);
  await desk.report(reference, { eta: jan(28) });
  await desk.undo(change.id);
  await says(reference, 9, 15);
  expect([(await desk.read(reference)).eta, await desk.atRisk(reference)]).toEqual([jan(28), 100]);

  await says(reference, 10, 15);
  expect(await desk.atRisk(reference)).toBeNull();
});

test("the original ETA counts once the only revised one is undone", async () => {
  const reference = desk.fresh();
  const headers = ["Shipment No", "Qty", "Promised Date", "Orig. ETA", "Revised ETA"];
  const revisedTo = (eta) =>
    desk.importing("erp.csv", csv(headers, [reference, 100, jan(14), jan(25), eta]));
  const { id } = await revisedTo(jan(10));
  await revisedTo("");
  await desk.undo(id);
  expect([(await desk.read(reference)).eta, await desk.atRisk(reference)]).toEqual([jan(25), 100]);
});

test("a shipment that was cancelled and then undone does not come back cancelled", async () => {
  const reference = desk.fresh();
  const { id } = await says(reference, 12);
  await ok(desk.operator.post(`shipments/${reference}/ending`, { outcome: "cancelled" }));
  await desk.undo(id);
  await says(reference, 25);
  expect(await desk.atRisk(reference)).toBe(100);
});

test("what a booking rests on stays, with a message, and what came after it goes", async () => {
  const reference = desk.fresh();
  const basis = await says(reference, 25);
  const bookingId = await desk.fly(reference, 100, jan(10));
  const later = await says(reference, 30);

  expect(await desk.undo(later.id)).toMatchObject({ restored: 1, kept: [] });
  expect((await desk.undo(basis.id)).kept).toEqual([
    { reference, bookingId, message: expect.stringContaining("never undone") },
  ]);
  expect((await desk.read(reference)).eta).toBe(jan(25));
  expect((await desk.readBooking(bookingId)).status).toBe("booked");
});

test("a tracking file is undone too, and counts again if it is imported again", async () => {
  const [reference, container] = [desk.fresh(), desk.freshContainer()];
  const identifiers = [{ type: "container", value: container }];
  const lines = [{ units: 100, promisedBy: jan(14) }];
  const { openCaseId } = await desk.post({ reference, eta: jan(25), identifiers, lines });
  const scan = containerStatus({ container, at: jan(4), delivered: true });

  const { id } = await desk.importing("status.edi", scan);
  expect(await desk.undo(id)).toMatchObject({ eventsRemoved: 1, casesOpened: 1 });
  expect(await desk.read(reference)).toMatchObject({ state: "under_way", openCaseId });
  await desk.importing("status.edi", scan);
  expect((await desk.read(reference)).state).toBe("delivered");
});

test("an event that was put on a shipment by hand goes back to the inbox with it", async () => {
  const [reference, container] = [desk.fresh(), desk.freshContainer()];
  const waiting = async () => {
    const { items } = await ok(desk.operator.get("tracking/inbox"));
    return items.filter(({ references }) => references[0].value === container);
  };
  const { id } = await says(reference, 12);
  await desk.importing("status.edi", containerStatus({ container, at: jan(4), eta: jan(25) }));
  const [{ eventIds }] = await waiting();
  await ok(desk.operator.post("tracking/assignments", { eventIds, targets: [{ reference }] }));
  expect(await waiting()).toEqual([]);

  await desk.undo(id);
  expect(await waiting()).toMatchObject([{ status: "unmatched", eventIds }]);
  const note = await desk.operator.post(`shipments/${reference}/reports`, { note: "Hello?" });
  expect(note.status).toBe(404);
});

test("a double click is one import", async () => {
  const file = csv(columns, [desk.fresh(), 100, jan(14), jan(25)]);
  const click = () => desk.upload("imports", "erp.csv", file);
  const [first, second] = await Promise.all([click(), click()]);
  expect(await desk.followed(first.id)).toMatchObject({ created: 1 });
  expect([second.id, (await click()).id]).toEqual([first.id, first.id]);
  expect((await desk.importing("erp.csv", file)).id).not.toBe(first.id);
});

test("the journal agrees with the store afterwards, and an old import cannot be undone", async () => {
  const { id } = await says(desk.fresh(), 25);
  const { checks } = await ok(desk.admin.post("journal/verification", {}));
  expect(checks.flatMap(({ findings }) => findings)).toEqual([]);

  desk.clock.advance(31 * dayMs);
  const { status, body } = await desk.operator.post(`imports/${id}/undo`, { reason: "Too late." });
  expect([status, body.code]).toEqual([409, "import_too_old"]);
});
