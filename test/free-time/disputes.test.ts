import { randomUUID } from "node:crypto";
import { readXlsx } from "hucre";
import { afterAll, afterEach, expect, test } from "vitest";
import { refreshQueue } from "../../src/desk/queue/relist.ts";
import { dayMs, hourMs } from "../../src/domain/time.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { readContainerCosts } from "../../src/reports/container-costs.ts";
import { download, findingsIn } from "../evidence/support.ts";
import { openMailWorld } from "../mail/desk-support.ts";
import { ok, usd } from "../support/world.ts";
import { rates, terminal49 } from "./support.ts";

const world = await openMailWorld();
afterAll(world.close);
const { operator, manager } = world;
afterEach(async () => {
  expect(findingsIn(await ok(operator.post("journal/verification", {})))).toEqual([]);
});

await ok(
  manager.put("tariffs", {
    expectedVersion: 0,
    tariffs: [
      { carrier: "Bluewater", demurrage: rates(5, [1, 150], [4, 275]) },
      { carrier: "Northgale", demurrage: rates(5, [1, 777.77]) },
    ],
  }),
);

const dec = (day: number) => `2026-12-${String(day).padStart(2, "0")}`;
let containers = 100_000;
const freshContainer = () => `TSTU${++containers}0`;

/** Delivered weeks ago, with no case. It was free to 9 December and picked up on the 14th: USD 1,000. */
async function delivered(number = freshContainer(), fields = {}) {
  const reference = `S-${randomUUID().slice(0, 8)}`;
  const line = { units: 10, promisedBy: dec(20), customer: "Harbour Tools", value: usd(98_765) };
  const body = {
    ...{ reference, carrier: "Bluewater", destination: "Harbour Tools, Venlo", timeZone: "UTC" },
    ...{ deliveredAt: dec(15), lines: [line], identifiers: [{ type: "container", value: number }] },
    containers: [{ number, dischargedAt: dec(4), pickedUpAt: dec(14) }],
    ...fields,
  };
  expect((await ok(operator.post("shipments", body))).caseIds).toEqual([]);
  return { reference, number };
}

const typed = (fields = {}) => ({
  ...{ number: "BW-1", provider: "Bluewater Line", kind: "demurrage" },
  ...{ from: dec(10), to: dec(16), amount: usd(1550), ...fields },
});
const enter = (reference, fields?) =>
  operator.post(`shipments/${reference}/container-invoices`, typed(fields));
const credit = (reference, number, dollars) =>
  ok(enter(reference, { number, amount: usd(dollars), creditFor: "BW-1", from: null, to: null }));
const viewOf = (reference) => ok(operator.get(`shipments/${reference}/container-invoices`));
const invoiceOn = async (reference) => (await viewOf(reference)).invoices[0];
const dispute = (id, body = {}) => operator.post(`container-invoices/${id}/dispute`, body);
const withdraw = (id) =>
  ok(operator.post(`container-invoices/${id}/withdrawal`, { reason: "Not ours." }));
const record = ({ caseId, id }, body) =>
  ok(operator.post(`cases/${caseId}/disputes/${id}/outcome`, body));

function form(name, content) {
  const body = new FormData();
  body.set("file", new File([content], name));
  return body;
}
const importing = (...rows) =>
  ok(manager.post("invoices/imports", form("invoices.csv", rows.join("\n"))));

/** The step that the queue shows for the shipment, after so long. */
async function queued(reference, afterMs = hourMs) {
  world.clock.advance(afterMs);
  while ((await refreshQueue(world.services)) > 0);
  const { items } = await ok(operator.get(`cases?shipment=${reference}&needsAttention=true`));
  return items[0]?.nextStep.title ?? null;
}

async function write({ caseId, id }, to?) {
  const head = { purpose: "dispute", party: "carrier", disputeId: id };
  const draft = await ok(
    operator.get(`cases/${caseId}/letters/draft?${new URLSearchParams(head)}`),
  );
  await ok(operator.post(`cases/${caseId}/letters`, { ...head, ...draft, to: to ?? draft.to }));
  await world.deliver();
  return draft;
}

async function costsOf(...references) {
  return readContainerCosts(
    world.services.db,
    { currency: "USD", exchangeRates: {} },
    world.clock.read(),
    references,
  );
}
const minor = (dollars) => ({ minor: dollars * 100, currency: "USD" });

