import { sql } from "kysely";
import { afterAll, expect, test } from "vitest";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { ok } from "../support/world.ts";
import { csv, jan, openDesk } from "./support.ts";

const desk = await openDesk();
afterAll(() => desk.close());

const lines = [{ units: 100, promisedBy: jan(20) }];

async function sourceOf(reference, field) {
  const { items } = await ok(desk.operator.get(`shipments/${reference}/sources`));
  return items.find((each) => each.field === field);
}

test("a shipment is added in a person's name, once", async () => {
  const body = { reference: desk.fresh(), eta: jan(25), lines, reason: "Ordered by phone." };
  await ok(desk.operator.post("shipments/by-hand", body));
  expect(await desk.atRisk(body.reference)).toBe(100);
  expect(await sourceOf(body.reference, "promisedBy")).toMatchObject({
    source: { kind: "person", name: "Test operator" },
    reason: "Ordered by phone.",
  });
  expect((await desk.operator.post("shipments/by-hand", body)).body.code).toBe("shipment_exists");
  const retyped = { ...body, reference: body.reference.toLowerCase() };
  expect((await desk.operator.post("shipments/by-hand", retyped)).body.detail).toBe(
    `There is a shipment ${body.reference} already. Open it to correct it.`,
  );
});

test("sources come a page at a time, or for the lines that are named", async () => {
  const reference = desk.fresh();
  const many = Array.from({ length: 40 }, (_, at) => ({ units: at + 1, promisedBy: jan(20) }));
  await desk.post({ reference, eta: jan(12), lines: many });
  const get = (query) => desk.operator.get(`shipments/${reference}/sources?${query}`);

  const first = await ok(get(""));
  const rest = await ok(get(`cursor=${first.nextCursor}`));
  expect([first.total, first.items.length, rest.nextCursor]).toEqual([81, 50, null]);
  expect([...first.items, ...rest.items]).toEqual((await ok(get("limit=100"))).items);

  const { items } = await ok(get("lines=L7,L40"));
  expect(items.map(({ value }) => value)).toEqual(["7", jan(20), "40", jan(20)]);
  expect((await get("cursor=YWJj")).body.code).toBe("bad_cursor");
});

test("a correction opens the case, says who made it and why, and shows what the feed says", async () => {
  const reference = desk.fresh();
  const sheet = csv(
    ["Shipment No", "Qty", "Promised Date", "ETA"],
    [reference, 100, jan(20), jan(18)],
  );
  const { id: importId } = await desk.importing("ERP export 2027-01-04.csv", sheet);
  const { openCaseId } = await ok(
    desk.correct(reference, { lines: [{ id: "L1", promisedBy: jan(15) }] }),
  );

  expect(await sourceOf(reference, "promisedBy")).toMatchObject({
    ...{ value: jan(15), lineId: "L1", reason: "The customer rang.", at: desk.clock.read() },
    others: [{ value: jan(20), source: { kind: "feed", name: "ERP export" }, importId }],
  });
  expect((await desk.readCase(openCaseId)).evidence.map(({ text }) => text)).toEqual([
    "Line 1: promise changed from 2027-01-20 to 2027-01-15.",
    "The customer rang.",
    "Version 1: detected, with 100 units at risk.",
  ]);
});

test("lines, the customer, the destination and identifiers can all be corrected", async () => {
  const reference = desk.fresh();
  const [wrong, right] = ["WRONG1", "RIGHT1"].map((value) => ({ type: "container", value }));
  const posted = {
    reference,
    identifiers: [wrong],
    lines: [...lines, { units: 7, promisedBy: jan(22) }],
  };
  await desk.post(posted);
  await ok(
    desk.correct(reference, {
      ...{ destination: "Chicago", removeIdentifiers: [wrong], addIdentifiers: [right] },
      lines: [
        { id: "L1", units: 120, customer: "Example", unitsDelivered: 20 },
        { id: "L2", remove: true },
        { units: 5, promisedBy: jan(30) },
      ],
    }),
  );

  expect(await desk.post(posted)).toMatchObject({
    ...{ destination: "Chicago", timeZone: "America/Chicago", identifiers: [right] },
    lines: [
      { id: "L1", units: 120, customer: "Example", unitsDelivered: 20 },
      { id: "L3", units: 5 },
    ],
  });
});

test.each([
  ["acceptance", (reference) => desk.accept(reference)],
  [
    "delivery",
    (reference) => ok(desk.correct(reference, { lines: [{ id: "L1", deliveredAt: jan(3) }] })),
  ],
  [
    "cancellation",
    (reference) =>
      ok(desk.operator.post(`shipments/${reference}/ending`, { outcome: "cancelled" })),
  ],
])("a person takes back a wrong %s", async (what, make) => {
  const reference = desk.fresh();
  await desk.post({ reference, eta: jan(25), lines });
  await make(reference);
  expect(await desk.read(reference)).toMatchObject({ openCaseId: null, canTakeBack: [what] });
  expect((await ok(desk.correct(reference, { takeBack: [what] }))).canTakeBack).toEqual([]);
  expect(await desk.atRisk(reference)).toBe(100);
});

test.each([
  ["line_missing", { lines: [{ id: "L9", units: 1 }] }],
  ["line_incomplete", { lines: [{ units: 1 }] }],
  ["no_lines_left", { lines: [{ id: "L1", remove: true }] }],
  ["placeholder_date", { lines: [{ id: "L1", deliveredAt: "1970-01-01" }] }],
])("a correction is refused with %s, and changes nothing", async (code, body) => {
  const before = await desk.post({ reference: desk.fresh(), lines });
  expect((await desk.correct(before.reference, { destination: "Oslo", ...body })).body.code).toBe(
    code,
  );
  expect(await desk.read(before.reference)).toEqual(before);
});

test("50 ETA changes on 2,000 lines journal under 200 KB, and the bundle verifies", async () => {
  const journalBytes = async () => {
    const query = sql`select sum(octet_length(data::text))::integer as bytes from journal`;
    return (await query.execute(desk.services.db)).rows[0].bytes;
  };
  const reference = desk.fresh();
  const many = Array.from({ length: 2000 }, (_, at) => ({
    ...{ units: 1 + (at % 9), promisedBy: jan(10 + (at % 40)) },
    ...{ item: `Part ${at}`, customer: `Customer ${at % 30}` },
  }));
  await desk.post({ reference, eta: jan(8), lines: many });

  // Each puts other lines at risk, and every tenth closes the case.
  const before = await journalBytes();
  for (let change = 1; change <= 50; change += 1) {
    const eta = jan(change % 10 === 5 ? 9 : 11 + change);
    if (change % 10 === 0) await desk.post({ reference, eta, lines: many });
    else await desk.report(reference, { eta });
  }
  expect((await journalBytes()) - before).toBeLessThan(200_000);

  const { openCaseId } = await desk.read(reference);
  await desk.propose(openCaseId, (await desk.quote(openCaseId, "manual")).id);
  expect(findingsIn(verifyBundle(await download(desk, openCaseId)))).toEqual([]);
});
