import { expect, onTestFinished, test } from "vitest";
import { dayMs, hourMs } from "../../src/domain/time.ts";
import { fates } from "../support/carrier.ts";
import { ok, usd } from "../support/world.ts";
import { container } from "./cargo.ts";
import { charge, errorReply, notificationOf, signed } from "./doubles/dcsa.ts";
import { startTokenService } from "./doubles/token-service.ts";
import { openYard } from "./rigs.ts";

const { world, rigs, saveCargo, later, saidOn } = await openYard();

/** Approved and sent. The carrier has not decided, and notifies only when a test has it do so. */
async function sent(fate = fates.treated({}), settings = {}) {
  const dcsa = await rigs.dcsa(settings);
  const story = await dcsa.approved();
  dcsa.next("book", fate);
  await world.work();
  return { dcsa, held: dcsa.bookings[0], ...story };
}

test("a 202 is an acknowledgement, and polling alone finds the confirmation", async () => {
  const { dcsa, held, caseId, read } = await sent();
  await world.work(3);
  expect(await read()).toMatchObject({ status: "acknowledged", receipt: null });
  expect((await world.readCase(caseId)).status).toBe("detected");

  dcsa.decide();
  await world.work(3);
  expect(await read()).toMatchObject({
    status: "booked",
    wireReference: held.references[0].value,
    receipt: { bookingReference: held.carrierBookingReference, cost: usd(4200), eta: world.day(5) },
  });
});

test("a request that the carrier wants changed stays pending, says why once, and escalates", async () => {
  const { held, caseId, read } = await sent();
  const feedback = {
    severity: "ERROR",
    code: "PROPERTY_VALUE_MUST_CHANGE",
    message: "Weight is too high.",
  };
  Object.assign(held, { bookingStatus: "PENDING_UPDATE", feedbacks: [feedback] });
  await world.work(4);
  expect((await saidOn(caseId)).filter((text) => text === feedback.message)).toHaveLength(1);
  await later(dayMs);
  expect((await read()).status).toBe("unknown");
});

test.each([202, 404, 409])("a look-up answered with %i changes nothing", async (status) => {
  const { dcsa, read } = await sent();
  dcsa.next("lookup", () => errorReply(dcsa.requests.at(-1), status));
  await world.work(1);
  expect(await read()).toMatchObject({ status: "acknowledged", dispatch: { lookups: 1 } });
});

test("the standard's own 400 is a decline, with its reason", async () => {
  const request = { method: "POST", url: { pathname: "/v2/bookings" } };
  const { caseId, read } = await sent(() => errorReply(request, 400, "Unknown quotation."));
  expect((await read()).status).toBe("declined");
  expect(await saidOn(caseId)).toContain("refused: Unknown quotation.");
});

const credentialsRefused = "The carrier did not accept our credentials.";

test.each(["", "<h1>Unauthorized</h1>", { fault: { faultstring: "Invalid access token" } }])(
  "a gateway's 401 with the body %j is a refusal of our credentials",
  async (body) => {
    const { dcsa, caseId, read } = await sent(fates.answered(401, body));
    await later(hourMs);
    expect([(await read()).status, dcsa.received("book").length]).toEqual(["declined", 1]);
    expect((await saidOn(caseId)).join("\n")).toContain(credentialsRefused);
  },
);

async function withOAuth(changes = {}) {
  const tokens = await startTokenService();
  onTestFinished(async () => void (await tokens.close()));
  const dcsa = await rigs.dcsa({ oauth: { ...tokens.settings, ...changes } }, tokens.accepts);
  return { tokens, dcsa };
}

test("with OAuth, each order is taken once, through an outage and a revoked token", async () => {
  const { tokens, dcsa } = await withOAuth();
  tokens.state.isDown = true;
  const first = await dcsa.approved();
  await world.work();
  expect([(await first.read()).status, dcsa.requests]).toEqual(["authorized", []]);

  tokens.state.isDown = false;
  await dcsa.work(10);
  const second = await dcsa.approved();
  tokens.revokeAll();
  await dcsa.work(1);
  const receipts = [(await first.read()).receipt, (await second.read()).receipt];
  expect(dcsa.bookings.map((each) => each.carrierBookingReference)).toEqual(
    receipts.map(({ bookingReference }) => bookingReference),
  );
});

