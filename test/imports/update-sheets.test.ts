import { afterAll, expect, test } from "vitest";
import { csv, jan, openDesk } from "../shipments/support.ts";

const desk = await openDesk();
afterAll(() => desk.close());

/** Adds a shipment that is promised for the 15th and expected on the 12th. */
async function onTime(numbers, fields = {}) {
  const reference = desk.fresh();
  const identifiers = Object.entries(numbers).flatMap(([type, values]) =>
    [values].flat().map((value) => ({ type, value })),
  );
  const lines = [{ units: 10, promisedBy: jan(15) }];
  await desk.post({ reference, eta: jan(12), identifiers, lines, ...fields });
  return reference;
}

const status = (...rows) => csv(["Container", "New ETA"], ...rows);
const send = (content) => desk.importing("status.csv", content);
const preview = (content) => desk.upload("imports/preview", "status.csv", content);
const etaOf = async (reference) => (await desk.read(reference)).eta;

test("a status sheet opens, keeps and closes cases over several days, and can be undone", async () => {
  const [box, other] = [desk.freshContainer(), desk.freshContainer()];
  const erp = csv(
    ["Shipment", "Qty", "Due", "ETA", "Container"],
    ["U-1", 10, jan(15), jan(12), box],
    ["U-2", 20, jan(15), jan(12), other],
  );
  await desk.importing("erp.csv", erp);

  const monday = status([box.toLowerCase().replace("u", "u "), jan(25)], [other, jan(13)]);
  expect(await preview(monday)).toMatchObject({
    ready: true,
    created: 0,
    updated: 2,
    cases: [{ reference: "U-1", unitsAtRisk: 10 }],
  });
  await send(monday);
  await desk.importing("erp.csv", erp);
  expect([await desk.atRisk("U-1"), await desk.atRisk("U-2")]).toEqual([10, null]);

  const tuesday = status([box, jan(14)]);
  expect(await preview(tuesday)).toMatchObject({ vanished: [], casesClosed: 1 });
  await desk.undo((await send(tuesday)).id);
  expect([await etaOf("U-1"), await desk.atRisk("U-1")]).toEqual([jan(25), 10]);

  await send(status([box, "14-Jan"], [other, "TBC"]));
  expect([await desk.atRisk("U-1"), await desk.atRisk("U-2")]).toEqual([null, 20]);
  await send(monday);
  expect(await desk.atRisk("U-1")).toBe(10);
});

test.each([
  ["B/L No", "bill_of_lading", "BLUE 0012345", "blue0012345"],
  ["AWB", "tracking_number", "999-12345675", "999 1234 5675"],
  ["PO Number", "purchase_order", "PO 4471", "po4471"],
  ["Booking", "booking", "BK-88120", "bk88120"],
  ["Reference", "purchase_order", "4500123", "4500123"],
])("a sheet by %s finds its shipment", async (header, type, ours, theirs) => {
  const reference = await onTime({ [type]: ours });
  await send(csv([header, "ETA"], [theirs, jan(25)]));
  expect(await desk.atRisk(reference)).toBe(10);
});

test("a forwarder's own reference, packages and ports change nothing but the ETA", async () => {
  const container = desk.freshContainer();
  const reference = await onTime({ container }, { destination: "Leeds" });
  await send(
    csv(
      ["Job", "Container", "POL", "POD", "ETA"],
      ["J-77", container, "Ningbo", "Felixstowe", jan(14)],
    ),
  );
  expect(await desk.read(reference)).toMatchObject({ destination: "Leeds", eta: jan(17) });

  await send(csv(["Container", "Packages", "ETD", "Final ETA"], [container, 3, jan(2), jan(20)]));
  expect(await desk.read(reference)).toMatchObject({ eta: jan(20), lines: [{ units: 10 }] });
});

test("rows that match no shipment, several or the wrong one are listed, and change nothing", async () => {
  const [shared, reused] = [desk.freshContainer(), desk.freshContainer()];
  const references = [
    await onTime({ container: shared }),
    await onTime({ container: shared }),
    await onTime({ container: reused, bill_of_lading: "BL-OURS" }),
    await onTime({ bill_of_lading: "BL-BOTH" }),
    await onTime({ bill_of_lading: "BL-BOTH" }),
  ];
  const rows = [
    ["NONE1234567", ""],
    [shared, ""],
    [reused, "BL-THEIRS"],
    ["", ""],
    ["", "BL-BOTH"],
  ];
  const content = csv(["Container", "B/L", "ETA"], ...rows.map((row) => [...row, jan(25)]));
  const report = await desk.followed((await desk.upload("imports", "status.csv", content)).id);

  const causes = [/No shipment/, /Several shipments/, /names another/, /no number/];
  expect(report.rejected).toEqual(
    causes.map((cause, at) => ({ row: at + 2, reason: expect.stringMatching(cause) })),
  );
  expect(report.warnings).toEqual([expect.stringMatching(/^Row 6: it updates several/)]);
  expect(await Promise.all(references.map(etaOf))).toEqual([12, 12, 12, 25, 25].map(jan));
  expect(await preview(status(["NONE1234567", jan(25)]))).toMatchObject({ ready: false });
});

