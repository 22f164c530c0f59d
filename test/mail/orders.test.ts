import PostalMime from "postal-mime";
import { afterAll, expect, test } from "vitest";
import { digestOf } from "../../src/domain/decision/action.ts";
import { hourMs } from "../../src/domain/time.ts";
import { verifyBundle } from "../../src/evidence/verify/verify-bundle.ts";
import { findProposal } from "../../src/store/desk/cases.ts";
import { allTextIn, download, findingsIn } from "../evidence/support.ts";
import { smtpRefusal } from "../notify/receivers.ts";
import { caller } from "../support/http.ts";
import { ok, usd } from "../support/world.ts";
import { bounceOf, openMailWorld, tokenIn } from "./desk-support.ts";

const world = await openMailWorld();
afterAll(world.close);
const { operator, manager, mailOf, readBooking } = world;

const ordersIn = (mails) => mails.filter(({ subject }) => subject.startsWith("Order "));
const lastReply = async (caseId) => (await mailOf(caseId)).replies.at(-1);
const accept = async (caseId, answer = "confirmed") =>
  ok(operator.post(`replies/${(await lastReply(caseId)).id}/acceptance`, { answer }));

async function orderedThrough(desk) {
  const story = await world.ordered();
  return { ...story, order: ordersIn(desk.mailsTo(story.forwarder))[0] };
}

const toCustomer = { purpose: "customer_update", party: "customer" };

test("the card's message goes out once, is confirmed, and the bundle has every message", async () => {
  const desk = await world.startDesk();
  const { caseId, card, bookingId, forwarder, order } = await orderedThrough(desk);
  await ok(world.decide(card, "approve"));
  await world.work(3);

  const booking = await readBooking(bookingId);
  expect(booking.status).toBe("acknowledged");
  expect(ordersIn(desk.mailsTo(forwarder))).toHaveLength(1);
  expect(card.action.message).toEqual({
    to: forwarder.email,
    subject: order.subject,
    text: order.text.trimEnd(),
  });
  expect(order.subject).toContain(booking.wireReference);

  await desk.answer(order, "Booking confirmed. Our reference: NW-48213");
  expect((await readBooking(bookingId)).status).toBe("acknowledged");
  const { nextStep } = await world.readCase(caseId);
  expect(nextStep.title).toBe("Check their answer to the order");
  expect(nextStep.stakes.map(({ kind }) => kind)).not.toContain("quote");
  expect(await accept(caseId)).toMatchObject({
    status: "booked",
    receipt: { bookingReference: "NW-48213", cost: usd(1800) },
  });

  const update = { to: "buyer@example.org", subject: "Your shipment", text: "It now flies." };
  await ok(operator.post(`cases/${caseId}/letters`, { ...toCustomer, ...update }));
  await world.deliver();
  expect(desk.mailsTo({ email: update.to })).toHaveLength(1);

  const bundle = await download(world, caseId);
  expect(findingsIn(verifyBundle(bundle))).toEqual([]);
  const kept = allTextIn(bundle);
  for (const words of [
    "Please quote",
    "All-in USD 1,800.00",
    "We accept your quote",
    "Booking confirmed",
    "It now flies.",
  ]) {
    expect(kept).toContain(words);
  }
  expect(kept).not.toContain(tokenIn(desk.mailsTo(forwarder)[0]));
});

test("the digest covers the recipient and every word", async () => {
  await world.startDesk();
  const { card } = await world.onCard();
  const { action } = await findProposal(world.services.db, card.id);
  expect(digestOf(action)).toBe(card.digest);
  for (const part of ["to", "subject", "text"]) {
    const message = { ...action.message, [part]: `x${action.message[part]}` };
    expect(digestOf({ ...action, message })).not.toBe(card.digest);
  }
});

test("silence is chased once, by a message that nobody could book from", async () => {
  const desk = await world.startDesk();
  const { forwarder, bookingId, order } = await orderedThrough(desk);
  for (const hours of [3, 3, 24]) {
    world.clock.advance(hours * hourMs);
    await world.deliver();
  }
  const [, , ...chasers] = desk.mailsTo(forwarder);
  expect(chasers).toMatchObject([{ inReplyTo: order.messageId }]);
  expect(chasers[0].text).toContain("This is not a new order.");
  expect(chasers[0].text).not.toMatch(/1,800|kg/);
  expect((await readBooking(bookingId)).status).toBe("unknown");
});

