import { expect, test } from "vitest";
import { deliverDue } from "../../src/desk/notifications/deliver.ts";
import { pruneOutbox } from "../../src/desk/notifications/outbox-upkeep.ts";
import { dayMs, minuteMs, msBetween, plusMs, secondMs } from "../../src/domain/time.ts";
import { claimNext } from "../../src/store/outbox/messages.ts";
import { ok } from "../support/world.ts";
import { secretPath, signingSecret, startMailServer, startReceiver } from "./receivers.ts";
import { openNotifyingWorld } from "./support.ts";

const world = await openNotifyingWorld();
const { services, clock, admin } = world;

const answering =
  (status: number, headers = {}, body = "") =>
  (response) =>
    response.writeHead(status, headers).end(body);

async function withWebhook(settings = {}) {
  const receiver = await startReceiver();
  world.configure({ erp: receiver.asWebhook(settings) });
  return receiver;
}

test("receivers that are down lose nothing, and delay no booking", async () => {
  const [hook, slack, mail] = [
    await startReceiver(),
    await startReceiver(),
    await startMailServer(),
  ];
  world.configure({ erp: hook.asWebhook(), chat: slack.asSlack(), mail: mail.asChannel() });
  await Promise.all([hook.goDown(), slack.goDown(), mail.goDown()]);

  const carrier = await world.addCarrier();
  await world.approved(carrier.name);
  await world.deliver();
  await world.work();
  await world.deliver();
  expect(carrier.ledger.bookings).toHaveLength(1);
  expect(await world.channels()).toMatchObject(
    Array(3).fill({
      waiting: 2,
      isFailing: true,
      lastError: { message: "The connection was refused." },
    }),
  );

  await Promise.all([hook.comeBack(), slack.comeBack(), mail.comeBack()]);
  clock.advance(5 * secondMs);
  await world.deliver();
  await world.deliver();
  expect(hook.events().map(({ type }) => type)).toEqual(["approval.needed", "booking.booked"]);
  expect([slack.requests.length, mail.mails.length]).toEqual([2, 2]);
  expect(await world.channels()).toMatchObject(Array(3).fill({ waiting: 0, isFailing: false }));
});

test("it backs off to five minutes and never gives up, under one id", async () => {
  const receiver = await withWebhook();
  receiver.answerWith(answering(500));
  await world.cardFor("manual");

  const waits = [];
  for (let attempt = 0; attempt < 9; attempt += 1) {
    await world.deliver();
    const waitMs = msBetween(clock.read(), (await world.outbox())[0].dueAt);
    waits.push(waitMs / secondMs);
    clock.advance(waitMs - 1);
    await world.deliver();
    clock.advance(1);
  }
  expect(waits).toEqual([5, 10, 20, 40, 80, 160, 300, 300, 300]);

  clock.advance(400 * dayMs);
  await services.db.updateTable("outbox").set({ attempts: 100_000 }).execute();
  await pruneOutbox(services);
  await world.deliver();
  receiver.answerWith(answering(204));
  clock.advance(5 * minuteMs);
  await world.deliver();

  const [message] = await world.outbox();
  expect(message.status).toBe("delivered");
  expect(receiver.ids()).toEqual(Array(11).fill(message.id));
  expect(receiver.events()).toHaveLength(11);
});

test("a message that the receiver always refuses holds up no later one", async () => {
  const receiver = await withWebhook();
  const { caseId } = await world.cardFor("manual");
  await world.cardFor("manual");
  receiver.answerWith((response, { body }) =>
    answering(body.includes(caseId) ? 400 : 200)(response),
  );

  await world.deliver();
  clock.advance(minuteMs);
  await world.deliver();
  expect((await world.outbox()).map(({ status }) => status)).toEqual(["waiting", "delivered"]);
});

test("Retry-After quiets the whole backlog, for an hour at most", async () => {
  const receiver = await withWebhook();
  await world.cardFor("manual");
  await world.cardFor("manual");

  for (const [asked, honoured] of [
    [30, 30],
    [86_400, 3600],
  ]) {
    receiver.answerWith(answering(429, { "retry-after": asked }));
    await world.deliver();
    const dueAt = plusMs(clock.read(), honoured * secondMs);
    expect(await world.outbox()).toMatchObject([{ dueAt }, { dueAt }]);
    clock.advance(honoured * secondMs);
  }
});

test("while one channel hangs, the store is free, another channel delivers and a booking is made", async () => {
  const [stuck, sound] = [await startReceiver(), await startReceiver()];
  world.configure({ stuck: stuck.asWebhook({ timeoutMs: 60_000 }), sound: sound.asWebhook() });
  const [stuckChannel, soundChannel] = services.notifications.channels;
  const carrier = await world.addCarrier();
  const { card } = await world.cardFor(carrier.name);

  const called = new Promise((resolve) => stuck.answerWith(resolve));
  const hanging = deliverDue(services, stuckChannel);
  const response = await called;

  await ok(world.decide(card, "approve"));
  await world.work();
  await deliverDue(services, soundChannel);
  expect([carrier.ledger.bookings.length, sound.events().length]).toEqual([1, 2]);
  expect(response.destroyed).toBe(false);

  stuck.answerWith();
  response.end();
  await hanging;
  expect(stuck.events()).toHaveLength(2);
});

