import { afterAll, describe, expect, test } from "vitest";
import { minuteMs } from "../../src/domain/time.ts";
import { ok } from "../support/world.ts";
import { containerStatus, csv, jan, openDesk } from "./support.ts";

const desk = await openDesk();
afterAll(() => desk.close());

const erpColumns = ["Shipment No", "Qty", "Promised Date", "ETA"];
const boxed = (value) => [{ type: "container", value }];

test.each([
  ["has its own columns", "forwarder.csv", ["Our Ref", "Pieces", "Due", "Revised ETA"]],
  ["has the ERP's columns", "forwarder.csv", erpColumns],
  ["has the ERP's columns and file name", "erp.csv", erpColumns],
])("the ERP's old ETA undoes nothing when the forwarder's sheet %s", async (_, name, columns) => {
  const reference = desk.fresh();
  const erp = csv(erpColumns, [reference, 100, jan(10), jan(8)]);
  await desk.importing("erp.csv", erp);
  await desk.importing(name, csv(columns, [reference, 100, jan(10), jan(25)]));
  await desk.report(reference, { eta: jan(28) });

  await desk.importing("erp.csv", erp);
  expect([(await desk.read(reference)).eta, await desk.atRisk(reference)]).toEqual([jan(28), 100]);
});

test("an accepted customs hold comes back when the ETA slips", async () => {
  const reference = desk.fresh();
  const lines = [{ units: 100, promisedBy: jan(14) }];
  await desk.post({ reference, eta: jan(12), lines });
  await desk.report(reference, { exception: "customs_hold" });
  await desk.accept(reference);
  expect(await desk.atRisk(reference)).toBeNull();

  await desk.post({ reference, eta: jan(82), lines });
  expect(await desk.atRisk(reference)).toBe(100);
});

test("a flown line that leaves the export passes its booking to no other", async () => {
  const reference = desk.fresh();
  const [flown, other] = [14, 18].map((promise) => [reference, 100, jan(promise), jan(25)]);
  await desk.importing("erp.csv", csv(erpColumns, flown, other));
  const { carries } = await desk.readBooking(await desk.fly(reference, 100, jan(10)));
  expect(carries).toEqual([{ lineId: "L1", units: 100, promisedBy: jan(14) }]);

  await desk.importing("erp.csv", csv(erpColumns, other));
  expect(await desk.atRisk(reference)).toBe(100);
});

test.each([
  [
    "a person",
    (reference) =>
      ok(desk.operator.post(`shipments/${reference}/ending`, { outcome: "delivered" })),
    {},
  ],
  [
    "the feed",
    (reference, body) => desk.post({ ...body, reference, deliveredAt: jan(3) }),
    { deliveredAt: jan(3) },
  ],
])(
  "a back order is not delivered because %s said that the shipment was",
  async (_, deliver, again) => {
    const reference = desk.fresh();
    const first = { units: 100, promisedBy: jan(5) };
    await desk.post({ reference, lines: [first] });
    await deliver(reference, { lines: [first] });

    const lines = [first, { units: 40, promisedBy: jan(14) }];
    const shipment = await desk.post({ reference, eta: jan(25), lines, ...again });
    expect(shipment.lines.map(({ unitsDelivered }) => unitsDelivered)).toEqual([100, 0]);
    expect(await desk.atRisk(reference)).toBe(40);
  },
);

test("a promise that comes forward of a booked recovery puts its units back at risk", async () => {
  const reference = desk.fresh();
  const promised = (day) =>
    desk.post({ reference, eta: jan(25), lines: [{ units: 100, promisedBy: jan(day) }] });
  await promised(14);
  await desk.fly(reference, 100, jan(12));
  await promised(12);
  expect(await desk.atRisk(reference)).toBeNull();

  await promised(9);
  expect(await desk.atRisk(reference)).toBe(100);
});