test("a wrong client secret declines the order unsent, and is not kept", async () => {
  const { dcsa } = await withOAuth({ clientSecret: "a-wrong-secret" });
  const { caseId, read } = await dcsa.approved();
  await world.work();
  expect([(await read()).status, dcsa.requests]).toEqual(["declined", []]);
  const said = (await saidOn(caseId)).join("\n");
  expect(said).toContain("invalid_client");
  expect(said).not.toContain("a-wrong-secret");
});

test("collect charges are the consignee's, and are shown but not spent", async () => {
  const collect = [charge("Delivery", 300), charge("Terminal", 250, "EUR")];
  const charges = [
    ...collect.map((each) => ({ ...each, paymentTermCode: "COL" })),
    charge("Freight", 4200),
  ];
  const { dcsa, caseId, read } = await sent(fates.treated({ charges }));
  await dcsa.work(1);
  expect(await read()).toMatchObject({
    status: "booked",
    spend: usd(4200),
    receipt: { charges: [{ name: "Freight", amount: usd(4200) }] },
  });
  expect((await saidOn(caseId)).join("\n")).toContain("consignee: Terminal, EUR 250.00");
});

test("a phone number without its country code is left out of the request", async () => {
  const dcsa = await rigs.dcsa();
  const { caseId } = await world.lateShipment();
  const from = { ...container.from, phone: "040 123456", email: "dock@example.com" };
  await saveCargo(caseId, { ...container, from });
  const option = await world.quote(caseId, dcsa.name, { mode: "ocean", quoteId: "Q-1" });
  await dcsa.approve(caseId, option.id);
  await world.work();
  expect(dcsa.bookings[0].documentParties.shipper.partyContactDetails).toEqual([
    { name: from.name, email: from.email },
  ]);
});

test("a lost 202 stays unknown, with nothing sent or asked, until a full notification comes", async () => {
  const { dcsa, held, read } = await sent(fates.replyLost());
  dcsa.decide();
  await later(3 * dayMs);
  await ok(dcsa.notify(notificationOf(held, { full: false })));
  await world.work(2);

  const { status, briefing, wireReference } = await read();
  expect([status, dcsa.requests.length]).toEqual(["unknown", 1]);
  expect(briefing.whatHappensNext).toContain("cannot be asked automatically");
  expect(briefing.askTheCarrier).toContain(wireReference);

  await ok(dcsa.notify(notificationOf(held)));
  await world.work();
  expect(dcsa.held()).toEqual([(await read()).receipt.bookingReference]);
});

test("a manager can settle a lost 202, and the carrier is then asked by their reference", async () => {
  const { dcsa, held, bookingId, read } = await sent(fates.replyLost());
  dcsa.decide();
  const said = {
    outcome: "booked",
    bookingReference: held.carrierBookingReference,
    evidence: "By phone.",
  };
  await ok(world.manager.post(`bookings/${bookingId}/attestation`, said));
  await later(hourMs);
  expect(await read()).toMatchObject({ status: "booked", dispatch: { lookups: 1 } });

  dcsa.reverse();
  await later(dayMs);
  expect((await read()).mismatch.cause).toBe("reversal");
});

test("a notification of a booking that was attested absent is a late arrival", async () => {
  const { dcsa, held, bookingId, read } = await sent(fates.replyLost());
  await later(hourMs);
  await ok(
    world.manager.post(`bookings/${bookingId}/attestation`, {
      outcome: "not_booked",
      evidence: "By phone.",
    }),
  );
  await ok(dcsa.notify(notificationOf(held)));
  await world.work(2);
  expect((await read()).mismatch.cause).toBe("late_arrival");
});

test("notifications before and after the reply, twice each and out of order, make one receipt", async () => {
  const dcsa = await rigs.dcsa();
  const { caseId, read } = await dcsa.approved();
  const bodies = [];
  const deliver = () => Promise.all([...bodies, ...bodies].map((body) => ok(dcsa.notify(body))));
  dcsa.next("book", async (handle) => {
    const reply = handle();
    bodies.unshift(notificationOf(dcsa.bookings[0]));
    bodies.unshift(notificationOf(dcsa.decide()[0]));
    await deliver();
    return reply;
  });

  await world.work(1);
  const { receipt } = await read();
  await deliver();
  await later(hourMs);
  expect(await read()).toMatchObject({ status: "booked", receipt });
  expect(dcsa.held()).toEqual([receipt.bookingReference]);
  expect(
    (await saidOn(caseId)).filter((text) => text.startsWith("A signed notification")),
  ).toHaveLength(2);
});