test("an order whose confirmation lies unread until it is unknown says to check that, and not to find out", async () => {
  const desk = await world.startDesk();
  const { caseId, bookingId, order } = await orderedThrough(desk);
  await desk.answer(order, "Booking confirmed, our reference NW-8.");
  world.clock.advance(30 * hourMs);
  await world.deliver();
  expect((await readBooking(bookingId)).status).toBe("unknown");
  expect((await world.readCase(caseId)).nextStep.title).toBe("Check their answer to the order");
});

test("a confirmation by link at another price goes to a manager", async () => {
  const desk = await world.startDesk();
  const { caseId, order } = await orderedThrough(desk);
  const link = (path, body = {}) =>
    caller(world.url).post(path, { token: tokenIn(order), ...body });
  await ok(
    link("forwarder-link/answers", {
      answer: { kind: "confirmation", reference: "NW-7", cost: usd(2600) },
    }),
  );

  expect(await accept(caseId)).toMatchObject({
    status: "mismatch",
    mismatch: { cause: "other_terms" },
  });
  expect((await link("forwarder-link")).status).toBe(404);
});

test("a bounce of the order is a refusal, and a report about anybody else is not", async () => {
  const desk = await world.startDesk();
  const { caseId, bookingId, order } = await orderedThrough(desk);
  await desk.arrive(...bounceOf(order, "one-of-their-team@example.net"));
  await desk.answer(order, "Delivery has failed to these recipients or groups.");
  expect((await readBooking(bookingId)).status).toBe("acknowledged");

  await desk.arrive(...bounceOf(order));
  expect((await readBooking(bookingId)).status).toBe("declined");

  await desk.answer(order, "Booking confirmed. Our reference: NW-9");
  expect(await accept(caseId)).toMatchObject({
    status: "mismatch",
    mismatch: { cause: "late_arrival" },
  });
});

test("a mail server's no declines the order, and its try-later sends it once, later", async () => {
  let code = 0;
  const desk = await world.startDesk({
    onRcptTo: (_address, _session, done) => done(code ? smtpRefusal(code, "No") : undefined),
  });
  const [refused, delayed] = [await world.onCard(), await world.onCard()];
  async function approveWith(smtpCode, { card }) {
    code = smtpCode;
    const { booking } = await ok(world.decide(card, "approve"));
    await world.work();
    return readBooking(booking.id);
  }
  expect((await approveWith(550, refused)).status).toBe("declined");
  const { id, status } = await approveWith(451, delayed);
  expect(status).toBe("authorized");

  code = 0;
  await world.work(5);
  expect((await readBooking(id)).status).toBe("acknowledged");
  expect(ordersIn(desk.mails).map(({ deliveredTo }) => deliveredTo)).toEqual([
    [delayed.forwarder.email],
  ]);
});

test("a forwarder who takes a booking back puts the goods at risk again", async () => {
  const desk = await world.startDesk();
  const { caseId, order } = await orderedThrough(desk);
  await desk.answer(order, "Booking confirmed. Our reference: NW-11");
  await accept(caseId);
  await desk.answer(order, "Unfortunately we cannot accept this booking after all.");

  expect(await accept(caseId, "declined")).toMatchObject({
    status: "mismatch",
    mismatch: { cause: "reversal" },
  });
  expect(await world.readCase(caseId)).toMatchObject({ status: "detected" });
});

test("a cancellation is a message on its own card", async () => {
  const desk = await world.startDesk();
  const { caseId, bookingId, forwarder, order } = await orderedThrough(desk);
  await desk.answer(order, "Booking confirmed. Our reference: NW-12");
  await accept(caseId);

  const card = await ok(
    operator.post(`bookings/${bookingId}/cancellation-proposals`, {
      reason: "The goods were found.",
    }),
  );
  await ok(world.decide(card, "approve", manager));
  await world.deliver();
  const cancellation = desk.mailsTo(forwarder).at(-1);
  expect(cancellation.text.trimEnd()).toBe(card.action.message.text);
  expect(cancellation.text).toContain("NW-12");

  await desk.answer(cancellation, "Cancellation confirmed, at no charge.");
  expect((await accept(caseId)).status).toBe("cancelled");
});

