import { expect, test } from "vitest";
import { isLabelAddress } from "../../src/carriers/easypost/label.ts";
import { dayMs, hourMs, minuteMs } from "../../src/domain/time.ts";
import { fates } from "../support/carrier.ts";
import { ok, usd } from "../support/world.ts";
import { customs, parcel } from "./cargo.ts";
import { errorReply, fee, labelBytes } from "./doubles/easypost.ts";
import { openYard } from "./rigs.ts";

const { world, rigs, saveCargo, getQuotes, later, saidOn, evidenceOn } = await openYard();

async function rated(treatment = {}, cargo = parcel) {
  const easypost = await rigs.easypost();
  const { caseId, reference } = await world.lateShipment();
  await saveCargo(caseId, cargo);
  easypost.next("quote", fates.treated(treatment));
  const [outcome] = await getQuotes(caseId, easypost.name);
  return { easypost, caseId, reference, outcome, ...(await world.readCase(caseId)) };
}

const errs =
  (...reply: Parameters<typeof errorReply>) =>
  () =>
    errorReply(...reply);

test("rates become options, and asking buys nothing", async () => {
  const { easypost, options, recommendation, reference } = await rated();
  expect(options.map((each) => [each.provider, each.description, each.eta, each.cost])).toEqual([
    ["UPS via EasyPost", "UPS NextDayAir, date guaranteed", world.day(1), usd(184.2)],
    ["FedEx via EasyPost", "FedEx FEDEX_2_DAY, date guaranteed", world.day(2), usd(96.75)],
    ["USPS via EasyPost", "USPS Priority, usually 2 days in transit", null, usd(31.4)],
  ]);
  expect(options[0]).toMatchObject({
    assumed: ["expiresAt", "confidence"],
    surchargesFinal: false,
  });
  expect(recommendation.optionId).toBe(options[1].id);
  expect(easypost.purchases()).toEqual([]);

  expect(easypost.received("quote")[0].body.shipment).toEqual({
    reference,
    from_address: {
      name: "Dispatch desk",
      company: "Example Supply",
      street1: "1 Dock Road",
      city: "Newark",
      state: "NJ",
      zip: "07114",
      country: "US",
      phone: "555-0100",
    },
    to_address: {
      name: "Goods inward",
      company: "Example Clinic",
      street1: "2 Market Street",
      street2: "Dock 4",
      city: "Denver",
      state: "CO",
      zip: "80202",
      country: "US",
    },
    parcel: { weight: 423.3, length: 15.8, width: 11.9, height: 10 },
  });
});

test("a rate with no delivery date keeps no promise, and is never recommended", async () => {
  const rates = [{ carrier: "USPS", service: "Express", rate: "33.10", delivery_days: 1 }];
  const { caseId, options, recommendation } = await rated({ rates });
  expect(options[0]).toMatchObject({
    eligible: true,
    keepsPromise: false,
    scoreParts: { promise: 0 },
    lostBecause: "It has no delivery date, so it keeps no promise.",
  });
  expect(recommendation.action).toBe("wait");

  const card = await world.propose(caseId, options[0].id);
  expect(card.action.eta).toBeNull();
  expect(card.challenges[0].findings.map(({ code }) => code)).toContain("no_delivery_date");
});

test("one bad rate does not sink the rest, and a carrier's reason for giving none is quoted", async () => {
  const good = { carrier: "UPS", service: "Ground", rate: "12.00", delivery_days: null };
  const { outcome, options } = await rated({
    rates: [{ ...good, rate: "free" }, good],
    messages: [{ carrier: "DHL", type: "rate_error", message: "Phone is required." }],
  });
  expect(outcome).toMatchObject({
    message: "It gave 1 new quote. 1 quote could not be read.",
    carrierText: "DHL: Phone is required.",
  });
  expect(options).toHaveLength(1);
});

