import { afterAll, describe, expect, test } from "vitest";
import { httpConnector } from "../../src/carriers/http/connector.ts";
import { serveCarrier } from "../../src/demo/sandbox/server.ts";
import { dayMs } from "../../src/domain/time.ts";
import { form, importFile } from "../imports/support.ts";
import { fates } from "../support/carrier.ts";
import { ok, openWorld, usd } from "../support/world.ts";

const world = await openWorld();
const { operator, manager, admin } = world;
afterAll(world.close);

const act = (who, bookingId, path, body = {}) => who.post(`bookings/${bookingId}/${path}`, body);

describe("through a connector", () => {
  test("the carrier gets the approved terms, and its reply becomes the receipt", async () => {
    const carrier = await world.addCarrier({ timeoutMs: 8000 });
    const { reference, caseId, bookingId } = await world.approved(carrier.name, { quoteId: "Q-1" });
    expect(carrier.requests).toEqual([]);
    await world.work();

    const booking = await world.readBooking(bookingId);
    expect(carrier.orders()[0].body).toMatchObject({
      reference: booking.wireReference,
      notAfter: new Date(Date.parse(world.clock.read()) + 8000).toISOString(),
      shipment: { reference },
      quoteId: "Q-1",
      units: 240,
      cost: usd(4200),
    });
    const { bookingReference } = carrier.ledger.bookings[0];
    expect(booking).toMatchObject({
      status: "booked",
      receipt: { bookingReference, basis: "reply" },
    });
    expect(await world.readCase(caseId)).toMatchObject({ status: "resolved", version: 2 });
  });

  test("a decline frees the money, and a corrected quote is approved and booked once", async () => {
    const carrier = await world.addCarrier();
    carrier.nextOrders(fates.treated({ outcome: "declined" }));
    const { caseId, bookingId, card } = await world.approved(carrier.name);
    await world.work();
    expect(await world.readBooking(bookingId)).toMatchObject({ status: "declined", spend: usd(0) });

    const corrected = await world.quote(caseId, carrier.name, { cost: usd(4400) });
    const again = await world.propose(caseId, corrected.id);
    await ok(world.decide(again, "approve"));
    await ok(world.decide(card, "approve"));
    await world.work();

    expect(carrier.ledger.bookings.map(({ status }) => status)).toEqual(["declined", "booked"]);
    expect((await world.readCase(caseId)).shipmentSpend).toEqual(usd(4400));
  });

  test("a carrier that cannot be reached has nothing, so the booking waits and goes later", async () => {
    const absent = await serveCarrier(() => "drop");
    await absent.close();
    world.connectors.push(httpConnector("late-riser", { url: absent.url }));
    const { bookingId } = await world.approved("late-riser");
    await world.work();
    expect(await world.readBooking(bookingId)).toMatchObject({
      status: "authorized",
      dispatch: { attempts: 0 },
    });

    const orders = [];
    const reply = {
      status: 201,
      body: { status: "booked", bookingReference: "R-1", cost: usd(4200) },
    };
    const risen = await serveCarrier(
      (order) => orders.push(order) && reply,
      Number(new URL(absent.url).port),
    );
    await world.work(2).finally(risen.close);
    expect((await world.readBooking(bookingId)).status).toBe("booked");
    expect(orders).toHaveLength(1);
  });

  test("the send deadline never passes the quote's expiry", async () => {
    const carrier = await world.addCarrier({ deduplicatesForSeconds: 86_400 });
    const expiresAt = new Date(Date.parse(world.clock.read()) + 30_000).toISOString();
    await world.approved(carrier.name, { expiresAt });
    await world.work();
    expect(carrier.orders()[0].body.notAfter).toBe(expiresAt);
  });

  test("a later charge counts as spend, and blocks nothing", async () => {
    const carrier = await world.addCarrier();
    const { caseId, bookingId } = await world.approved(carrier.name);
    await world.work();
    const charge = { kind: "charge", amount: usd(310), reason: "Fuel surcharge." };
    expect(await ok(act(manager, bookingId, "variances", charge))).toMatchObject({
      status: "booked",
      spend: usd(4510),
    });
    expect(await world.readCase(caseId)).toMatchObject({ status: "resolved", version: 2 });
  });
});

describe("the last check refuses, and nothing is sent, if after the approval", () => {
  test.each([
    ["quote_expired", () => world.clock.advance(3 * dayMs)],
    [
      "case_version_changed",
      ({ body }) => operator.post("shipments", { ...body, eta: world.day(30) }),
    ],
    [
      "role_not_allowed",
      (_, approver) => admin.put(`users/${approver.id}/role`, { role: "viewer" }),
    ],
    [
      "approver_disabled",
      (_, approver) => admin.put(`users/${approver.id}/disabled`, { disabled: true }),
    ],
    ["action_changed", ({ carrier }) => repoint(carrier.name)],
  ])("%s", async (code, happen) => {
    const carrier = await world.addCarrier();
    const approver = await world.person("operator");
    const story = await world.cardFor(carrier.name);
    const { booking } = await ok(world.decide(story.card, "approve", approver));

    await happen({ ...story, carrier }, approver.user);
    await world.work();

    expect(await world.readBooking(booking.id)).toMatchObject({
      status: "refused",
      refusal: { code },
      spend: usd(0),
    });
    expect(carrier.requests).toEqual([]);
  });

  function repoint(name) {
    const index = world.connectors.findIndex(({ profile }) => profile.name === name);
    const url = `${world.connectors[index].profile.endpoint}/elsewhere`;
    world.connectors[index] = httpConnector(name, { url });
  }
});

