import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readConfig } from "../../src/cli/config.ts";
import { signingSecret } from "./receivers.ts";

const folder = await mkdtemp(join(tmpdir(), "scx-config-"));
afterAll(() => rm(folder, { recursive: true }));

async function read(channel) {
  const path = join(folder, "scx.json");
  await writeFile(path, JSON.stringify({ notifications: { channels: { desk: channel } } }));
  return (await readConfig(path)).notifications;
}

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

test.each([
  [{ ...mail, to: [] }, "would reach nobody"],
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