test("with no mail server, each message is a file to send by hand, and the order only once taken", async () => {
  world.setMailbox(undefined);
  const { caseId, rfqId, forwarder } = await world.asked();
  const [request] = (await mailOf(caseId)).sent;
  const saved = await PostalMime.parse(await ok(operator.get(`mail/${request.id}/eml`)));
  expect(saved).toMatchObject({ to: [{ address: forwarder.email }], subject: request.subject });

  const option = await world.confirm((await world.paste(rfqId, world.allIn("900"))).drafts[0]);
  const card = await world.propose(caseId, option.id);
  const { booking } = await ok(world.decide(card, "approve"));
  expect((await mailOf(caseId)).sent.flatMap(({ allowed }) => allowed)).toEqual([]);

  await ok(operator.post(`bookings/${booking.id}/take`));
  const order = (await mailOf(caseId)).sent.find(({ purpose }) => purpose === "order");
  expect(await ok(operator.get(`mail/${order.id}/letter`))).toEqual(card.action.message);
  expect((await manager.get(`mail/${order.id}/letter`)).body.code).toBe("not_by_hand");
  const givenUp = await operator.post(`mail/${order.id}/settlement`, { outcome: "given_up" });
  expect(givenUp.body.code).toBe("order_stands");
  const sentByDesk = await operator.post(`mail/${order.id}/sending`);
  expect(sentByDesk.body.detail).toContain("Only a request for a quote");

  await world.paste(rfqId, "Booking confirmed. Our reference: NW-13");
  expect((await accept(caseId)).status).toBe("booked");
  expect((await operator.get(`mail/${order.id}/eml`)).body.code).toBe("not_by_hand");
});

