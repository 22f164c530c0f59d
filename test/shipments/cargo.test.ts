import { afterAll, expect, test } from "vitest";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { ok } from "../support/world.ts";
import { csv, jan, openDesk } from "./support.ts";

const desk = await openDesk();
afterAll(() => desk.close());

const line = { units: 100, promisedBy: jan(20) };
const packages = [{ count: 1, lengthCm: 30, widthCm: 45, heightCm: 65 }];
const cargoOf = (reference) => ok(desk.operator.get(`shipments/${reference}/cargo`));
const headers = ["Shipment No", "Qty", "Promised Date", "Weight (kg)", "Pick-up address"];

test("cargo is posted, is kept by an update that leaves it out, and fills a carrier's form", async () => {
  const body = { reference: desk.fresh(), eta: jan(25), lines: [line] };
  const cargo = { weightKg: 14, packages };
  await desk.post({ ...body, cargo: { ...cargo, volumeM3: null } });
  const posted = await desk.post({ ...body, cargo: { packages: [] } });
  expect(posted.cargo).toEqual(cargo);
  expect((await ok(desk.operator.get(`cases/${posted.openCaseId}/cargo`))).suggested).toEqual({
    units: 100,
    weight: { value: 14, unit: "kg" },
    size: { length: 30, width: 45, height: 65, unit: "cm" },
  });
});

test.each([{ weightKg: 0 }, { weightKg: "14" }, { weightLb: 14 }, { packages: [{ count: 1 }] }])(
  "%o is refused",
  async (cargo) => {
    const { status, body } = await desk.operator.post("shipments", {
      reference: desk.fresh(),
      lines: [line],
      cargo,
    });
    expect([status, body.field]).toEqual([422, expect.stringMatching(/^cargo/)]);
  },
);

test("a corrected weight holds until the file gives another, and an undo brings it back", async () => {
  const reference = desk.fresh();
  const send = (weight, place) =>
    desk.importing("Weights.csv", csv(headers, [reference, 100, jan(20), weight, place]));
  await send(500, "Ningbo");
  await ok(desk.correct(reference, { lines: [{ id: "L1", cargo: { weightKg: 520 } }] }));
  await send(500, "Yantian");
  expect((await cargoOf(reference)).all).toEqual({ weightKg: 520, pickupAt: "Yantian" });
  const { items } = await ok(desk.operator.get(`shipments/${reference}/sources`));
  expect(items.find(({ field }) => field === "weightKg")).toMatchObject({
    ...{ value: "520 kg", source: { kind: "person" } },
    others: [{ value: "500 kg" }],
  });

  await send("", "Yantian");
  expect((await cargoOf(reference)).all.weightKg).toBe(520);
  const { id } = await send(610, "Yantian");
  expect((await cargoOf(reference)).all.weightKg).toBe(610);
  await desk.undo(id);
  expect((await cargoOf(reference)).all.weightKg).toBe(520);
});

test("a line's weight does not outlive the file's change to a total", async () => {
  const reference = desk.fresh();
  const row = (units, weight) => [reference, units, jan(20), weight, ""];
  await desk.importing("Totals.csv", csv(headers, row(100, 500)));
  await desk.importing("Totals.csv", csv(headers, row(100, 900), row(200, 900)));
  const { cargo, lines } = await desk.read(reference);
  expect([cargo, lines[0].cargo]).toEqual([{ weightKg: 900 }, undefined]);
});

test("a forwarder's one row for several lines gives the shipment's cargo", async () => {
  const reference = desk.fresh();
  await desk.post({ reference, lines: [line, { ...line, units: 50 }] });
  await desk.importing("Forwarder.csv", csv(headers, [reference, 150, jan(20), 300, ""]));
  expect((await cargoOf(reference)).all).toEqual({ weightKg: 300 });
});

test("a change of cargo voids no card, reopens no case, and the bundle verifies", async () => {
  const [reference, accepted] = [desk.fresh(), desk.fresh()];
  const { openCaseId } = await desk.post({
    reference,
    eta: jan(25),
    lines: [{ ...line, cargo: { weightKg: 90 } }],
  });
  const option = await desk.quote(openCaseId, "manual", { unitsProtected: 100, eta: jan(15) });
  const card = await desk.propose(openCaseId, option.id);
  const cargo = { weightKg: 95, packages, dangerousGoods: "UN3481", pickupAt: "dock@example.com" };
  await ok(desk.correct(reference, { cargo, lines: [{ id: "L1", cargo: { weightKg: null } }] }));
  expect((await cargoOf(reference)).atRisk).toEqual(cargo);
  expect((await desk.readCase(openCaseId)).version).toBe(1);
  await ok(desk.decide(card, "approve"));
  expect(findingsIn(verifyBundle(await download(desk, openCaseId)))).toEqual([]);

  await desk.post({ reference: accepted, eta: jan(25), lines: [line] });
  await desk.accept(accepted);
  expect((await ok(desk.correct(accepted, { cargo }))).openCaseId).toBeNull();
});

test("an item's defaults count for its lines, and each change is journaled once", async () => {
  const change = (body) => desk.operator.post("item-defaults", body);
  const usual = { item: "Pump 3/4", unitWeightKg: 0.35, unitsPerPackage: 12 };
  const reference = desk.fresh();
  await desk.post({
    reference,
    eta: jan(25),
    lines: [{ ...line, item: "PUMP 3/4", stockCover: 70 }],
  });
  expect(await ok(change({ set: [usual] }))).toEqual({ changed: 1, removed: 0 });
  expect(await ok(change({ set: [usual] }))).toEqual({ changed: 0, removed: 0 });
  expect(await cargoOf(reference)).toEqual({
    all: { weightKg: 35, packageCount: 9 },
    atRisk: { weightKg: 10.5, packageCount: 3 },
    itemDefaults: [usual],
  });
  expect((await ok(desk.operator.get("item-defaults?search=MP 3"))).items).toEqual([usual]);
  expect((await change({ set: [usual, { item: "pump 3/4" }] })).body.code).toBe("repeated_item");

  await ok(change({ remove: ["pump 3/4"] }));
  expect((await cargoOf(reference)).all).toEqual({});
  const entries = await desk.services.db
    .selectFrom("journal")
    .select("data")
    .where("type", "=", "item_defaults.changed")
    .orderBy("seq")
    .execute();
  expect(entries.map(({ data }) => data)).toEqual([
    { set: [usual], removed: [] },
    { set: [], removed: ["pump 3/4"] },
  ]);
});
