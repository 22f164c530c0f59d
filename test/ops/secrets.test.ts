import { createHmac } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { referenceScript } from "../../scripts/agent-double/reference.ts";
import { startDouble } from "../../scripts/agent-double/service.ts";
import { openStore } from "../../src/store/open.ts";
import { runWhen } from "../agent/support.ts";
import {
  consumerKey,
  notificationSecret,
  signed,
  startDcsaCarrier,
} from "../carriers/doubles/dcsa.ts";
import { drawUpCard, openCase } from "../chaos/paperwork.ts";
import {
  secretPath,
  signingSecret,
  smtpRefusal,
  startMailServer,
  startReceiver,
} from "../notify/receivers.ts";
import { runCli } from "../support/cli.ts";
import { caller } from "../support/http.ts";
import { trackingMessage } from "../support/tracking-messages.ts";
import { ok } from "../support/world.ts";
import { installation, serve } from "./support.ts";

/** Every outside party refuses, and quotes what it was sent, as careless ones do. */
async function carelessParties() {
  const [carrier, hook] = [await startReceiver(), await startReceiver()];
  for (const party of [carrier, hook]) {
    party.answerWith((response, heard) => response.writeHead(500).end(JSON.stringify(heard)));
  }
  const mailPasswords = [];
  const mail = await startMailServer({
    allowInsecureAuth: true,
    onAuth({ password }, _session, done) {
      mailPasswords.push(password);
      done(smtpRefusal(535, `Wrong: ${password}`));
    },
  });
  const [anthropic, ocean] = [await startDouble(referenceScript), await startDcsaCarrier()];
  onTestFinished(() => Promise.all([anthropic.close(), ocean.close()]).then(() => {}));

  const url = new URL(carrier.url).origin;
  const config = {
    connectors: {
      tms: { type: "http", url, headers: { authorization: "Bearer hush-bridge" } },
      asked: { type: "http", url, headers: { authorization: "Bearer hush-asked" }, lookup: true },
      parcels: { type: "easypost", url, apiKey: "hush-easypost" },
      ocean: { type: "dcsa", ...ocean.settings },
    },
    tracking: {
      webhooks: {
        signed: { type: "hmac", secret: "hush-signing" },
        shippo: { type: "shippo", secret: "hush-in-the-address" },
      },
    },
    notifications: {
      channels: {
        slack: hook.asSlack(),
        erp: hook.asWebhook(),
        mail: mail.asChannel({ user: "scx", password: "hush-mail" }),
      },
    },
  };
  return { carrier, hook, mailPasswords, anthropic, config };
}

/** The database quotes the whole row that it refuses, as it would a session or a password's hash. */
const sealingBreaks = `
  create function hush() returns trigger language plpgsql as $$
  begin raise exception 'The leaf was refused.' using detail = 'hush-row'; end $$;
  create trigger hush before insert on leaves for each statement execute function hush();
`;

const party = { name: "Depot", street: "1 Dock Road", city: "Albany", country: "US" };
const cargo = {
  units: 240,
  from: party,
  to: party,
  weight: { value: 10, unit: "kg" },
  size: { length: 10, width: 10, height: 10, unit: "cm" },
};

