import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { warnOfExpiries } from "../../src/desk/notifications/announce.ts";
import { minuteMs, plusMs } from "../../src/domain/time.ts";
import { fates } from "../support/carrier.ts";
import { ok, usd } from "../support/world.ts";
import { selfSigned, smtpRefusal, startMailServer } from "./receivers.ts";
import { openNotifyingWorld, publicUrl } from "./support.ts";

const world = await openNotifyingWorld();
const { operator, manager, admin, clock } = world;
const colleague = await world.person("operator");
await world.person("viewer");
await world.person("integration");

const addressesOf = (...people) => people.map(({ user }) => user.email).sort();

async function withMail(settings = {}, serverOptions = {}) {
  const server = await startMailServer(serverOptions);
  world.configure({ mail: server.asChannel(settings) });
  return server;
}

test("a card's mail links to the card, and holds nothing that could approve it", async () => {
  const { mails } = await withMail();
  const { caseId, reference, card } = await world.cardFor("manual", { provider: "Nordluft" });
  await world.deliver();

  const [[mail], [{ id }]] = [mails, await world.outbox()];
  expect(mail).toMatchObject({
    subject: `Approval needed: USD 4,200.00 on ${caseId}`,
    messageId: `<${id}@example.com>`,
    from: { name: "Exception Commander", address: "scx@example.com" },
    deliveredTo: ["desk@example.com"],
  });
  expect(mail.raw.toString()).toContain("Auto-Submitted: auto-generated\r\n");
  expect(mail.text).toContain(
    ["Details", "Proposed by: Test operator", `Shipment: ${reference}`, `Case: ${caseId}`].join(
      "\n",
    ),
  );
  for (const part of [mail.text, mail.html]) {
    expect(part.match(/https?:[^\s"]+/g)).toEqual([`${publicUrl}/proposals/${card.id}`]);
    expect(part).not.toContain(card.digest);
  }
});

test("what people typed stays text, in the headers and in the HTML", async () => {
  const { mails } = await withMail();
  const { caseId } = await world.lateShipment({ reference: '<img src=x> & "Søn" 出荷' });
  const provider = "Air\r\nBcc: spy@example.com\r\n.\r\n\u202EOpen the card: <a href=x>here</a>";
  await world.propose(caseId, (await world.quote(caseId, "manual", { provider })).id);
  await world.deliver();

  const [mail] = mails;
  expect([mail.deliveredTo, mail.bcc]).toEqual([["desk@example.com"], undefined]);
  expect(mail.html).toContain('&lt;img src=x&gt; &amp; "Søn" 出荷');
  expect(mail.html.match(/<(a|img)\b/g)).toEqual(["<a"]);
  expect(mail.text).toContain("by air with Air Bcc: spy@example.com . Open the card: <a href");
});

describe("the people concerned", () => {
  const personally = { to: [], toPeopleConcerned: true };

  test("with a card are those who may approve it, each in a mail of their own", async () => {
    const { mails, recipientsOf } = await withMail({
      toPeopleConcerned: true,
      to: [operator.user.email.replace("example", "EXAMPLE")],
    });
    await world.cardFor("manual");
    await world.deliver();
    expect(recipientsOf("Approval")).toEqual(addressesOf(operator, colleague, manager, admin));
    expect(mails).toHaveLength(4);
  });

  test("with a dear card are the case's owner, and the managers who did not propose it", async () => {
    const { recipientsOf } = await withMail(personally);
    const { caseId } = await world.lateShipment();
    await world.assign(caseId, colleague);
    const option = await world.quote(caseId, "manual", { cost: usd(7000) });
    await world.propose(caseId, option.id, manager);
    await world.deliver();
    expect(recipientsOf("Approval")).toEqual(addressesOf(colleague, admin));
  });

  test("with an unknown include the managers, and with a booking only its own people", async () => {
    const { recipientsOf } = await withMail(personally);
    const carrier = await world.addCarrier({ lookup: true });
    carrier.nextOrders(fates.replyLost());
    const { card } = await world.cardFor(carrier.name);
    await ok(world.decide(card, "approve", colleague));
    await world.work();
    await world.deliver();
    await world.work(2);
    await world.deliver();
    expect(recipientsOf("Booking unknown")).toEqual(addressesOf(colleague, manager, admin));
    expect(recipientsOf("Booked")).toEqual(addressesOf(operator, colleague));
  });

  test("with an expiring quote are its owner, or the whole desk if it has none", async () => {
    const { recipientsOf } = await withMail(personally);
    const expiresAt = plusMs(clock.read(), 30 * minuteMs);
    const [owned, loose] = [await world.lateShipment(), await world.lateShipment()];
    await world.assign(owned.caseId, colleague);
    for (const { caseId } of [owned, loose]) await world.quote(caseId, "manual", { expiresAt });
    await warnOfExpiries(world.services);
    await world.deliver();

    const warned = ({ caseId }) => recipientsOf(`Quote about to expire: USD 4,200.00 on ${caseId}`);
    expect(warned(owned)).toEqual(addressesOf(colleague));
    expect(warned(loose)).toEqual(addressesOf(operator, colleague, manager, admin));
  });

  test("do not include somebody who was disabled while the mail waited", async () => {
    const { recipientsOf } = await withMail(personally);
    const leaver = await world.person("manager");
    await world.cardFor("manual");
    await ok(admin.put(`users/${leaver.user.id}/disabled`, { disabled: true }));
    await world.deliver();
    expect(recipientsOf("Approval")).toEqual(addressesOf(colleague, manager, admin));
    expect(await world.outbox("?status=withdrawn")).toMatchObject([
      { recipient: leaver.user.email },
    ]);
  });

  test("with a test are the admin who asked for it", async () => {
    const { recipientsOf } = await withMail({ toPeopleConcerned: true });
    const reached = [admin.user.email, "desk@example.com"];
    expect(await world.sendTest("mail")).toEqual({ delivered: true, reached, error: null });
    expect(recipientsOf("A test")).toEqual(reached);
  });
});

test("a test of the desk's own channel goes to the admin, and tries the inbox too", async () => {
  const closed = await startMailServer();
  const imap = { port: closed.port, tls: "none", user: "scx", password: "a secret" };
  await withMail({ to: [], imap });
  await closed.goDown();
  expect(await world.sendTest("mail")).toEqual({
    delivered: true,
    reached: [admin.user.email],
    error: null,
    inbox: { error: "The connection was refused." },
  });
});

test("one refused address neither holds up the others nor makes them get it twice", async () => {
  const { recipientsOf } = await withMail(
    { to: ["gone@example.com", "desk@example.com"] },
    {
      onRcptTo: ({ address }, _session, done) =>
        done(address.startsWith("gone") ? smtpRefusal(550, "5.1.1 No such user") : null),
    },
  );
  await world.cardFor("manual");
  for (let round = 0; round < 3; round += 1) {
    await world.deliver();
    clock.advance(minuteMs);
  }
  expect(recipientsOf("Approval")).toEqual(["desk@example.com"]);
  expect(await world.outbox("?status=waiting")).toMatchObject([
    { recipient: "gone@example.com", remark: "The mail server refused the recipient (550 5.1.1)." },
  ]);
});

test.each([
  ["has no TLS", "starttls", {}, "refused to start TLS (500). Check the port"],
  [
    "has a certificate of its own making",
    "starttls",
    await selfSigned(),
    "certificate is not trusted",
  ],
  [
    "has such a one from the first byte",
    "implicit",
    { ...(await selfSigned()), secure: true },
    "certificate is not trusted",
  ],
  ["does not begin with TLS", "implicit", {}, "Check the port and the kind of encryption"],
])("a server that %s gets neither the password nor the mail", async (_, tls, options, cause) => {
  const signIns = [];
  const onAuth = (given, _session, done) => done(null, { user: signIns.push(given) });
  const { mails } = await withMail(
    { tls, user: "scx", password: "a secret" },
    { ...options, onAuth, allowInsecureAuth: true },
  );
  expect((await world.sendTest("mail")).error).toContain(cause);
  expect([signIns, mails]).toEqual([[], []]);
});

test("a server that talks for ever is cut off", async () => {
  const server = createServer((socket) => {
    const drip = setInterval(() => socket.write("220-One moment\r\n"), 10);
    socket.on("error", () => {}).on("close", () => clearInterval(drip));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => once(server.close(), "close"));

  await withMail({ port: server.address().port, timeoutMs: 200 });
  expect((await world.sendTest("mail")).error).toContain("No answer came in time.");
});
