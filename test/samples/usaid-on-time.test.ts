import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { importFile, startImportServer } from "../imports/support.ts";

// USAID's SCMS delivery history (CC-BY), read where it lies.
const history = readFileSync(
  new URL("../../../shared/samples/usaid/SCMS_Delivery_History_Dataset.csv", import.meta.url),
);

const mapping = {
  reference: "ASN/DN #",
  units: "Line Item Quantity",
  promisedBy: "Scheduled Delivery Date",
  deliveredAt: "Delivered to Client Date",
  destination: "Country",
  mode: "Shipment Mode",
};

test("the on-time report shows 1,186 late lines of 10,324, and the published figures by mode", async () => {
  const { operator } = await startImportServer();
  await importFile(operator, history, { mapping });
  const reportBy = async (by) => (await operator.get(`reports/on-time?by=${by}&limit=1000`)).body;

  const { total, groups } = await reportBy("mode");
  expect(total).toMatchObject({ lines: 10_324, late: 1186, overdue: 0 });
  expect(groups.map(({ name, late, lines }) => [name, late, lines])).toEqual([
    ["Air", 587, 6113],
    ["Truck", 455, 2830],
    ["Air Charter", 75, 650],
    ["Ocean", 65, 371],
    // The file says N/A.
    [null, 4, 360],
  ]);
  for (const by of ["lane", "month"]) expect((await reportBy(by)).total).toEqual(total);
});