test("a parcel that crosses a border needs its customs details, and declares them", async () => {
  const abroad = { ...parcel, to: { ...parcel.to, country: "CA" } };
  const { easypost, caseId, outcome } = await rated({}, abroad);
  expect(outcome).toMatchObject({
    status: "needs_cargo",
    message: "It needs the contents and the customs details.",
  });
  expect(easypost.requests).toEqual([]);

  await saveCargo(caseId, {
    ...abroad,
    contents: "Infusion sets",
    customs,
    weight: { value: 2, unit: "lb" },
  });
  await getQuotes(caseId, easypost.name);
  expect(easypost.requests[0].body.shipment.customs_info.customs_items).toEqual([
    {
      description: "Infusion sets",
      quantity: 240,
      weight: 32,
      value: 1800,
      currency: "USD",
      hs_tariff_number: "901839",
      origin_country: "US",
    },
  ]);
});

test("the shipment's id is on the card and in the journal before anything is bought", async () => {
  const easypost = await rigs.easypost();
  const { card, read } = await easypost.approved();
  const [shipment] = easypost.shipments;
  expect(card.action).toMatchObject({
    handle: shipment.id,
    quoteId: shipment.rates[0].id,
    cargo: parcel,
  });
  const journal = await world.services.db.selectFrom("journal").select("data").execute();
  expect(JSON.stringify(journal)).toContain(shipment.id);
  expect(easypost.purchases()).toEqual([]);

  easypost.next("book", fates.replyLost());
  await easypost.work();
  expect((await read()).briefing.askTheCarrier).toContain(shipment.id);
  await easypost.work(1);
  expect((await read()).receipt).toMatchObject({
    bookingReference: shipment.id,
    trackingNumber: shipment.tracking_code,
  });
  expect(easypost.shipments).toHaveLength(1);
});

test("a quote cannot be entered by hand, and only the latest asking's can be bought", async () => {
  const { easypost, caseId } = await rated();
  const byHand = {
    connector: easypost.name,
    mode: "parcel",
    eta: world.day(1),
    unitsProtected: 240,
    cost: usd(9),
  };
  expect((await world.operator.post(`cases/${caseId}/options`, byHand)).body.code).toBe(
    "quotes_come_from_carrier",
  );

  await getQuotes(caseId, easypost.name);
  const { options } = await world.readCase(caseId);
  expect(options.map(({ eligible }) => eligible)).toEqual([false, false, false, true, true, true]);
});

test("once a purchase has been tried on a shipment, none of its rates is offered again", async () => {
  const easypost = await rigs.easypost();
  const { caseId, read } = await easypost.approved();
  easypost.next("book", errs(402, "PAYMENT_REQUIRED", "Insufficient funds."));
  await easypost.work();

  expect((await read()).status).toBe("declined");
  expect(await evidenceOn(caseId)).toContainEqual(
    expect.objectContaining({ trust: "untrusted", text: "PAYMENT_REQUIRED: Insufficient funds." }),
  );
  const { options } = await world.readCase(caseId);
  expect(options.map(({ ineligibleBecause }) => ineligibleBecause[0].code)).toEqual(
    Array(3).fill("quote_used"),
  );
});

test.each([
  [422, "SHIPMENT.POSTAGE.NO_RESPONSE", "unknown"],
  [422, "SHIPMENT.POSTAGE.TIMED_OUT", "unknown"],
  [409, "SHIPMENT.PURCHASE.IN_PROGRESS", "unknown"],
  [400, "SHIPMENT.POSTAGE.EXISTS", "unknown"],
  [422, "A.CODE.FROM.NEXT.YEAR", "unknown"],
  [500, "SHIPMENT.POSTAGE.FAILURE", "unknown"],
  [422, "ADDRESS.VERIFY.FAILURE", "declined"],
  [429, "RATE_LIMITED", "declined"],
])("a %i with %s leaves it %s", async (status, code, expected) => {
  const easypost = await rigs.easypost();
  const { read } = await easypost.approved();
  easypost.next("book", errs(status, code, { not: "text" }, ["a bare string"]));
  await easypost.work();
  expect((await read()).status).toBe(expected);
});