test("an invoice on a shipment that never had a case is disputed, and followed to its credit", async () => {
  const desk = await world.startDesk();
  const { reference, number } = await delivered();
  expect(await costsOf(reference)).toMatchObject([
    { basis: "worked_out", from: dec(10), to: dec(14), cost: minor(1000) },
  ]);
  const { id } = await ok(enter(reference));
  expect(await ok(enter(reference))).toEqual({ id });
  await ok(operator.post(`container-invoices/${id}/file`, form("Harbour Tools.pdf", "%PDF-1.7")));
  expect(await invoiceOn(reference)).toMatchObject({ workedOut: usd(1000), difference: usd(550) });

  const opened = await ok(dispute(id));
  expect(await ok(dispute(id))).toEqual(opened);
  expect((await world.readCase(opened.caseId)).documents).toHaveLength(2);
  expect(await queued(reference)).toBe("Send the dispute to the carrier");

  await write(opened, "billing@bluewater.example");
  const [mail] = desk.mails;
  expect(mail.text).toContain("We dispute USD 550.00 of your invoice BW-1.");
  expect(mail.text).toContain("- 2 days (13 to 14 December 2026) at USD 275.00 is USD 550.00");
  expect(mail.attachments.map(({ filename }) => filename)).toEqual([
    "evidence-BW1.xlsx",
    "invoice-BW1.pdf",
  ]);
  const [{ rows }] = (await readXlsx(new Uint8Array(mail.attachments[0].content))).sheets;
  expect(rows).toContainEqual([
    "Picked up",
    "14 December 2026",
    "Our shipment records",
    "4 January 2027 at 09:00 (UTC)",
  ]);
  expect(rows.findLast(([label]) => label === "Total")[2]).toBe("USD 1,000.00");
  const sent = JSON.stringify([mail.subject, mail.text, rows]);
  expect(sent).toContain(number);
  expect(sent).not.toMatch(/Harbour|98,?765|Northgale|777|Venlo/);

  expect(await queued(reference)).toBe("Wait for the carrier's answer");
  expect(await queued(reference, 7 * dayMs)).toBe("Chase the carrier");
  await desk.answer(desk.mails[0], "We will credit one day.");
  const [reply] = (await world.mailOf(opened.caseId)).replies;
  await ok(operator.post(`replies/${reply.id}/dismissal`, {}));
  expect(await queued(reference)).toBe("Record the carrier's answer");

  await credit(reference, "CN-1", 275);
  expect(await queued(reference)).toBe("Pay the rest, or write again");
  expect((await write(opened)).text).toContain("Please send a credit note for USD 275.00");
  await record(opened, { outcome: "credit_promised" });
  expect(await queued(reference)).toBe("Wait for the credit note");
  expect(await queued(reference, 14 * dayMs)).toBe("Chase the credit note");

  await importing(
    "Invoice,Container,Charge type,Carrier,Amount",
    `CN-2,${number},Demurrage,Bluewater,-275`,
  );
  expect([await queued(reference), (await invoiceOn(reference)).dispute.status]).toEqual([
    null,
    "credited",
  ]);
  expect(await costsOf(reference)).toMatchObject([
    { basis: "invoiced", cost: minor(1000), credited: minor(550) },
  ]);
  expect(findingsIn(verifyBundle(await download(world, opened.caseId)))).toEqual([]);

  await withdraw((await invoiceOn(reference)).credits[1].id);
  expect(await queued(reference)).toBe("Chase the credit note");
  await record(opened, { outcome: "paid" });
  expect(await queued(reference)).toBeNull();
});

test("a correction keeps the dispute, the file and the trail, and a withdrawal ends the dispute", async () => {
  const { reference } = await delivered();
  const { id } = await ok(enter(reference, { amount: usd(1505) }));
  await ok(operator.post(`container-invoices/${id}/file`, form("bill.pdf", "%PDF-1.7")));
  expect((await enter(reference)).body.code).toBe("invoice_restated");
  expect((await enter(reference, { container: "TSTU0000001" })).body.code).toBe(
    "container_not_on_shipment",
  );
  expect((await enter(reference, { to: dec(1) })).body.code).toBe("days_out_of_order");
  expect((await dispute(id, { amount: usd(2000) })).body.code).toBe("above_invoice");
  const opened = await ok(dispute(id));

  const correct = () =>
    ok(operator.post(`container-invoices/${id}/correction`, typed({ reason: "A slip." })));
  const corrected = await correct();
  expect(await correct()).toEqual(corrected);
  const invoice = await invoiceOn(reference);
  expect(invoice).toMatchObject({
    fileName: "bill.pdf",
    dispute: { amount: usd(505), isOutdated: true },
  });
  expect(invoice.charges[0].trail.at(-1)).toMatchObject({
    what: "Changed the amount from USD 1,505.00 to USD 1,550.00.",
    reason: "A slip.",
  });
  expect(await ok(dispute(corrected.id))).toEqual(opened);
  expect((await invoiceOn(reference)).dispute).toMatchObject({
    amount: usd(550),
    isOutdated: false,
  });

  await withdraw(corrected.id);
  await withdraw(corrected.id);
  expect(await queued(reference)).toBeNull();
  expect(await viewOf(reference)).toMatchObject({
    invoices: [],
    withdrawn: [{ id: corrected.id }],
  });
  expect(await costsOf(reference)).toMatchObject([{ basis: "worked_out" }]);
  await ok(enter(reference));
  expect(await queued(reference)).toBe("Send the dispute to the carrier");
});