test("an old notification, delivered late, does not bring a rejected request back", async () => {
  const { dcsa, held, read } = await sent(fates.treated({ outcome: "declined" }));
  const received = notificationOf(held);
  await dcsa.work(1);
  await ok(dcsa.notify(received));
  await world.work(2);
  expect((await read()).status).toBe("declined");
});

test("a decline a month after the confirmation is seen, though the first look-up fails", async () => {
  const dcsa = await rigs.dcsa();
  const { caseId, bookingId, read } = await dcsa.booked();
  await later(30 * dayMs);
  dcsa.next("lookup", fates.answered(503, ""));
  await ok(dcsa.notify(notificationOf(dcsa.reverse(), { full: false })));
  await world.work(2);
  expect(await read()).toMatchObject({ status: "mismatch", mismatch: { cause: "reversal" } });

  await ok(
    world.manager.post(`bookings/${bookingId}/settlement`, {
      outcome: "not_booked",
      evidence: "Vessel withdrawn.",
    }),
  );
  expect((await world.readCase(caseId)).risk.units).toBe(240);
});

test("a second booking under our reference is a mismatch", async () => {
  const dcsa = await rigs.dcsa();
  const { read } = await dcsa.booked();
  const twin = {
    ...dcsa.bookings[0],
    carrierBookingRequestReference: "twin",
    carrierBookingReference: "CBRTWIN",
  };
  dcsa.bookings.push(twin);
  await ok(dcsa.notify(notificationOf(twin)));
  await world.work(1);
  expect(await read()).toMatchObject({ mismatch: { cause: "two_bookings" }, spend: usd(8400) });
});

test("only a body signed with this connector's secret is taken, and only for its bookings", async () => {
  const { dcsa, held, read } = await sent(fates.replyLost());
  const unsubscribed = await rigs.dcsa({ notificationSecret: undefined });
  const other = await rigs.dcsa();
  const body = notificationOf(held);

  const answers = [
    await dcsa.notify(body, { "content-type": "application/json" }),
    await dcsa.notify(body, signed(body, btoa("another made-up secret"))),
    await dcsa.notify(`${body} `, signed(body)),
    await unsubscribed.notify(body),
    await dcsa.notify("{not json"),
    await dcsa.notify(""),
    await other.notify(body),
  ];
  expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403, 400, 400, 204]);
  expect(answers[4].body).toMatchObject({
    code: "unreadable_notification",
    httpMethod: "POST",
    requestUri: expect.stringContaining("/v2/booking-notifications"),
    statusCode: 400,
    statusCodeText: "Bad Request",
    errorDateTime: expect.any(String),
    errors: [{ errorCodeText: "unreadable_notification", errorCodeMessage: expect.any(String) }],
  });
  await world.work(1);
  expect((await read()).status).toBe("unknown");
});

test.each([
  ["no charges", { charges: [] }, "The carrier states no price, so the approved one stands in."],
  ["a later vessel", { arrival: "2099-01-01" }, "The carrier plans to arrive on 2099-01-01"],
])("a confirmation with %s is booked, and says so", async (_, terms, statement) => {
  const { dcsa, caseId, read } = await sent(fates.treated(terms));
  await dcsa.work(1);
  expect(await read()).toMatchObject({ status: "booked", spend: usd(4200) });
  expect((await saidOn(caseId)).join("\n")).toContain(statement);
});

test.each([
  ["the group of the type", [["22GP", 1]], "booked"],
  ["more containers", [["22G1", 2]], "mismatch"],
  ["no containers", [["22G1", 0]], "mismatch"],
  ["another size", [["45G1", 1]], "mismatch"],
])("a confirmation of %s, %j, leaves it %s", async (_, confirmed, status) => {
  const equipments = confirmed.map(([ISOEquipmentCode, units]) => ({ ISOEquipmentCode, units }));
  const { dcsa, caseId, read } = await sent(fates.treated({ equipments }));
  await dcsa.work(1);
  expect((await read()).status).toBe(status);
  const said = (await saidOn(caseId)).join("\n");
  expect(said).toContain(`Confirmed: ${equipments[0].units} × ${equipments[0].ISOEquipmentCode}`);
  expect(said.includes("other containers than the approved ones")).toBe(status === "mismatch");
});

