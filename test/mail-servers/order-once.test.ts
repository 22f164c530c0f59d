import { afterAll, expect, test } from "vitest";
import { dayMs } from "../../src/domain/time.ts";
import { startFleet } from "../chaos/fleet.ts";
import { openCase } from "../chaos/paperwork.ts";
import { startMailServers } from "../support/mail-servers.ts";
import { freshStoreSettings } from "../support/store.ts";

const [desk, forwarder] = ["desk@shipper.example", "rates@nordluft.example"];
const [mail, store] = await Promise.all([
  startMailServers([desk, forwarder]),
  freshStoreSettings(),
]);

// Held orders must outlast the steps up to the kill, and then wait this long to be given up on.
const channel = { ...mail.config, timeoutMs: 12_000 };
const configFor = () => ({ notifications: { channels: { channel } } });
const fleet = await startFleet({ store, carrier: { configFor }, size: 1 });
const [server] = fleet.servers;
afterAll(async () => {
  await fleet.kill();
  await Promise.all([mail.stop(), store.remove()]);
});

async function send(route: string, body?: object) {
  const answer = await fleet.ask(server, route, body);
  if (answer.status < 300) return answer.body;
  throw new Error(`${route} got ${answer.status}: ${JSON.stringify(answer.body)}`);
}

const day = (days: number) => new Date(Date.now() + days * dayMs).toISOString().slice(0, 10);
const until = (read) => expect.poll(read, { interval: 250 });
const mailOn = ({ caseId }) => send(`GET cases/${caseId}/mail`);
const bookingOf = async ({ caseId }) => (await send(`GET cases/${caseId}`)).bookings.at(-1);
const statusOf = async (story) => (await bookingOf(story))?.status;

async function drawUpCard({ caseId, optionId }) {
  const { version } = await send(`GET cases/${caseId}`);
  const proposal = { optionId, expectedVersion: version, reason: "The customer asked for it." };
  return send(`POST cases/${caseId}/proposals`, proposal);
}

/** A late shipment whose request has gone out, with the forwarder's quote on a card. */
async function onCard(reference: string, forwarderId: string) {
  const caseId = await openCase(send, reference);
  const asked = await send(`POST cases/${caseId}/quote-requests`, { forwarderIds: [forwarderId] });
  const rfqId = asked.items[0].id;
  await until(async () => (await mailOn({ caseId })).sent[0].status).toMatch(/^(sent|bounced)$/);

  const text = `All-in USD 1,800.00, door to door. ETA ${day(5)}. Valid until ${day(2)}.`;
  const { drafts } = await send(`POST quote-requests/${rfqId}/replies`, { text });
  const { id: optionId } = await send(`POST quote-drafts/${drafts[0].id}/confirmation`, {});
  return { caseId, rfqId, optionId, card: await drawUpCard({ caseId, optionId }) };
}

const approve = ({ id, digest }) =>
  send(`POST proposals/${id}/decision`, { decision: "approve", digest });

/** For each story, the orders in the forwarder's own mailbox. */
async function ordersOf(stories) {
  const messages = await mail.messagesOf(forwarder);
  const orders = messages.filter(({ subject }) => subject.startsWith("Order "));
  return stories.map(({ rfqId }) => orders.filter(({ subject }) => subject.includes(rfqId)));
}
const countOrders = async (stories) => (await ordersOf(stories)).map(({ length }) => length);

/** The forwarder writes, the desk fetches it, and a person accepts it. */
async function hear(story, message: object, answer: "confirmed" | "declined") {
  const before = (await mailOn(story)).replies.length;
  await mail.send({ from: forwarder, ...message });
  await until(async () => (await mailOn(story)).replies.length).toBe(before + 1);
  const { id } = (await mailOn(story)).replies.find(({ needsPerson }) => needsPerson);
  return send(`POST replies/${id}/acceptance`, { answer });
}

test("through a cut line and a kill at every step, the forwarder gets each order once", async () => {
  const { id } = await send("POST forwarders", { name: "Nordluft", email: forwarder });
  const steps = ["CUT", "ACKNOWLEDGED", "UNSENT", "BEFORE-DATA", "MID-DATA", "AFTER-DOT"];
  const stories = await Promise.all(steps.map((step) => onCard(step, id)));
  const [cut, acknowledged, unsent, beforeData, midData, afterDot] = stories;
  const statuses = () => Promise.all(stories.map(statusOf));

  await Promise.all([mail.cutNext("after_dot"), approve(cut.card)]);
  await until(() => statusOf(cut)).toBe("unknown");
  await approve(acknowledged.card);
  await until(() => statusOf(acknowledged)).toBe("acknowledged");

  const held = { after_dot: afterDot, mid_data: midData, before_data: beforeData };
  for (const [point, { card }] of Object.entries(held)) {
    await Promise.all([mail.cutNext(point, { hangs: true }), approve(card)]);
  }
  await send("PUT workspace/sending", { paused: true });
  await approve(unsent.card);
  const atKill = await statuses();
  await server.end("SIGKILL");
  expect(atKill).toEqual(["unknown", "acknowledged", "authorized", ...Array(3).fill("sending")]);
  expect(await countOrders(stories)).toEqual([1, 1, 0, 0, 0, 1]);

  await server.revive();
  await send("PUT workspace/sending", { paused: false });
  for (const { card } of stories) await approve(card);
  await until(statuses).toEqual([
    "unknown",
    "acknowledged",
    "acknowledged",
    ...Array(3).fill("unknown"),
  ]);
  expect(await countOrders(stories)).toEqual([1, 1, 1, 0, 0, 1]);

  async function orderAgain(story) {
    await expect(drawUpCard(story).then(approve)).rejects.toThrow("409");
    const { wireReference } = await bookingOf(story);
    const denial = { subject: `Your ${wireReference}`, text: "We never received this order." };
    expect((await hear(story, denial, "declined")).status).toBe("declined");
    await approve(await drawUpCard(story));
    await until(() => statusOf(story)).toBe("acknowledged");
  }
  await Promise.all([beforeData, midData].map(orderAgain));

  const confirmations = (await ordersOf(stories)).map(([{ subject, messageId }], at) => {
    const text = `Booking confirmed. Our reference: NL-${7000 + at}`;
    return hear(
      stories[at],
      { subject: `Re: ${subject}`, inReplyTo: messageId, text },
      "confirmed",
    );
  });
  expect(await Promise.all(confirmations)).toMatchObject(
    stories.map((_, at) => ({
      status: "booked",
      receipt: { bookingReference: `NL-${7000 + at}` },
    })),
  );
  expect(await countOrders(stories)).toEqual([1, 1, 1, 1, 1, 1]);
  expect(server.crashes).toBe(0);
});

test("an order that Postfix bounces is declined, with no person", async () => {
  const { id } = await send("POST forwarders", { name: "Gone", email: "gone@nordluft.example" });
  const story = await onCard("BOUNCED", id);
  await approve(story.card);
  await until(() => statusOf(story)).toBe("declined");
  expect(JSON.stringify(await send(`GET cases/${story.caseId}`))).toContain(
    "came back undelivered",
  );
});