describe("an ETA at a port on the way", () => {
  async function boundFor(destination, eta, fields = {}) {
    const [reference, container] = [desk.fresh(), desk.freshContainer()];
    const lines = [{ units: 100, promisedBy: jan(20) }];
    await desk.post({
      reference,
      destination,
      eta: jan(18),
      identifiers: boxed(container),
      lines,
      ...fields,
    });
    await desk.importing("status.edi", containerStatus({ container, at: jan(4), eta }));
    return reference;
  }
  const sumOn = async (reference) => (await desk.read(reference)).etaClaims.at(-1);

  test("opens a case, and shows its sum", async () => {
    const reference = await boundFor("Leeds", jan(41));
    expect(await desk.atRisk(reference)).toBe(100);
    expect(await sumOn(reference)).toMatchObject({
      eta: jan(44),
      source: "BLUEWATER",
      via: { place: "Felixstowe", eta: jan(41), onward: { days: 3, basis: "default" } },
    });
  });

  test("follows what a later delivery on its lane took", async () => {
    const reference = await boundFor("Derby", jan(16));
    const other = await boundFor("Derby", jan(5), { eta: undefined });
    expect(await desk.atRisk(reference)).toBeNull();

    const ending = { outcome: "delivered", deliveredAt: jan(12) };
    await ok(desk.operator.post(`shipments/${other}/ending`, ending));
    await desk.work();
    expect([(await sumOn(reference)).eta, await desk.atRisk(reference)]).toEqual([jan(23), 100]);

    await ok(desk.correct(other, { takeBack: ["delivery"] }));
    await desk.work();
    expect([(await sumOn(reference)).eta, await desk.atRisk(reference)]).toEqual([jan(19), null]);
  });

  test("adds the shipment's own time, else the lane's, else what the lane's deliveries took", async () => {
    const earlier = await boundFor("York", jan(10), { eta: undefined });
    await ok(
      desk.operator.post(`shipments/${earlier}/ending`, {
        outcome: "delivered",
        deliveredAt: jan(16),
      }),
    );
    const reference = await boundFor("York", jan(16));
    expect(await sumOn(reference)).toMatchObject({
      eta: jan(22),
      via: { onward: { basis: "history" } },
    });
    expect(await desk.atRisk(reference)).toBe(100);

    const lanes = [{ from: "GBFXT", to: "york", days: 4 }];
    await ok(desk.manager.put("onward-times", { defaultDays: 3, lanes }));
    expect(await sumOn(reference)).toMatchObject({
      eta: jan(20),
      via: { onward: { basis: "lane" } },
    });
    expect(await desk.atRisk(reference)).toBeNull();

    await ok(desk.correct(reference, { onwardDays: 9 }));
    expect(await sumOn(reference)).toMatchObject({
      eta: jan(25),
      via: { onward: { basis: "shipment" } },
    });
  });
});

test("a part delivery leaves the rest watched", async () => {
  const reference = desk.fresh();
  const delivered = (units) =>
    desk.importing(
      "erp.csv",
      csv(
        [...erpColumns, "Qty Delivered", "Delivered on"],
        [reference, 1000, jan(14), jan(25), units, jan(3)],
      ),
    );
  await delivered(400);
  expect(await desk.atRisk(reference)).toBe(600);
  await delivered(1000);
  expect([(await desk.read(reference)).state, await desk.atRisk(reference)]).toEqual([
    "delivered",
    null,
  ]);
});

test("the original ETA counts where no revised one is given", async () => {
  const reference = desk.fresh();
  const columns = ["Shipment No", "Qty", "Promised Date", "Orig. ETA", "Revised ETA"];
  await desk.importing("erp.csv", csv(columns, [reference, 100, jan(14), jan(25), ""]));
  expect([(await desk.read(reference)).eta, await desk.atRisk(reference)]).toEqual([jan(25), 100]);
});

test("an ETA that becomes TBC is no longer asserted", async () => {
  const reference = desk.fresh();
  const says = (eta) => desk.importing("erp.csv", csv(erpColumns, [reference, 100, jan(14), eta]));
  await says(jan(12));
  await says("TBC");
  expect([(await desk.read(reference)).eta, await desk.atRisk(reference)]).toEqual([null, 100]);
  await says(jan(13));
  expect(await desk.atRisk(reference)).toBeNull();
});

test.each([
  ["late", 25, 12, 100],
  ["on time", 12, 25, null],
])(
  "a message 19 days old does not overrule today's sheet, which says %s",
  async (_, ours, theirs, units) => {
    const [reference, container] = [desk.fresh(), desk.freshContainer()];
    const columns = [...erpColumns, "Container", "Destination"];
    await desk.importing(
      "erp.csv",
      csv(columns, [reference, 100, jan(14), jan(ours), container, "Felixstowe"]),
    );
    await desk.importing(
      "old.edi",
      containerStatus({ container, at: jan(4 - 19), eta: jan(theirs) }),
    );
    expect(await desk.read(reference)).toMatchObject({ eta: jan(ours), sourcesDisagree: false });
    expect(await desk.atRisk(reference)).toBe(units);
  },
);