test("while sending is paused an approval waits, and it goes on resuming", async () => {
  const carrier = await world.addCarrier();
  await ok(admin.put("workspace/sending", { paused: true }));
  const { bookingId } = await world.approved(carrier.name);
  const byHand = await world.approved("manual");
  await world.work(2);
  expect(carrier.requests).toEqual([]);
  expect((await act(operator, byHand.bookingId, "take")).body.code).toBe("sending_paused");

  await ok(admin.put("workspace/sending", { paused: false }));
  await world.work();
  expect((await world.readBooking(bookingId)).status).toBe("booked");
  expect(carrier.ledger.bookings).toHaveLength(1);
});

describe("by hand", () => {
  test("one person takes it, and their record of the answer makes the receipt", async () => {
    const { caseId, bookingId } = await world.approved("manual");
    await world.work();
    expect(await world.readBooking(bookingId)).toMatchObject({
      status: "authorized",
      allowed: ["take", "withdraw"],
    });

    const takers = await Promise.all(
      [operator, manager, admin].map((who) => act(who, bookingId, "take")),
    );
    expect(takers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    expect((await act(operator, bookingId, "answer", { answer: "confirmed" })).status).toBe(422);

    const answer = { answer: "confirmed", bookingReference: "AWB-1", note: "By phone." };
    expect(await ok(act(operator, bookingId, "answer", answer))).toMatchObject({
      status: "booked",
      receipt: {
        bookingReference: "AWB-1",
        cost: usd(4200),
        basis: "attestation",
        raw: "By phone.",
      },
    });
    expect((await world.readCase(caseId)).status).toBe("resolved");
  });

  test("taking it runs the last check", async () => {
    const { body, bookingId } = await world.approved("manual");
    await ok(operator.post("shipments", { ...body, eta: world.day(9) }));
    expect((await ok(act(operator, bookingId, "take"))).status).toBe("refused");
  });

  test("a preview names the order that its file would stop, and the import stops it at once", async () => {
    const { reference, caseId, bookingId } = await world.approved("manual");
    await world.work();
    const sheet = (eta) =>
      `Reference,Units,Promised by,ETA\n${reference},240,${world.day(10)},${world.day(eta)}`;
    const stoppedBy = async (file) =>
      (await ok(operator.post("imports/preview", form(file)))).ordersToStop;
    expect(await stoppedBy(sheet(20))).toEqual([]);
    expect(await stoppedBy(sheet(25))).toMatchObject([{ reference, caseId, cost: usd(4200) }]);

    await importFile(operator, sheet(25));
    await world.work();
    expect((await world.readBooking(bookingId)).status).toBe("refused");
  });

  test("a price other than the approved one goes to a manager", async () => {
    const { bookingId } = await world.approved("manual");
    await ok(act(operator, bookingId, "take"));
    const dearer = { answer: "confirmed", bookingReference: "AWB-2", cost: usd(6100) };
    expect(await ok(act(operator, bookingId, "answer", dearer))).toMatchObject({
      status: "mismatch",
      mismatch: { cause: "other_terms" },
      spend: usd(6100),
    });
  });

  test("with no answer for a day it is unknown, and a person's record still settles it", async () => {
    const { bookingId } = await world.approved("manual");
    await ok(act(operator, bookingId, "take"));
    world.clock.advance(dayMs);
    await world.work();
    expect((await world.readBooking(bookingId)).status).toBe("unknown");
    expect((await ok(act(operator, bookingId, "answer", { answer: "declined" }))).status).toBe(
      "declined",
    );
  });

  test("a booking made outside counts as spend, and waits for a second person", async () => {
    const { caseId } = await world.lateShipment();
    const option = await world.quote(caseId, "manual", { cost: usd(6000) });
    const record = () =>
      manager.post(`cases/${caseId}/outside-bookings`, {
        optionId: option.id,
        bookingReference: "X-1",
      });

    const booking = await ok(record());
    expect(booking).toMatchObject({
      status: "mismatch",
      mismatch: { cause: "made_outside" },
      spend: usd(6000),
    });
    expect((await record()).body.code).toBe("already_recorded");

    const ruling = { outcome: "booked", evidence: "Saw the air waybill." };
    expect((await act(manager, booking.id, "settlement", ruling)).body.code).toBe(
      "second_person_required",
    );
    expect((await ok(act(admin, booking.id, "settlement", ruling))).receipt.bookingReference).toBe(
      "X-1",
    );
    expect((await world.readCase(caseId)).status).toBe("resolved");
  });
});