test.each([
  ["the approved rate is adopted", 0, { status: "booked" }],
  [
    "another rate is a mismatch, even at the same price",
    1,
    { status: "mismatch", mismatch: { cause: "other_terms" } },
  ],
])("when it is already bought, %s", async (_, position, expected) => {
  const easypost = await rigs.easypost();
  const { option, read } = await easypost.approved();
  const [shipment] = easypost.shipments;
  easypost.buy(shipment, shipment.rates[position].id, { cost: option.cost });

  await easypost.work(1);
  expect(await read()).toMatchObject(expected);
  expect(easypost.shipments).toHaveLength(1);
});

test("with a declared settling time, a shipment that stays unbought is proof", async () => {
  const easypost = await rigs.easypost({ settlesWithinSeconds: 600 });
  const { read } = await easypost.approved();
  easypost.next("book", fates.requestLost());
  await easypost.work();
  await later(10 * minuteMs);
  expect((await read()).status).toBe("unknown");
  await later(2 * minuteMs);
  expect((await read()).status).toBe("not_booked");
});

test("a fee that was not quoted is recorded beside the approved price, and stays after a refund", async () => {
  const easypost = await rigs.easypost();
  const { caseId, bookingId, read } = await easypost.approved();
  easypost.next("book", fates.treated({ fees: [fee("InsuranceFee", "0.505")] }));
  await easypost.work();
  expect((await read()).status).toBe("mismatch");
  expect(await saidOn(caseId)).toContain(
    "The carrier charges USD 184.71, against USD 184.20 approved.",
  );

  await ok(
    world.manager.post(`bookings/${bookingId}/settlement`, {
      outcome: "booked",
      evidence: "Our insurance.",
    }),
  );
  expect(await read()).toMatchObject({
    action: { cost: usd(184.2) },
    receipt: {
      cost: usd(184.71),
      trackingNumber: easypost.shipments[0].tracking_code,
      charges: [
        { name: "Postage", amount: usd(184.2) },
        { name: "Insurance fee", amount: usd(0.51) },
      ],
    },
  });

  await easypost.approveCancellation(bookingId);
  await easypost.work();
  expect(await read()).toMatchObject({ status: "cancelled", spend: usd(184.71) });
  easypost.payRefund(easypost.shipments[0]);
  await later(dayMs);
  expect(await read()).toMatchObject({ status: "cancelled", spend: usd(0.51) });
});

test("a refund that is rejected weeks later leaves the money spent", async () => {
  const easypost = await rigs.easypost();
  const { bookingId, read } = await easypost.booked();
  await easypost.approveCancellation(bookingId);
  await easypost.work();
  easypost.shipments[0].refund_status = "rejected";
  await later(15 * dayMs);
  expect(await read()).toMatchObject({
    spend: usd(184.2),
    cancellations: [{ refund: { status: "rejected" } }],
  });
});

test.each([
  ["unused", "carrier", "pre_transit", "cancelled", 0.05],
  ["scanned", "carrier", "in_transit", "booked", 80.05],
  ["undeliverable", "carrier", "failure", "booked", 80.05],
  ["paid for through EasyPost", "easypost", "pre_transit", "cancelled", 80.05],
])("a refund is not applicable to a label that is %s", async (_, billing, scan, status, spent) => {
  const rate = { carrier: "UPS", service: "Express", rate: "80.00", delivery_days: 1, dated: true };
  const { easypost, caseId, options } = await rated({
    rates: [{ ...rate, billing_type: billing }],
  });
  await world.changePolicy({ costTolerancePercent: 1 });
  const { bookingId, read } = await easypost.approve(caseId, options[0].id);
  easypost.next("book", fates.treated({ fees: [fee("LabelFee", "0.05")] }));
  await easypost.work();

  easypost.shipments[0].status = scan;
  easypost.next("cancel", fates.treated({ billsOnScan: true }));
  await easypost.approveCancellation(bookingId);
  await easypost.work();
  await later(dayMs);
  expect(await read()).toMatchObject({ status, spend: usd(spent) });
  expect(easypost.received("cancel")).toHaveLength(1);
});