test("with every kind of secret in use, the most verbose log and the doctor show none", async () => {
  const { carrier, hook, mailPasswords, anthropic, config } = await carelessParties();
  const { env: installed, ...settings } = await installation(config);
  const env = {
    ...installed,
    SCX_LOG_LEVEL: "trace",
    ANTHROPIC_API_KEY: anthropic.apiKey,
    ANTHROPIC_BASE_URL: anthropic.url,
  };
  const store = await openStore(settings);
  await sql.raw(sealingBreaks).execute(store.db).finally(store.close);
  await runCli(["agent", "provision"], env);
  const server = await serve(env);
  await expect.poll(() => server.output.stdout).toContain("#");

  const firstLink = /#(\S+)/.exec(server.output.stdout)[1];
  const admin = caller(server.url);
  const email = "admin@example.com";
  const cookies = [];
  for (const [path, body] of [
    ["join", { token: firstLink, email, password: "hush-first-password" }],
    [
      "me/password",
      { currentPassword: "hush-first-password", newPassword: "hush-second-password" },
    ],
    ["sign-in", { email, password: "hush-second-password" }],
  ]) {
    await ok(admin.post(path, body));
    cookies.push(/=([^;]+)/.exec(admin.headers.cookie)[1]);
  }
  const { secret: token } = await ok(admin.post("tokens", { name: "Test" }));
  const { link } = await ok(
    admin.post("invitations", { email: "new@example.com", role: "viewer" }),
  );
  const invitation = link.split("#")[1];

  const stranger = caller(server.url);
  await ok(stranger.post("join/preview", { token: invitation }));
  await stranger.post("sign-in", {
    email: "hush-typed-in-the-wrong-field",
    password: "hush-wrong",
  });
  await stranger.post("sign-in", '{"password": hush-broken}', {
    "content-type": "application/json",
  });
  await stranger.get("me?token=hush-query", undefined, { authorization: "Bearer hush-bad-token" });
  await stranger.get("100%?token=hush-query");

  const message = trackingMessage("x12-214", "delay", { reference: "S-2" }).toString();
  const signature = createHmac("sha256", "hush-signing").update(message).digest("hex");
  await ok(stranger.post("webhooks/signed", message, { "x-signature-256": `sha256=${signature}` }));
  await stranger.post("webhooks/signed", message, { "x-signature-256": "hush-signing" });
  await ok(stranger.post("webhooks/shippo?token=hush-in-the-address", message));
  await stranger.post("connectors/ocean/v2/booking-notifications", "{}", signed("{}"));

  const program = caller(server.url, { authorization: `Bearer ${token}` });
  const send = (route, body) => ok(program.send(...route.split(" "), body));
  const form = new FormData();
  form.set("file", new Blob([message]), "status.edi");
  await send("POST imports", form);
  const caseId = await openCase(send, "S-1");
  await send(`PUT cases/${caseId}/cargo`, cargo);
  await program.post(`cases/${caseId}/quotes`, { connectors: ["parcels"] });

  anthropic.fateOf = () => {
    throw new Error(`No good: ${anthropic.apiKey}`);
  };
  const run = await send("POST agent/sessions", { caseId });
  await runWhen(program, run.id, ({ trouble }) => trouble);
  anthropic.fateOf = () => undefined;

  const { id, digest } = await drawUpCard(send, caseId, "tms");
  const { booking } = await send(`POST proposals/${id}/decision`, { decision: "approve", digest });
  await expect.poll(async () => (await send(`GET bookings/${booking.id}`)).status).toBe("unknown");
  for (const sign of ["slack", "erp", "mail"].map((name) => `"channel":"${name}"`)) {
    await expect.poll(() => server.output.stderr).toContain(sign);
  }
  await expect.poll(() => server.output.stderr).toContain("The leaf was refused.");

  const easypostCredentials = btoa("hush-easypost:");
  const heard = JSON.stringify([carrier.requests, hook.requests, mailPasswords]);
  for (const used of ["hush-bridge", "hush-asked", easypostCredentials, secretPath, "hush-mail"]) {
    expect(heard).toContain(used);
  }

  const metrics = await send("GET metrics");
  const doctor = await runCli(["doctor"], { ...env, SCX_URL: server.url, SCX_TOKEN: token });
  expect(doctor.stdout).toContain("connector:ocean");
  await server.end("SIGTERM");

  const { stdout, stderr } = server.output;
  const pem = await readFile(join(settings.dataDir, "evidence", "signing-key.pem"), "utf8");
  const secrets = [
    ...["hush", token, invitation, ...cookies, anthropic.apiKey, pem.split("\n")[1]],
    ...[easypostCredentials, consumerKey, notificationSecret, secretPath, signingSecret.slice(6)],
    ...(settings.databaseUrl ? [new URL(settings.databaseUrl).password] : []),
  ];
  const shown = [stdout, stderr, metrics, doctor.stdout, doctor.stderr].join("\n");
  expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
  // Printing this one is the point of it, but it is no part of the log.
  expect(stderr).not.toContain(firstLink);

  const lines = stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(new Set(lines.map(({ level }) => level))).toEqual(new Set([10, 20, 30, 40, 50]));
});
