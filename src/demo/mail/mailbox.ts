import MailComposer from "nodemailer/lib/mail-composer";
import { compareText } from "../../domain/lists.ts";
import type { Letter, Mailbox } from "../../domain/mail/mailbox.ts";
import { type Instant, plusMs, secondMs } from "../../domain/time.ts";
import { answerTo, type SimulatedForwarder, simulatedForwarders } from "./forwarders.ts";

/** A mailbox inside this process. The simulated forwarders answer, and other mail goes nowhere. */
export function simulatedMailbox(readClock: () => Instant): Mailbox {
  const unread: { bytes: Uint8Array; receivedAt: Instant }[] = [];
  let lastUid = 0;
  const nextArrived = () => unread.find(({ receivedAt }) => receivedAt <= readClock());

  return {
    from: { name: "Logistics desk", address: "desk@example.com" },
    endpoint: "simulated://localhost",
    timeoutMs: 10 * secondMs,

    async send(letter) {
      const forwarder = simulatedForwarders.find(({ email }) => email === letter.to);
      if (forwarder) {
        const receivedAt = plusMs(readClock(), forwarder.answersInSeconds * secondMs);
        const bytes = await composeReply(letter, forwarder, receivedAt);
        unread.push({ bytes, receivedAt });
        unread.sort((a, b) => compareText(a.receivedAt, b.receivedAt));
      }
      return { kind: "accepted" };
    },

    inbox: {
      name: "simulated",
      pollMs: secondMs,
      isEmpty: () => !nextArrived(),
      probe: async () => null,
      async fetch(_from, take, stop) {
        for (let mail = nextArrived(); mail && !stop.aborted; mail = nextArrived()) {
          lastUid += 1;
          const position = { uidValidity: "1", lastUid, at: mail.receivedAt };
          await take({ ...mail, isTooLarge: false }, position);
          unread.splice(unread.indexOf(mail), 1);
        }
        return null;
      },
    },
  };
}

/** As a mail program would write it, with our own message quoted below. */
function composeReply(letter: Letter, forwarder: SimulatedForwarder, at: Instant) {
  const { text, html, isAutomatic } = answerTo(letter, forwarder, at);
  const history = `${letter.from.name} wrote:\n${letter.text.replace(/^/gm, "> ")}`;
  const composer = new MailComposer({
    from: { name: forwarder.name, address: forwarder.email },
    to: letter.from,
    date: new Date(at),
    subject: `${isAutomatic ? "Automatic reply" : "Re"}: ${letter.subject}`,
    inReplyTo: letter.messageId,
    references: letter.messageId,
    headers: isAutomatic ? { "Auto-Submitted": "auto-replied" } : {},
    text: text && !isAutomatic ? `${text}\n\n${history}` : text,
    html,
  });
  return composer.compile().build();
}
