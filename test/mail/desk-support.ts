import { randomUUID } from "node:crypto";
import { withMailConnector } from "../../src/carriers/mail/connector.ts";
import { deliverNextMail } from "../../src/desk/mail/deliver.ts";
import { readInbox } from "../../src/desk/mail/read-inbox.ts";
import { startMailServer } from "../notify/receivers.ts";
import { mailboxOf } from "../support/mailbox.ts";
import { ok, openWorld } from "../support/world.ts";

export const cargo = {
  weightKg: 90,
  packages: [{ count: 2, lengthCm: 60, widthCm: 40, heightCm: 40 }],
};

/** A world whose desk writes through a real SMTP server. Each test brings its own. */
export async function openMailWorld() {
  const world = await openWorld();
  const { services, connectors, operator } = world;
  const others = [...connectors];
  services.publicUrl = world.url;

  function setMailbox(mailbox) {
    services.mailbox = mailbox;
    connectors.splice(0, Infinity, ...withMailConnector(others, mailbox));
  }

  /** What `arrive` is given is fetched as the inbox's next message. IMAP has its own tests. */
  async function startDesk(serverOptions = {}) {
    const server = await startMailServer(serverOptions);
    const waiting = [];
    const inbox = {
      name: randomUUID(),
      async fetch(_from, take) {
        const at = world.clock.read();
        for (const bytes of waiting.splice(0)) {
          await take(
            { bytes, isTooLarge: false, receivedAt: at },
            { uidValidity: "1", lastUid: 1, at },
          );
        }
        return null;
      },
    };
    setMailbox({ ...mailboxOf(server.asChannel()), inbox });

    function arrive(headers: Record<string, string>, body: string) {
      const all = { "Message-ID": `<${randomUUID()}@example.net>`, ...headers };
      const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}`);
      waiting.push(Buffer.from(`${lines.join("\r\n")}\r\n\r\n${body}\r\n`));
      return readInbox(services, new AbortController().signal);
    }
    const answer = (mail, body: string, headers = {}) =>
      arrive(
        {
          From: mail.deliveredTo[0],
          Subject: `Re: ${mail.subject}`,
          "In-Reply-To": mail.messageId,
          ...headers,
        },
        body,
      );
    const mailsTo = ({ email }) =>
      server.mails.filter(({ deliveredTo }) => deliveredTo.includes(email));
    return { ...server, arrive, answer, mailsTo };
  }

  async function deliver() {
    await world.work();
    while ((await deliverNextMail(services)) > 0);
  }

  function addForwarder(name = "Northwind Air") {
    return ok(operator.post("forwarders", { name, email: `${randomUUID()}@example.net` }));
  }

  /** A late shipment, and a request that has gone out to one forwarder. */
  async function asked(shipmentFields = {}) {
    const shipment = await world.lateShipment({ origin: "Shanghai", cargo, ...shipmentFields });
    const forwarder = await addForwarder();
    return { ...shipment, forwarder, rfqId: await ask(shipment.caseId, forwarder) };
  }

  async function ask(caseId, forwarder) {
    const body = { forwarderIds: [forwarder.id] };
    const { items } = await ok(operator.post(`cases/${caseId}/quote-requests`, body));
    await deliver();
    return items[0].id;
  }

  const mailOf = (caseId) => ok(operator.get(`cases/${caseId}/mail`));
  const paste = (rfqId, text) => ok(operator.post(`quote-requests/${rfqId}/replies`, { text }));
  const confirm = ({ id }, fields = {}) =>
    ok(operator.post(`quote-drafts/${id}/confirmation`, fields));
  const allIn = (price: string) =>
    `All-in USD ${price}, door to door.\nETA ${world.day(5)}. Valid until ${world.day(2)}.`;

  /** The same, with their quote of USD 1,800 on a card. */
  async function onCard() {
    const story = await asked();
    const option = await confirm((await paste(story.rfqId, allIn("1,800.00"))).drafts[0]);
    return { ...story, option, card: await world.propose(story.caseId, option.id) };
  }

  async function ordered() {
    const story = await onCard();
    const { booking } = await ok(world.decide(story.card, "approve"));
    await deliver();
    return { ...story, bookingId: booking.id };
  }

  return {
    ...world,
    ...{ setMailbox, startDesk, deliver, addForwarder, ask, asked, mailOf, paste, confirm },
    ...{ allIn, onCard, ordered },
  };
}

/** A mail server's report that this message could not be delivered to that address. */
export function bounceOf(mail, recipient = mail.deliveredTo[0]): [Record<string, string>, string] {
  const headers = {
    From: "mailer-daemon@example.com",
    Subject: "Undelivered mail",
    "Content-Type": 'multipart/report; report-type=delivery-status; boundary="b"',
  };
  const status = `Reporting-MTA: dns; example.com\n\nFinal-Recipient: rfc822; ${recipient}\nAction: failed\nStatus: 5.1.1`;
  const parts = [
    "text/plain\n\nNo such user.",
    `message/delivery-status\n\n${status}\n`,
    `text/rfc822-headers\n\nMessage-ID: ${mail.messageId}\nSubject: ${mail.subject}\n`,
  ];
  return [headers, `${parts.map((part) => `--b\nContent-Type: ${part}\n`).join("")}--b--`];
}

export const tokenIn = ({ text }) => /\/forwarder#(\w+)/.exec(text)[1];
