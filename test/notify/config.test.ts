import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readConfig } from "../../src/cli/config.ts";
import { signingSecret } from "./receivers.ts";

const folder = await mkdtemp(join(tmpdir(), "scx-config-"));
afterAll(() => rm(folder, { recursive: true }));

async function configWith(channels) {
  const path = join(folder, "scx.json");
  await writeFile(path, JSON.stringify({ notifications: { channels } }));
  return readConfig(path);
}
const read = async (desk) => (await configWith({ desk })).notifications;

const mail = {
  type: "email",
  host: "mail.example.com",
  from: "a@example.com",
  to: ["b@example.com"],
};
const webhook = { type: "webhook", url: "https://erp.example.com/hush", secret: signingSecret };

test("a channel takes every event unless it chooses, and shows no more than its host", async () => {
  const { channels, quoteWarningMinutes } = await read(webhook);
  expect(quoteWarningMinutes).toBe(120);
  expect(channels[0].profile.events).toHaveLength(6);
  expect(channels[0].profile.host).toBe("erp.example.com");
  expect(JSON.stringify(channels)).not.toMatch(/hush|whsec/);
});

const microsoft = { provider: "microsoft", tenantId: "t", clientId: "c", clientSecret: "hush" };

test("the first e-mail channel is the desk's mailbox, and alone needs no recipients", async () => {
  const desk = { ...mail, to: [] };
  const { mailbox } = await configWith({ webhook, desk, other: { ...mail, port: 465 } });
  expect(mailbox).toMatchObject({
    from: { name: "Logistics desk", address: "a@example.com" },
    endpoint: "smtp://mail.example.com:587",
    inbox: null,
  });
  expect((await configWith({ webhook })).mailbox).toBeUndefined();
  await expect(configWith({ mail, desk })).rejects.toThrow("would reach nobody");
  const reading = { ...mail, oauth: microsoft, imap: {} };
  await expect(configWith({ mail, reading })).rejects.toThrow("only from the first");
});

test.each([
  [{ oauth: microsoft }, "smtp.office365.com", "outlook.office365.com"],
  [
    { oauth: { provider: "google", clientId: "c", clientSecret: "s", refreshToken: "r" } },
    "smtp.gmail.com",
    "imap.gmail.com",
  ],
  [
    { host: "smtp.gmail.com", user: "a@example.com", password: "p" },
    "smtp.gmail.com",
    "imap.gmail.com",
  ],
])("%j needs no further host", async (signIn, smtp, imap) => {
  const desk = { type: "email", from: "a@example.com", imap: {}, ...signIn };
  expect((await configWith({ desk })).mailbox).toMatchObject({
    endpoint: `smtp://${smtp}:587`,
    inbox: { name: `a@example.com at ${imap}, INBOX`, pollMs: 30_000 },
  });
});

test.each([
  [{ ...mail, host: undefined }, "needs `host`"],
  [{ ...mail, ehloName: "laptop" }, "a full name"],
  [{ ...mail, ehloName: "127.0.0.1" }, "a full name"],
  [{ ...mail, imap: {} }, "to fetch replies"],
  [{ ...mail, user: "me", password: "hush", imap: { tls: "none" } }, "must not send a password"],
  [{ ...mail, oauth: microsoft, tls: "none" }, "must not send a password or token"],
  [{ ...mail, oauth: microsoft, user: "me", password: "hush" }, "and not both"],
  [{ ...mail, oauth: { ...microsoft, clientSecret: undefined } }, "needs `clientSecret`"],
  [{ ...mail, oauth: { ...microsoft, tokenUrl: "http://example.com/hush" } }, "an https address"],
  [{ ...mail, oauth: { provider: "google", refreshToken: "hush" } }, "needs either"],
  [
    {
      ...mail,
      oauth: { provider: "google", serviceAccount: { client_email: "a", private_key: "hush" } },
    },
    "as Google's file has it",
  ],
  [{ ...mail, to: ["b@example.com, c@example.com"] }, "an e-mail address alone"],
  [{ ...mail, from: "Desk <a@example.com>" }, "an e-mail address alone"],
  [{ ...mail, host: "smtp://me:hush@mail.example.com" }, "a host name alone"],
  [{ ...mail, password: "hush" }, "both `user` and `password`"],
  [{ ...mail, user: "me", password: "hush", tls: "none" }, "must not send a password"],
  [{ ...mail, events: ["booked"] }, "booking.booked"],
  [{ ...mail, events: [] }, "must name an event"],
  [{ ...webhook, secret: "hush hush" }, "24 bytes in Base64"],
  [{ ...webhook, secret: "whsec_hush" }, "24 bytes in Base64"],
  [{ ...webhook, url: "https://me:hush@erp.example.com" }, "no user or password"],
  [{ type: "slack", url: "hooks.example.com/hush" }, "channels.desk.url"],
  [{ type: "slack", url: "https://hooks.example.com/hush", event: [] }, '"event"'],
])("%j is refused, naming the cause and no secret", async (channel, cause) => {
  const { message } = await read(channel).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain("hush");
});