test("two disputes on a case are followed apart, and no carrier is checked by another's tariff", async () => {
  await world.startDesk();
  const { reference } = await delivered();
  const first = await ok(dispute((await ok(enter(reference))).id));
  world.clock.advance(hourMs);
  const { id } = await ok(enter(reference, { number: "P-1", provider: "Pier Nine" }));
  const findings = (await invoiceOn(reference)).charges[0].findings.map(({ text }) => text);
  expect(findings.join()).toContain("tariff is that of Bluewater, and Pier Nine has none");
  expect((await dispute(id)).body.code).toBe("nothing_to_dispute");
  const second = await ok(dispute(id, { amount: usd(1550) }));

  await write(first, "billing@bluewater.example");
  expect(await queued(reference)).toBe("Send the dispute to the carrier");
  const draft = await write(second, "accounts@pier.example");
  expect([draft.to, /Bluewater|BW-1|150\.00/.test(draft.text)]).toEqual([null, false]);
  await record(first, { outcome: "refused" });
  expect(await queued(reference)).toBe("Pay the invoice, or write again");
});

test("an import finds the load that is billed, counts a shared container once, and makes no twins", async () => {
  const { reference, number } = await delivered();
  const sharer = await delivered(number);
  const old = { number, dischargedAt: "2026-03-04", pickedUpAt: "2026-03-05" };
  await delivered(number, { containers: [old], deliveredAt: "2026-03-06" });
  const ledger = (invoice, amount) =>
    importing("Invoice,Booking,Amount", `${invoice},BL-1,${amount}`);
  expect((await ledger("IM-1", 1000)).unmatched).toBe(1);

  const stranger = freshContainer();
  const sheet = [
    "Invoice,Container,Description,Carrier,From,To,Amount",
    `IM-1,${number.slice(0, -1)},Demurrage,Bluewater,${dec(10)},${dec(14)},1000`,
    `IM-2,${stranger},Demurrage,Bluewater,${dec(10)},${dec(14)},1000`,
  ];
  const { invoices } = await importing(...sheet);
  expect(invoices).toMatchObject([
    { status: "matched", bookingId: null, shipmentReference: reference },
    { unmatchedBecause: { code: "no_shipment" } },
  ]);
  expect((await ok(operator.get("invoices?search=IM-1&status=unmatched"))).items).toEqual([]);
  expect([(await importing(...sheet)).unchanged, (await ledger("im 1", 1000)).unchanged]).toEqual([
    2, 1,
  ]);
  const again = await enter(sharer.reference, { number: "IM-1", amount: usd(1000) });
  expect(again.body.code).toBe("invoice_repeated");

  world.clock.advance(hourMs);
  await ok(
    enter(sharer.reference, { number: "IM-3", from: dec(14), to: dec(14), amount: usd(275) }),
  );
  expect((await invoiceOn(sharer.reference)).difference).toEqual(usd(275));
  await withdraw(invoices[0].id);
  expect(await costsOf(reference, sharer.reference)).toMatchObject([
    { basis: "invoiced", cost: minor(275) },
  ]);

  const late = await delivered(stranger);
  await ok(
    manager.post(`container-invoices/${invoices[1].id}/assignment`, {
      shipmentReference: late.reference,
    }),
  );
  expect((await invoiceOn(late.reference)).difference).toEqual(usd(0));
});

test("the evidence on an invoice with several charges starts with the figures for each", async () => {
  const desk = await world.startDesk();
  const { number } = await delivered();
  const { invoices } = await importing(
    "Invoice,Container,Description,Carrier,Amount",
    `TWO-1,${number},Demurrage,Bluewater,1550`,
    `TWO-1,${number},Detention,Bluewater,90`,
  );
  await write(await ok(dispute(invoices[0].id)), "billing@bluewater.example");
  const [{ rows }] = (await readXlsx(new Uint8Array(desk.mails[0].attachments[0].content))).sheets;
  const first = rows.findIndex(([label]) => label === "Charge") + 1;
  expect(rows.slice(first, first + 2)).toEqual([
    [`Demurrage on ${number}`, "USD 1,550.00", "USD 1,000.00", "USD 550.00"],
    [`Detention on ${number}`, "USD 90.00", "Not checked", "Not checked"],
  ]);
});