test("a corrected container number lets go of the other box's events, and draws its own", async () => {
  const [reference, wrong, right] = [desk.fresh(), desk.freshContainer(), desk.freshContainer()];
  const lists = (container) =>
    desk.importing(
      "erp.csv",
      csv([...erpColumns, "Container"], [reference, 100, jan(14), jan(12), container]),
    );
  await lists(wrong);
  await desk.importing("a.edi", containerStatus({ container: wrong, at: jan(4), delivered: true }));
  await desk.importing("b.edi", containerStatus({ container: right, at: jan(4), eta: jan(25) }));
  expect((await desk.read(reference)).state).toBe("delivered");

  await lists(right);
  expect(await desk.read(reference)).toMatchObject({ identifiers: boxed(right), eta: jan(25) });
  expect(await desk.atRisk(reference)).toBe(100);
});

describe("a feed's first ETA", () => {
  const lines = [{ units: 100, promisedBy: jan(14) }];

  test("does not call off what a person typed before, but its next one does", async () => {
    const reference = desk.fresh();
    await desk.post({ reference, lines });
    await desk.report(reference, { eta: jan(25) });
    const lists = (eta, name = "erp.csv", columns = erpColumns) =>
      desk.importing(name, csv(columns, [reference, 100, jan(14), jan(eta)]));

    await lists(12);
    expect(await desk.read(reference)).toMatchObject({ eta: jan(25) });
    expect(await desk.atRisk(reference)).toBe(100);

    await lists(11);
    await lists(10, "forwarder.csv", ["Our Ref", "Pieces", "Due", "Revised ETA"]);
    expect([(await desk.read(reference)).eta, await desk.atRisk(reference)]).toEqual([
      jan(10),
      null,
    ]);
  });

  test("gives way to what a person types after it", async () => {
    const reference = desk.fresh();
    await desk.post({ reference, eta: jan(25), lines });
    await desk.report(reference, { eta: jan(12) });
    await desk.post({ reference, eta: jan(25), lines });
    expect(await desk.atRisk(reference)).toBeNull();
  });

  test("does not call off a carrier's warning, however long that has waited in the inbox", async () => {
    const [reference, container] = [desk.fresh(), desk.freshContainer()];
    await desk.importing("a.edi", containerStatus({ container, at: jan(4 - 30), eta: jan(25) }));
    const identifiers = boxed(container);
    await desk.post({ reference, destination: "Felixstowe", eta: jan(12), identifiers, lines });
    expect(await desk.read(reference)).toMatchObject({ eta: jan(25), sourcesDisagree: true });
    expect(await desk.atRisk(reference)).toBe(100);
  });
});

describe("an integration", () => {
  async function reporting() {
    const [reference, tms] = [desk.fresh(), await desk.person("integration")];
    await desk.post({ reference, lines: [{ units: 100, promisedBy: jan(14) }] });
    const send = (route, body) => ok(tms.post(`shipments/${reference}/${route}`, body));
    return { reference, send };
  }

  test("that reports its old ETA again does not overrule a person", async () => {
    const { reference, send } = await reporting();
    await send("reports", { eta: jan(12) });
    await desk.report(reference, { eta: jan(25) });
    await send("reports", { eta: jan(12) });
    expect(await desk.atRisk(reference)).toBe(100);

    await send("reports", { eta: jan(13) });
    const { etaClaims, sourcesDisagree } = await desk.read(reference);
    expect(etaClaims.at(-1)).toMatchObject({ eta: jan(13), sourceKind: "integration" });
    expect(sourcesDisagree).toBe(true);
  });

  test("that cancels again does not undo a person's reinstating", async () => {
    const { reference, send } = await reporting();
    await send("ending", { outcome: "cancelled" });
    await ok(desk.correct(reference, { takeBack: ["cancellation"] }));
    await send("ending", { outcome: "cancelled" });
    expect((await desk.read(reference)).state).toBe("under_way");
  });

  test("clears a hold each time that there is one", async () => {
    const { reference, send } = await reporting();
    const seen = [];
    for (const news of ["exception", "cleared", "exception", "cleared"]) {
      await send("reports", { [news]: "hold" });
      seen.push(await desk.atRisk(reference));
    }
    expect(seen).toEqual([100, null, 100, null]);
  });
});

