import { describe, expect, onTestFinished, test } from "vitest";
import { apiRoutes } from "../../src/http/api.ts";
import { buildServer } from "../../src/http/server.ts";
import { changeSetting } from "../../src/settings/change.ts";
import { testEntry } from "../../src/settings/try-out.ts";
import { signingSecret, startMailServer, startReceiver } from "../notify/receivers.ts";
import { carrier, shareDesk } from "./shared-desk.ts";

const { desk, env, another, refusalOf } = await shareDesk();
const { user, save, change } = desk;

test.each([
  ["connectors", "manual", "http", {}, "name", "orders by phone"],
  [
    "connectors",
    "x",
    "http",
    { url: "tms.example.com", token: "t" },
    "url",
    "starts with https://",
  ],
  [
    "connectors",
    "x",
    "http",
    { url: "https://me:hush@tms.example.com", token: "t" },
    "url",
    "no password",
  ],
  ["connectors", "x", "http", { url: "https://tms.example.com" }, "token", "fill this in"],
  [
    "connectors",
    "x",
    "http",
    { url: "https://tms.example.com", token: "hush\nX: y" },
    "token",
    "line breaks",
  ],
  [
    "connectors",
    "x",
    "http",
    { url: "https://tms.example.com", token: "t", timeoutMs: 900 },
    "timeoutMs",
    "at most 300.",
  ],
  [
    "connectors",
    "x",
    "http",
    { url: "https://tms.example.com", token: "t", ignoresRepeats: true },
    "deduplicatesForSeconds",
    "fill this in",
  ],
  [
    "connectors",
    "x",
    "dcsa",
    {
      url: "https://carrier.example.com",
      "oauth.tokenUrl": "https://carrier.example.com/token?apikey=hush",
      "oauth.clientId": "c",
      "oauth.clientSecret": "hush",
    },
    "oauth.tokenUrl",
    "leave off the ?",
  ],
  ["connectors", "x", "easypost", { apiKey: "hush hush" }, "apiKey", "not an EasyPost key"],
  [
    "company",
    undefined,
    "company",
    { companyName: "A", timeZone: "CEST+2" },
    "timeZone",
    "Europe/Paris",
  ],
  [
    "mail",
    undefined,
    "password",
    { from: "a@example.com", host: "mail.example.com", tls: "none", password: "hush" },
    "tls",
    "never sent",
  ],
  [
    "mail",
    undefined,
    "google",
    { from: "a@example.com", keyFile: '{ "private_key": "hush' },
    "keyFile",
    "whole file",
  ],
  [
    "channels",
    "x",
    "email",
    { to: "a@example.com; Desk <b@example.com>" },
    "to",
    "addresses alone",
  ],
  ["webhooks", "x", "webhook", { type: "dcsa", secret: "hush!" }, "secret", "Base64"],
  ["folders", "../evidence", "folder", {}, "name", "letters, digits"],
  ["folders", "..", "folder", {}, "name", "letters, digits"],
  ["agent", undefined, "anthropic", { apiKey: "hush", budget: "0" }, "budget", "above zero"],
])(
  "a mistake in %s %s %s %j is named in the form's words",
  async (section, name, kind, answers, field, words) => {
    const refusal = await refusalOf(section, name, kind, answers);
    expect(refusal).toMatchObject({ status: 422, field, detail: expect.stringContaining(words) });
    expect(refusal.detail).not.toMatch(/hush|`/);
  },
);

describe("an address on this machine", () => {
  const refused = "ask whoever runs the server to add";
  const strictly = { env: { ...env, SCX_ALLOW_PRIVATE_ADDRESSES: "false" } };

  test("is refused as it is typed, unless the host allows it", async () => {
    const [{ settings }, tms] = [await another(strictly), await carrier()];
    const saving = async (url) =>
      changeSetting(
        settings,
        user,
        await change("connectors", "near", "http", { url, token: "t" }),
      );
    await expect(saving(tms.url)).rejects.toThrow(
      `${refused} 127.0.0.1 to SCX_ALLOW_PRIVATE_ADDRESSES`,
    );
    await expect(saving(tms.url.replace("127.0.0.1", "localhost"))).rejects.toThrow("https://");
  });

  test.each(["127.0.0.1", "localhost"])(
    "is not connected to as %s, by any protocol",
    async (host) => {
      const connections = [];
      const count = (session, done) => {
        connections.push(session);
        done();
      };
      const [receiver, smtp] = [await startReceiver(), await startMailServer({ onConnect: count })];
      const url = `http://${host}:${receiver.port}`;
      const oauth = {
        "oauth.tokenUrl": `${url}/token`,
        "oauth.clientId": "c",
        "oauth.clientSecret": "hush",
      };
      const mail = {
        from: "desk@example.com",
        host,
        port: smtp.port,
        tls: "none",
        password: "hush",
      };
      const entries = [
        ["connectors", "near", "dcsa", { url, ...oauth }],
        ["trackers", "near", "terminal49", { url, apiKey: "hush-hush" }],
        ["channels", "chat", "slack", { url }],
        ["channels", "erp", "webhook", { url, secret: signingSecret }],
        ["mail", undefined, "password", { ...mail, "imap.port": smtp.port, "imap.tls": "none" }],
      ];
      for (const [section, name, kind, answers] of entries) {
        await save(section, name, kind, answers);
        onTestFinished(() => save(section, name));
      }

      const { settings, services } = await another(strictly);
      const results = [];
      for (const [section, name] of entries)
        results.push(...(await testEntry(settings, user, { section, name })).results);
      expect(results).toHaveLength(6);
      for (const { message } of results) expect(message).toContain(`${refused} ${host} to`);
      const { carrier: near } = services.connectors.find(({ profile }) => profile.name === "near");
      expect(await near.cancel({ bookingReference: "B-1" })).toMatchObject({ kind: "not_sent" });
      expect([receiver.requests, connections]).toEqual([[], []]);
    },
  );
});

test("the demo has none of these routes", async () => {
  const parts = {
    access: desk.access,
    services: desk.workspace.services,
    settings: desk.workspace.settings,
  };
  const routes = apiRoutes({ ...parts, demo: { isPublic: true } });
  const server = await buildServer({ access: desk.access, logger: desk.workspace.log, routes });
  onTestFinished(() => server.close());
  const urls = server.declaredRoutes.map(({ url }) => url);
  expect(urls).toContain("/api/v1/policy");
  expect(urls.filter((url) => url.includes("settings"))).toEqual([]);
});