test("a request that was written before mail was set up is sent once, while there is time to answer", async () => {
  world.setMailbox(undefined);
  const stale = await world.asked();
  world.clock.advance(3 * 86_400_000);
  const { caseId, forwarder } = await world.asked();
  const [answered, moved, closed] = [await world.asked(), await world.asked(), await world.asked()];
  await world.paste(answered.rfqId, world.allIn("900"));
  await ok(operator.put(`forwarders/${moved.forwarder.id}`, { email: "moved@example.net" }));
  await ok(operator.post("shipments", { ...closed.body, eta: world.day(1) }));
  const requestOn = async (id) => (await mailOf(id)).sent[0];
  const send = async (id) => operator.post(`mail/${(await requestOn(id)).id}/sending`);
  expect((await send(caseId)).body.detail).toBe("No mail server is set up.");

  const desk = await world.startDesk();
  expect((await send(stale.caseId)).body.detail).toContain("Their time to answer is over");
  expect((await send(answered.caseId)).body.detail).toContain("that has not gone out");
  expect((await send(moved.caseId)).body.detail).toContain("Their address has changed");
  expect((await send(closed.caseId)).body.detail).toContain("The case is closed");
  expect((await requestOn(caseId)).allowed).toContain("send");
  const answers = await Promise.all([send(caseId), send(caseId)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([204, 409]);
  await world.deliver();
  expect(desk.mailsTo(forwarder)).toHaveLength(1);
  expect(await requestOn(caseId)).toMatchObject({ status: "sent", allowed: [] });
});

test("a customer's address is remembered, and their answer is no quote", async () => {
  const desk = await world.startDesk();
  const lines = (customer) => [{ units: 10, promisedBy: world.day(10), customer }];
  const first = await world.asked({ lines: lines("Harbour Tools") });
  const update = {
    customer: "Harbour Tools",
    to: "buyer@example.com",
    subject: "Late",
    text: "Sorry.",
  };
  await ok(operator.post(`cases/${first.caseId}/letters`, { ...toCustomer, ...update }));
  await world.deliver();
  await desk.answer(desk.mailsTo({ email: update.to })[0], world.allIn("5"));
  expect(await lastReply(first.caseId)).toMatchObject({
    kind: "other",
    drafts: [],
    needsPerson: true,
  });

  const next = await world.lateShipment({ lines: lines("HARBOUR  TOOLS") });
  expect((await ok(operator.get(`cases/${next.caseId}/customer-updates`))).updates[0].to).toBe(
    update.to,
  );
});

test("a typed quote cannot be ordered by mail, since nobody was asked", async () => {
  await world.startDesk();
  const { caseId } = await world.lateShipment();
  await expect(world.quote(caseId, "mail")).rejects.toThrow("not_from_a_forwarder");
});

test("a forwarder's word on the request's own thread is about the order", async () => {
  const desk = await world.startDesk();
  const { caseId, forwarder } = await orderedThrough(desk);
  const [request] = desk.mailsTo(forwarder);
  await desk.answer(request, "Booking confirmed. Our reference: NW-14");
  expect((await accept(caseId)).status).toBe("booked");

  const answer = { kind: "decline", note: "The flight is gone." };
  await ok(caller(world.url).post("forwarder-link/answers", { token: tokenIn(request), answer }));
  expect(await lastReply(caseId)).toMatchObject({
    needsPerson: true,
    allowed: expect.arrayContaining(["accept_decline"]),
  });
});

test("a confirmation for after the promise is booked, and leaves the goods at risk", async () => {
  const desk = await world.startDesk();
  const { caseId, order } = await orderedThrough(desk);
  await desk.answer(order, `Booking confirmed. Our reference: NW-15. New ETA ${world.day(15)}.`);

  expect(await accept(caseId)).toMatchObject({ status: "booked", receipt: { eta: world.day(15) } });
  expect(await world.readCase(caseId)).toMatchObject({ status: "detected" });
});

test("nothing more is bought while a reply says that an order we gave up on stands", async () => {
  const desk = await world.startDesk();
  const { caseId, order } = await orderedThrough(desk);
  await desk.arrive(...bounceOf(order));
  await desk.answer(order, "Booking confirmed. Our reference: NW-16");

  const card = await world.propose(caseId, (await world.quote(caseId, "manual")).id);
  expect((await world.decide(card, "approve")).body.code).toBe("confirmation_unread");
  await ok(operator.post(`replies/${(await lastReply(caseId)).id}/dismissal`));
  await ok(world.decide(card, "approve"));
});

test("a reply to an order that a restore has lost stops the same card going out again", async () => {
  const desk = await world.startDesk();
  const { card, forwarder } = await world.onCard();
  const headers = { From: forwarder.email, Subject: `Re: ${card.action.message.subject}` };
  await desk.arrive(headers, "Booking confirmed. Our reference: NW-17");
  expect((await world.decide(card, "approve")).body.code).toBe("confirmation_unread");
});

test("a bounce after an answer, or an out-of-office, settles nothing", async () => {
  const desk = await world.startDesk();
  const { caseId, bookingId, order } = await orderedThrough(desk);
  await desk.answer(order, "I am out of the office.", { "Auto-Submitted": "auto-replied" });
  await expect(accept(caseId)).rejects.toThrow("not_an_answer");

  await desk.answer(order, "Booking confirmed. Our reference: NW-18");
  await desk.arrive(...bounceOf(order));
  expect((await readBooking(bookingId)).status).toBe("acknowledged");
});

test("a quote cannot be ordered once the goods have turned out to be dangerous", async () => {
  await world.startDesk();
  const { card, body } = await world.onCard();
  await ok(
    operator.post("shipments", { ...body, cargo: { ...body.cargo, dangerousGoods: "UN3481" } }),
  );
  expect((await world.decide(card, "approve")).body.code).toBe("cargo_changed");
});

test("one request is ordered once, however many prices came of it", async () => {
  const desk = await world.startDesk();
  const { caseId } = await world.lateShipment();
  const forwarderIds = [(await world.addForwarder()).id];
  const { items } = await ok(
    operator.post(`cases/${caseId}/quote-requests`, { forwarderIds, units: 100 }),
  );
  const optionAt = async (price) =>
    world.confirm((await world.paste(items[0].id, world.allIn(price))).drafts[0], {
      isAdditional: true,
    });
  const [one, other] = [await optionAt("500"), await optionAt("600")];
  await ok(world.decide(await world.propose(caseId, one.id), "approve"));
  await world.deliver();
  await desk.answer(ordersIn(desk.mails)[0], "Booking confirmed. Our reference: NW-19");
  await accept(caseId);

  expect((await world.tryToPropose(caseId, other.id)).body.code).toBe("quote_used");
});

test("a forwarder's new address voids its cards and unsent orders, and nothing else", async () => {
  const desk = await world.startDesk();
  const [sent, other] = [await world.ordered(), await world.onCard()];
  const [waiting, approved] = [await world.onCard(), await world.onCard()];
  const { booking } = await ok(world.decide(approved.card, "approve"));
  for (const { forwarder } of [sent, waiting, approved]) {
    await ok(operator.put(`forwarders/${forwarder.id}`, { email: `new-${forwarder.email}` }));
  }
  await ok(operator.put(`forwarders/${other.forwarder.id}`, { name: "Renamed Air" }));
  await world.deliver();

  expect((await world.decide(waiting.card, "approve")).body.code).toBe("quote_withdrawn");
  expect((await readBooking(booking.id)).refusal.code).toBe("quote_withdrawn");
  expect(ordersIn(desk.mailsTo(approved.forwarder))).toEqual([]);
  expect((await world.readCase(sent.caseId)).options).toMatchObject([{ id: sent.option.id }]);
  await ok(world.decide(other.card, "approve"));
  expect(findingsIn(verifyBundle(await download(world, approved.caseId)))).toEqual([]);
});