test("a freight hold that a tracker reported and lifted is asked back, and a customs hold is not", async () => {
  const { reference, number } = await delivered();
  const holds = [
    [8, ["freight", "customs"]],
    [12, ["customs"]],
    [14, []],
  ];
  for (const [day, names] of holds) {
    const message = terminal49({
      ...{ bill: "BLUW1234567", number, at: `${dec(day)}T18:00:00Z` },
      holds_at_pod_terminal: names.map((name) => ({ name, status: "hold" })),
    });
    const { id } = await ok(operator.post("imports", form(`holds-${day}.json`, message)));
    await expect
      .poll(async () => (await ok(operator.get(`imports/${id}`))).status, { interval: 10 })
      .toBe("done");
  }
  const { id } = await ok(enter(reference, { to: dec(14), amount: usd(1000) }));
  expect(await invoiceOn(reference)).toMatchObject({ difference: usd(0), underHold: usd(300) });
  expect((await dispute(id, { asksForHoldDays: false })).body.code).toBe("nothing_to_dispute");
  await ok(dispute(id));
  expect((await invoiceOn(reference)).dispute.amount).toEqual(usd(300));
});

test.each([
  ["cites it", { creditFor: "BW-0", amount: usd(600) }],
  ["only has its amount", null],
])(
  "a credit note that %s leaves with a withdrawn invoice, and settles no other",
  async (_, note) => {
    const { reference, number } = await delivered();
    const wrong = await ok(enter(reference, { number: "BW-0", amount: usd(900) }));
    const imported = [
      "Invoice,Container,Charge type,Carrier,Amount",
      `CN-0,${number},Demurrage,Bluewater,-900`,
    ];
    await (note
      ? ok(enter(reference, { number: "CN-0", from: null, to: null, ...note }))
      : importing(...imported));
    await withdraw(wrong.id);
    await ok(dispute((await ok(enter(reference))).id));

    expect(await viewOf(reference)).toMatchObject({
      invoices: [{ number: "BW-1", credits: [], dispute: { status: "open", amount: usd(550) } }],
      otherCredits: [{ number: "CN-0" }],
    });
    expect(await costsOf(reference)).toMatchObject([{ cost: minor(1550), credited: minor(0) }]);
  },
);

test("a later credit note that cites nothing settles the dispute, whatever was withdrawn before", async () => {
  const { reference, number } = await delivered();
  await withdraw((await ok(enter(reference, { number: "BW-0", amount: usd(550) }))).id);
  await ok(dispute((await ok(enter(reference))).id));
  world.clock.advance(hourMs);
  await importing(
    "Invoice,Container,Charge type,Carrier,Amount",
    `CN-7,${number},Demurrage,Bluewater,-550`,
  );
  expect((await invoiceOn(reference)).dispute.status).toBe("credited");
  expect(await costsOf(reference)).toMatchObject([{ cost: minor(1000) }]);
});

test("an invoice that was billed twice and credited once costs once, when its copy is withdrawn", async () => {
  const { reference, number } = await delivered();
  await ok(enter(reference));
  const copy = await ok(enter(reference, { number: "BW-2" }));
  await importing(
    "Invoice,Container,Charge type,Carrier,Amount",
    `CN-8,${number},Demurrage,Bluewater,-1550`,
  );
  await withdraw(copy.id);
  expect(await costsOf(reference)).toMatchObject([{ cost: minor(1550) }]);
});

test("a letter says that what another container is billed too little has been deducted", async () => {
  const numbers = [freshContainer(), freshContainer()];
  const { reference } = await delivered(numbers[0], {
    identifiers: numbers.map((value) => ({ type: "container", value })),
    containers: numbers.map((number) => ({ number, dischargedAt: dec(4), pickedUpAt: dec(14) })),
  });
  await importing(
    "Invoice,Container,Charge type,Carrier,From,To,Amount",
    `NET-1,${numbers[0]},Demurrage,Bluewater,${dec(10)},${dec(14)},1550`,
    `NET-1,${numbers[1]},Demurrage,Bluewater,${dec(10)},${dec(14)},700`,
  );
  await world.startDesk();
  const opened = await ok(dispute((await invoiceOn(reference)).id));
  const { text } = await write(opened, "billing@bluewater.example");
  expect(text).toContain("We dispute USD 250.00 of your invoice NET-1.");
  expect(text).toContain("are USD 300.00 below the tariff, and we have deducted that.");

  const { id } = await invoiceOn(reference);
  const inFull = await write(await ok(dispute(id, { amount: usd(550) })));
  expect(inFull.text).toContain("We dispute USD 550.00");
  expect(inFull.text).not.toContain("deducted");
});