test("a receiver that never answers is given up on for now", async () => {
  const receiver = await withWebhook({ timeoutMs: 50 });
  receiver.answerWith(() => {});
  await world.cardFor("manual");
  await world.deliver();
  expect(await world.outbox()).toMatchObject([
    { status: "waiting", remark: "No answer came in time." },
  ]);
});

test("senders that run at once send each message once", async () => {
  const receiver = await withWebhook();
  for (let card = 0; card < 12; card += 1) await world.cardFor("manual");
  await Promise.all(Array.from({ length: 5 }, world.deliver));
  expect(receiver.ids().sort()).toEqual((await world.outbox()).map(({ id }) => id).sort());
  expect(receiver.ids()).toHaveLength(12);
});

test("a message whose sender died is taken up when its lease ends", async () => {
  const receiver = await withWebhook();
  await world.cardFor("manual");
  const { id } = await claimNext(services.db, "erp", clock.read(), plusMs(clock.read(), minuteMs));

  await world.deliver();
  expect(receiver.ids()).toEqual([]);
  clock.advance(minuteMs);
  await world.deliver();
  expect(receiver.ids()).toEqual([id]);
});

test.each([301, 302, 307, 308])("a %i is not followed, and is not a delivery", async (status) => {
  const [receiver, elsewhere] = [await startReceiver(), await startReceiver()];
  world.configure({ erp: receiver.asWebhook(), chat: receiver.asSlack() });
  receiver.answerWith(answering(status, { location: elsewhere.url }));

  for (const name of ["erp", "chat"]) {
    expect((await world.sendTest(name)).error).toContain("Redirects are not followed");
  }
  expect(elsewhere.requests).toEqual([]);
});

test("no secret reaches the log, the store or the API, even if the receiver echoes it", async () => {
  const receiver = await startReceiver();
  const password = "correct-horse-battery";
  const mail = await startMailServer({
    allowInsecureAuth: true,
    onAuth: (given, _session, done) => done(new Error(`Wrong password: ${given.password}`)),
  });
  world.configure({
    erp: receiver.asWebhook(),
    chat: receiver.asSlack(),
    mail: mail.asChannel({ user: "scx", password }),
  });
  receiver.answerWith(answering(404, {}, `Cannot POST ${receiver.url} ${signingSecret}`));
  await world.cardFor("manual");
  await world.deliver();

  const seen = [await world.outbox(), await world.channels()];
  await receiver.goDown();
  for (const name of ["erp", "chat", "mail"]) seen.push(await world.sendTest(name));
  for (const table of ["outbox", "channel_health", "journal"]) {
    seen.push(await services.db.selectFrom(table).selectAll().execute());
  }
  const everything = JSON.stringify([seen, world.logLines]);
  expect(everything).toContain("The mail server refused the user and password (535).");
  expect(world.logLines.join()).toContain("The receiver answered 404.");
  for (const secret of [secretPath.slice(-24), signingSecret.slice(-30), password]) {
    expect(everything).not.toContain(secret);
  }
});

test("an admin can withdraw what is waiting, but not what has gone", async () => {
  const receiver = await withWebhook();
  await world.cardFor("manual");
  await world.cardFor("manual");
  const [first, second] = await world.outbox();
  const withdraw = (id: string) => admin.post(`notifications/${id}/withdrawal`);

  await ok(withdraw(first.id));
  await ok(withdraw(first.id));
  await world.deliver();
  expect(receiver.ids()).toEqual([second.id]);
  expect(await world.outbox("?status=withdrawn")).toMatchObject([
    { remark: "Withdrawn by Test admin." },
  ]);
  expect((await withdraw(second.id)).body.code).toBe("notification_delivered");
  expect((await withdraw("msg_0")).status).toBe(404);
  expect((await admin.post("notifications/channels/nowhere/test")).status).toBe(404);
});

test("after thirty days, what was delivered is pruned, but never what is still unsent", async () => {
  const [kept, removed] = [await startReceiver(), await startReceiver()];
  await removed.goDown();
  world.configure({ kept: kept.asWebhook(), removed: removed.asWebhook() });
  await world.cardFor("manual");
  world.configure({ kept: kept.asWebhook() });
  await world.deliver();
  await world.cardFor("manual");

  clock.advance(30 * dayMs);
  await pruneOutbox(services);
  expect(await world.outbox()).toMatchObject([
    { channel: "kept", status: "delivered" },
    { channel: "removed", remark: "No channel of this name is configured." },
    { channel: "kept", status: "waiting" },
  ]);
  clock.advance(1);
  await pruneOutbox(services);
  expect(await world.outbox()).toMatchObject([
    { channel: "removed", status: "waiting" },
    { channel: "kept", status: "waiting" },
  ]);
});