test("good news of one container does not close the case of a shipment in two", async () => {
  const [first, second] = [desk.freshContainer(), desk.freshContainer()];
  const reference = await onTime({ container: [first, second] });
  await send(status([first, jan(25)], [second, jan(12)]));
  const { warnings } = await send(status([second, jan(11)], [first, ""]));
  expect([await etaOf(reference), warnings]).toEqual([jan(25), [expect.stringContaining("keeps")]]);

  await send(status([first, jan(13)], [second, jan(11)]));
  expect(await desk.atRisk(reference)).toBeNull();
});

test("a delivered load's old row does not make the container's next load on time", async () => {
  const container = desk.freshContainer();
  await onTime({ container }, { deliveredAt: jan(3) });
  const next = await onTime({ container }, { eta: jan(40) });
  await send(status([container, jan(2)]));
  expect(await etaOf(next)).toBe(jan(40));
  await send(status([container, jan(45)]));
  expect(await etaOf(next)).toBe(jan(45));
});

test("a house bill tells apart the shipments under one master bill", async () => {
  const references = [
    await onTime({ bill_of_lading: ["MASTER-1", "HOUSE-1"] }),
    await onTime({ bill_of_lading: ["MASTER-1", "HOUSE-2"] }),
    await onTime({ bill_of_lading: "HOUSE-3" }),
  ];
  const rows = [
    ["MASTER-1", "HOUSE-1", jan(25)],
    ["MASTER-1", "HOUSE-2", jan(13)],
    ["MASTER-2", "HOUSE-3", jan(26)],
  ];
  const content = csv(["MBL", "HBL", "ETA"], ...rows);
  expect((await preview(content)).furtherColumns).toEqual({ HBL: "billOfLading" });
  await send(content);
  expect(await Promise.all(references.map(etaOf))).toEqual([25, 13, 26].map(jan));
});

test("an order in two shipments needs another number beside it", async () => {
  const container = desk.freshContainer();
  const references = [
    await onTime({ purchase_order: "PO-SPLIT", container }),
    await onTime({ purchase_order: "PO-SPLIT", container: desk.freshContainer() }),
  ];
  const { reason } = await preview(csv(["PO", "ETA"], ["PO-SPLIT", jan(25)]));
  expect(reason).toMatch(/^No row updates a shipment. Row 2: Several shipments/);
  await send(csv(["PO", "Container", "ETA"], ["PO-SPLIT", container, jan(25)]));
  expect(await Promise.all(references.map(etaOf))).toEqual([25, 12].map(jan));
});

test("a port's code is the destination that has its name", async () => {
  const container = desk.freshContainer();
  const reference = await onTime({ container }, { destination: "Hamburg" });
  await send(csv(["Container", "POD", "ETA"], [container, "DEHAM", jan(14)]));
  expect(await etaOf(reference)).toBe(jan(14));
});

test("a list of orders is not mapped like a status sheet that it resembles", async () => {
  const container = desk.freshContainer();
  await onTime({ container });
  await send(csv(["Order", "Cntr", "Port ETA"], ["", container, jan(13)]));
  const orders = csv(
    ["Order", "Cntr", "Port ETA", "Qty", "Due"],
    ["P-9", desk.freshContainer(), jan(13), 5, jan(20)],
  );
  expect(await preview(orders)).toMatchObject({ ready: true, created: 1 });
});

test("a sheet of quotes is not taken for news of the shipment", async () => {
  const reference = await onTime({}, { eta: jan(25) });
  const quotes = csv(["Shipment", "Mode", "ETA", "Price per unit"], [reference, "Air", jan(9), 40]);
  expect(await preview(quotes)).toMatchObject({ ready: false, code: "sheet_of_quotes" });
});

test("an update under the name of the source that lists the goods drops none of them", async () => {
  const reference = desk.fresh();
  const feed = { feed: "Plant" };
  await desk.importing("a.csv", csv(["Ref", "Qty", "Due"], [reference, 10, jan(15)]), feed);
  await desk.importing("b.csv", csv(["Ref", "ETA"], [reference.toLowerCase(), jan(25)]), feed);
  expect(await desk.atRisk(reference)).toBe(10);
});
