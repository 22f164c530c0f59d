import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { httpConnector } from "../../src/carriers/http/connector.ts";
import { Ledger } from "../../src/demo/sandbox/ledger.ts";
import { serveCarrier } from "../../src/demo/sandbox/server.ts";
import { workUntilIdle } from "../../src/desk/bookings/worker.ts";
import { hourMs } from "../../src/domain/time.ts";
import { importFile, startImportServer } from "../imports/support.ts";

// USAID's SCMS delivery history (CC-BY), read where it lies.
const history = readFileSync(
  new URL("../../../shared/samples/usaid/SCMS_Delivery_History_Dataset.csv", import.meta.url),
);

const mapping = {
  reference: "ASN/DN #",
  units: "Line Item Quantity",
  promisedBy: "Scheduled Delivery Date",
  destination: "Country",
};
const arrival = "Delivered to Client Date";
const whole = { status: "done", rows: 10_324, shipments: 7030, rejected: [] };

async function totalOf(caller, list) {
  return (await caller.get(list)).body.total;
}

test("as history, 805 shipments missed a promise and none needs a case", async () => {
  const { services, operator } = await startImportServer();
  const report = await importFile(operator, history, {
    mapping: { ...mapping, deliveredAt: arrival },
  });

  expect(report).toMatchObject({ ...whole, created: 7030, casesOpened: 0 });
  expect(await totalOf(operator, "shipments")).toBe(7030);
  expect(await totalOf(operator, "shipments?missedPromise=true")).toBe(805);
  expect(await totalOf(operator, "cases")).toBe(0);
  // Within a minute, the same file would be taken for a double click.
  services.clock.advance(hourMs);
  expect(await importFile(operator, history)).toMatchObject({ ...whole, unchanged: 7030 });
});

test("as forecasts in April 2006, they open 805 cases, and one goes from quote to receipt", async () => {
  const now = "2006-04-03T09:00:00.000Z";
  const ledger = new Ledger(() => now);
  const carrier = await serveCarrier((request) => ledger.handle(request));
  onTestFinished(carrier.close);
  const connectors = [httpConnector("sandbox", { url: carrier.url })];
  const { services, operator } = await startImportServer({ now, connectors });

  const report = await importFile(operator, history, { mapping: { ...mapping, eta: arrival } });
  expect(report).toMatchObject({ ...whole, casesOpened: 805 });
  const queue = (await operator.get("cases?status=detected")).body;
  expect(queue.total).toBe(805);

  const path = `cases/${queue.items[0].id}`;
  const { version, risk } = (await operator.get(path)).body;
  const cost = { amount: "3100.00", currency: "USD" };
  const quote = { connector: "sandbox", mode: "air", eta: "2006-04-20", cost };
  const option = await operator.post(`${path}/options`, { ...quote, unitsProtected: risk.units });
  const proposal = await operator.post(`${path}/proposals`, {
    optionId: option.body.id,
    expectedVersion: version,
  });
  const approval = await operator.post(`proposals/${proposal.body.id}/decision`, {
    decision: "approve",
    digest: proposal.body.digest,
  });
  await workUntilIdle(services);

  const { status, receipt } = (await operator.get(`bookings/${approval.body.booking.id}`)).body;
  expect(status).toBe("booked");
  expect(ledger.bookings).toMatchObject([
    { bookingReference: receipt.bookingReference, units: risk.units, cost },
  ]);
  expect((await operator.get(path)).body.status).toBe("resolved");
});