describe("the container of an older file that is sent again", () => {
  async function replayed(sheetEta) {
    const [reference, old, newer] = [desk.fresh(), desk.freshContainer(), desk.freshContainer()];
    const columns = [...erpColumns, "Container", "Destination"];
    const lists = (container, units = 100) =>
      desk.importing(
        "erp.csv",
        csv(columns, [reference, units, jan(14), jan(sheetEta), container, "Felixstowe"]),
      );
    for (const container of [old, newer, old]) await lists(container);
    const tell = (facts) =>
      desk.importing("a.edi", containerStatus({ container: old, at: jan(4), ...facts }));
    return { reference, old, newer, lists, tell };
  }

  test("is watched beside the newer one, until a new file says which is right", async () => {
    const { reference, old, newer, lists, tell } = await replayed(12);
    await tell({ eta: jan(25) });
    expect((await desk.read(reference)).identifiers).toEqual([...boxed(old), ...boxed(newer)]);
    expect(await desk.atRisk(reference)).toBe(100);

    await lists(old, 90);
    expect(await desk.read(reference)).toMatchObject({ identifiers: boxed(old), eta: jan(25) });
  });

  test.each([{ eta: jan(10) }, { delivered: true }])("closes no case by %o", async (facts) => {
    const { reference, tell } = await replayed(25);
    await tell(facts);
    expect(await desk.atRisk(reference)).toBe(100);
  });
});

test("a late container counts though the sheet has since overruled a later one", async () => {
  const [reference, first, second] = [desk.fresh(), desk.freshContainer(), desk.freshContainer()];
  const identifiers = [...boxed(first), ...boxed(second)];
  const lines = [{ units: 100, promisedBy: jan(14) }];
  const lists = (eta) =>
    desk.post({ reference, destination: "Felixstowe", eta, identifiers, lines });
  await lists(jan(11));
  await desk.importing("a.edi", containerStatus({ container: first, at: jan(3), eta: jan(30) }));
  desk.clock.advance(minuteMs);
  await lists(jan(12));
  expect(await desk.atRisk(reference)).toBeNull();

  await desk.importing("b.edi", containerStatus({ container: second, at: jan(4), eta: jan(25) }));
  expect(await desk.atRisk(reference)).toBe(100);
});

test("stock cover that a sheet leaves blank is gone, unless a person has given it since", async () => {
  const [plain, checked] = [desk.fresh(), desk.fresh()];
  const lists = (cover) =>
    desk.importing(
      "stock.csv",
      csv(
        [...erpColumns, "Stock Cover"],
        ...[plain, checked].map((reference) => [reference, 100, jan(14), jan(25), cover]),
        [desk.fresh(), 100, jan(14), jan(12), 5],
      ),
    );
  await lists(100);
  await ok(desk.correct(checked, { lines: [{ id: "L1", stockCover: 60 }] }));
  await lists("");
  expect([await desk.atRisk(plain), await desk.atRisk(checked)]).toEqual([100, 40]);
});

const orders = [
  "first next old new",
  "next old new first",
  "old new next first",
  "first old new next",
  "next new first old",
];
test.each(orders)(
  "a reused container's events find their own loads, imported as: %s",
  async (order) => {
    const [first, next, container] = [desk.fresh(), desk.fresh(), desk.freshContainer()];
    const load = (reference, promise) => () =>
      desk.post({
        reference,
        identifiers: boxed(container),
        lines: [{ units: 100, promisedBy: jan(promise) }],
      });
    const status = (facts) => () =>
      desk.importing("status.edi", containerStatus({ container, ...facts }));
    const steps = {
      first: load(first, -5),
      next: load(next, 40),
      old: status({ at: jan(-6), delivered: true }),
      new: status({ at: jan(3), eta: jan(55) }),
    };
    for (const step of order.split(" ")) await steps[step]();

    expect(await desk.read(first)).toMatchObject({
      state: "delivered",
      eta: null,
      openCaseId: null,
    });
    expect(await desk.read(next)).toMatchObject({ state: "under_way", eta: jan(55) });
    expect(await desk.atRisk(next)).toBe(100);
  },
);