test.each([
  ["2099-02-03", "2099-02-03"],
  ["1970-01-01", undefined],
])("a last leg dated %s gives the arrival %s", async (plannedArrivalDate, eta) => {
  const legs = [
    { transportPlanStage: "ONC", plannedArrivalDate },
    { transportPlanStageSequenceNumber: 2, plannedArrivalDate: "2099-02-01" },
  ];
  const { dcsa, read } = await sent(fates.treated({ legs }));
  await dcsa.work(1);
  expect((await read()).receipt.eta).toBe(eta);
});

test("a carrier that forgets a request's reference is asked by the booking's", async () => {
  const { dcsa, read } = await sent();
  dcsa.habits.forgetsRequests = true;
  await dcsa.work(1);
  expect((await read()).status).toBe("booked");
});

test("a second request that cannot be read yet keeps a rejected one from settling it", async () => {
  const { dcsa, held, read } = await sent(fates.treated({ outcome: "declined" }));
  dcsa.decide();
  await ok(dcsa.notify(notificationOf({ ...held, carrierBookingRequestReference: "twin" })));
  await world.work(2);
  expect((await read()).status).toBe("acknowledged");
});

test("a booking that polling found is still watched after its request is forgotten", async () => {
  const { dcsa, held, read } = await sent();
  dcsa.decide();
  await world.work(1);
  dcsa.habits.forgetsRequests = true;
  delete held.carrierBookingRequestReference;
  dcsa.reverse();
  await later(dayMs);
  expect((await read()).mismatch.cause).toBe("reversal");
});

test("a charge in another currency is a mismatch, and counts towards what is kept", async () => {
  await world.changePolicy({ exchangeRates: { EUR: "1.2" } });
  const charges = [charge("Terminal", 250, "EUR"), charge("Freight", 4200)];
  const { dcsa, bookingId, caseId, read } = await sent(fates.treated({ charges }));
  await dcsa.work(1);
  expect(await read()).toMatchObject({ status: "mismatch", spend: usd(4500) });
  expect((await saidOn(caseId)).join("\n")).toContain("A further EUR 250.00");

  const ruling = { outcome: "booked", evidence: "Local charges were agreed." };
  await ok(world.manager.post(`bookings/${bookingId}/settlement`, ruling));
  await dcsa.work(90);
  expect(await read()).toMatchObject({ status: "booked", spend: usd(4500) });
});

test("a quote needs the cargo, its units, and a quotation or a contract to price it", async () => {
  const dcsa = await rigs.dcsa();
  const { caseId } = await world.lateShipment();
  const terms = {
    connector: dcsa.name,
    mode: "ocean",
    eta: world.day(9),
    unitsProtected: 240,
    cost: usd(900),
  };
  const enter = async (fields) =>
    (await world.operator.post(`cases/${caseId}/options`, { ...terms, ...fields })).body;

  expect((await enter({ quoteId: "Q-1" })).detail).toContain("needs the sender, the recipient");
  await saveCargo(caseId, container);
  expect((await enter({})).code).toBe("quotation_reference_required");
  expect((await enter({ quoteId: "Q".repeat(71) })).code).toBe("quotation_reference_required");
  expect((await enter({ quoteId: "Q-1", unitsProtected: 100 })).code).toBe(
    "units_differ_from_cargo",
  );
  await saveCargo(caseId, { ...container, ocean: { ...container.ocean, serviceContract: "SC-9" } });
  expect((await enter({})).eligible).toBe(true);
  await saveCargo(caseId, { ...container, ocean: { ...container.ocean, containerType: "45R1" } });
  expect((await enter({ quoteId: "Q-2" })).code).toBe("reefer_not_supported");
  await saveCargo(caseId, { ...container, ocean: { ...container.ocean, containerType: "40HC" } });
  expect((await enter({ quoteId: "Q-3" })).detail).toContain("45G1 at 40 feet");
});