test("a purchase is given EasyPost's 60 seconds", async () => {
  const { read } = await (await rigs.easypost()).booked();
  expect((await read()).action.connector.declares.timeoutMs).toBe(60_000);
});

test("postage that the carrier bills itself is still spend, in its own currency", async () => {
  const rate = {
    carrier: "Purolator",
    service: "Express",
    rate: "80.00",
    delivery_days: 1,
    dated: true,
  };
  const { easypost, caseId, options } = await rated({
    rates: [{ ...rate, currency: "CAD", billing_type: "carrier" }],
  });
  await world.changePolicy({ costTolerancePercent: 1, exchangeRates: { CAD: "0.75" } });
  const { read } = await easypost.approve(caseId, options[0].id);
  easypost.next("book", fates.treated({ fees: [fee("LabelFee", "0.05")] }));
  await easypost.work();

  expect(await read()).toMatchObject({
    status: "booked",
    action: { provider: "Purolator" },
    spend: usd(60.05),
  });
  expect((await saidOn(caseId)).join("\n")).toContain("A further USD 0.05");
  await world.changePolicy({ costTolerancePercent: 0 });
});

const labelOf = (bookingId: string) =>
  fetch(`${world.url}/api/v1/bookings/${bookingId}/label`, { headers: world.operator.headers });

test("the label comes through our server, byte for byte, and the key does not go to its host", async () => {
  const easypost = await rigs.easypost();
  const { bookingId, read } = await easypost.booked();
  expect((await read()).allowed).toContain("download_label");

  const response = await labelOf(bookingId);
  expect(Buffer.from(await response.arrayBuffer())).toEqual(labelBytes);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "image/png",
    "content-disposition": `attachment; filename="${bookingId}-label.png"`,
  });
  expect(easypost.received("file")[0].headers.authorization).toBeUndefined();

  easypost.next("file", fates.answered(503, ""));
  expect((await (await labelOf(bookingId)).json()).code).toBe("label_unavailable");
  easypost.shipments[0].postage_label.label_file_type = "text/html";
  expect((await labelOf(bookingId)).headers.get("content-type")).toBe("application/octet-stream");

  await easypost.approveCancellation(bookingId);
  expect((await (await labelOf(bookingId)).json()).code).toBe("no_label");
  await later(hourMs);
  expect((await (await labelOf(bookingId)).json()).code).toBe("no_label");
});

test("a label on a host that is not EasyPost's is not fetched", async () => {
  const [easypost, elsewhere] = [await rigs.easypost(), await rigs.easypost()];
  const { bookingId } = await easypost.booked();
  easypost.shipments[0].postage_label.label_url = `${elsewhere.url}/files/label.png`;
  expect((await labelOf(bookingId)).status).toBe(502);
  expect(elsewhere.requests).toEqual([]);
});

// Only the rule is tried here. Nothing connects to these.
test.each([
  ["https://easypost-files.s3.us-west-2.amazonaws.com/files/a.png", true],
  ["https://easypost-files.s3-us-west-2.amazonaws.com/files/a.png", true],
  ["http://easypost-files.s3.amazonaws.com/files/a.png", false],
  ["https://easypost-files.s3.amazonaws.com.example.com/a.png", false],
  ["https://files.easypost.com.example.com/a.png", false],
])("%s as a label's address: %s", (address, isAllowed) => {
  expect(isLabelAddress(new URL(address), "http://127.0.0.1:9000/v2")).toBe(isAllowed);
});