describe("a wrong delivery", () => {
  const says = (reference, deliveredOn, units = 100) =>
    desk.importing(
      "erp.csv",
      csv([...erpColumns, "Delivered on"], [reference, units, jan(14), jan(25), deliveredOn]),
    );

  test("is taken back by the sheet that gave it", async () => {
    const reference = desk.fresh();
    await says(reference, jan(3));
    await says(reference, "");
    expect(await desk.atRisk(reference)).toBe(100);
  });

  test("is taken back by an export that has gained a column since", async () => {
    const reference = desk.fresh();
    const row = [reference, 100, jan(14), jan(25)];
    const columns = [...erpColumns, "Delivered on", "Remarks"];
    await desk.importing("open orders.csv", csv(columns, [...row, jan(3), ""]));
    await desk.importing(
      "open orders (1).csv",
      csv([...columns, "Plant"], [...row, "", "", "North"]),
    );
    expect(await desk.atRisk(reference)).toBe(100);
  });

  test("is taken back by a person, and stays so while the sheet repeats it", async () => {
    const reference = desk.fresh();
    await says(reference, jan(3));
    await ok(desk.operator.post(`shipments/${reference}/ending`, { outcome: "reinstated" }));
    await says(reference, jan(3));
    expect(await desk.atRisk(reference)).toBe(100);
  });

  test("is not made by the date 1970-01-01, in a sheet or a request", async () => {
    const [listed, posted] = [desk.fresh(), desk.fresh()];
    await says(listed, "1970-01-01");
    const deliveredAt = "1970-01-01T00:00:00Z";
    const lines = [{ units: 100, promisedBy: jan(14), deliveredAt }];
    await desk.post({ reference: posted, eta: jan(25), deliveredAt, lines });
    expect([await desk.atRisk(listed), await desk.atRisk(posted)]).toEqual([100, 100]);
  });

  test("is not made by a parcel's return to its sender", async () => {
    const reference = desk.fresh();
    const identifiers = [{ type: "tracking_number", value: `TRK${reference}` }];
    await desk.post({
      reference,
      identifiers,
      eta: jan(6),
      lines: [{ units: 3, promisedBy: jan(14) }],
    });
    const scan = (status, day) => ({
      object: "TrackingDetail",
      status,
      datetime: `${jan(day)}T10:00:00Z`,
    });
    const tracker = {
      ...{ object: "Tracker", id: "trk_1", mode: "production", tracking_code: `TRK${reference}` },
      ...{ status: "delivered", updated_at: `${jan(3)}T11:00:00Z` },
      tracking_details: [scan("in_transit", 1), scan("return_to_sender", 2), scan("delivered", 3)],
    };
    await desk.importing("parcel.json", JSON.stringify(tracker));
    expect([(await desk.read(reference)).state, await desk.atRisk(reference)]).toEqual([
      "under_way",
      3,
    ]);
  });
});

describe.each(["cancelled", "delivered"])("a shipment that was marked %s", (outcome) => {
  async function listed() {
    const [reference, other] = [desk.fresh(), desk.fresh()];
    const rowOf = (each) => [each, 100, jan(14), jan(25)];
    const exporting = (...references) =>
      desk.importing("export.csv", csv(erpColumns, ...references.map(rowOf)), { feed: reference });
    await exporting(reference, other);
    return { reference, other, exporting };
  }

  test("is watched again when it returns in the export", async () => {
    const { reference, other, exporting } = await listed();
    await ok(desk.operator.post(`shipments/${reference}/ending`, { outcome }));
    await exporting(reference, other);
    expect(await desk.atRisk(reference)).toBeNull();

    await exporting(other);
    await exporting(reference, other);
    expect(await desk.atRisk(reference)).toBe(100);
  });

  test("because it had vanished is watched again by the next file that has it", async () => {
    const { reference, other, exporting } = await listed();
    await ok(desk.operator.post("imports/vanished", { references: [reference], outcome }));
    await exporting(reference, other);
    expect(await desk.atRisk(reference)).toBe(100);
  });
});

test("an evening arrival in Chicago keeps that day's promise", async () => {
  const lines = [{ units: 100, promisedBy: jan(6) }];
  const body = {
    reference: desk.fresh(),
    destination: "Chicago",
    eta: "2027-01-06T18:30:00-06:00",
  };
  expect(await desk.post({ ...body, lines })).toMatchObject({
    timeZone: "America/Chicago",
    openCaseId: null,
  });
});

test("after all of that, each shipment is what the journal's facts make it", async () => {
  const { checks } = await ok(desk.admin.post("journal/verification", {}));
  expect(checks.flatMap(({ findings }) => findings)).toEqual([]);
});
