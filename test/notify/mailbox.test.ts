import { generateKeyPairSync, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import PostalMime from "postal-mime";
import { describe, expect, onTestFinished, test } from "vitest";
import { composeEml } from "../../src/feeds/mail/compose.ts";
import { mailboxOf } from "../support/mailbox.ts";
import { selfSigned, smtpRefusal, startMailServer, startReceiver } from "./receivers.ts";

const letter = {
  messageId: "<order.1@example.com>",
  from: { name: "Desk, Köln", address: "scx@example.com" },
  to: "rates@nordluft.example",
  subject: "Order SCX-1 für 出荷",
  text: "Please book.\n.\n€ 900\n",
  inReplyTo: "<quote@nordluft.example>",
};

test("a letter arrives as it was composed, from a desk with a proper name", async () => {
  const { mails, asChannel } = await startMailServer();
  expect(await mailboxOf(asChannel()).send(letter)).toEqual({ kind: "accepted" });

  const { to, ...fields } = letter;
  expect(mails).toMatchObject([{ ...fields, deliveredTo: [to], ehloName: "example.com" }]);
  const undated = (bytes) =>
    Buffer.from(bytes)
      .toString()
      .replace(/^Date: .*/m, "");
  expect(undated(mails[0].raw)).toBe(undated(await composeEml(letter, { isDraft: false })));
  expect(undated(mails[0].raw)).not.toMatch(/Auto-Submitted|X-Unsent/i);
});

test("a draft opens unsent, and needs no sender", async () => {
  const draft = await composeEml(
    { ...letter, from: { name: "Desk", address: "" } },
    { isDraft: true },
  );
  expect(draft.toString()).toMatch(/^X-Unsent: 1\r$/m);
  expect(draft.toString()).not.toMatch(/^From:/m);
});

test("no field can add a header or a recipient", async () => {
  const { mails, asChannel } = await startMailServer();
  const { send } = mailboxOf(asChannel());
  const more = "\r\nBcc: other@example.com";
  for (const field of [
    { to: letter.to + more },
    { to: "a@example.com, b@example.com" },
    { messageId: `<a@b>${more}` },
  ]) {
    expect((await send({ ...letter, ...field })).kind).toBe("refused");
  }
  const from = { ...letter.from, name: `Desk${more}` };
  await send({ ...letter, from, subject: `Order${more}`, inReplyTo: `<a@b>${more}` });
  expect(mails).toMatchObject([
    { deliveredTo: [letter.to], subject: "Order Bcc: other@example.com" },
  ]);
  expect(mails[0].raw.toString()).not.toMatch(/^(Bcc|In-Reply-To)/m);
});

test("a subject that looks encoded is shown as it was approved", async () => {
  const subject = "Order =?utf-8?Q?cancelled?=";
  const bytes = await composeEml({ ...letter, subject }, { isDraft: false });
  expect((await PostalMime.parse(bytes)).subject).toBe(subject);
});

/** A server that goes wrong at one step: it says `answer`, hangs up at "cut", or says nothing. */
async function serverFailingAt(step: string, answer: string) {
  const heard = { connections: 0 };
  const server = createServer((socket) => {
    heard.connections += 1;
    function reply(to: string, usual: string) {
      if (to !== step) socket.write(`${usual}\r\n`);
      else if (answer === "cut") socket.destroy();
      else if (answer !== "silence") socket.write(`${answer}\r\n`);
    }
    let isInData = false;
    reply("greeting", "220 Ready");
    const lines = createInterface(socket).on("error", () => {});
    lines.on("line", (line) => {
      const command = line.slice(0, 4);
      if (line === ".") reply("dot", "250 Queued");
      else if (!isInData) reply(command, command === "DATA" ? "354 Go on" : "250 OK");
      isInData ||= command === "DATA";
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const base = { type: "email", host: "127.0.0.1", tls: "none", from: "scx@example.com" };
  const timeoutMs = answer === "silence" ? 1500 : 60_000;
  const channel = { ...base, port: server.address().port, timeoutMs };
  return { heard, channel, send: mailboxOf(channel).send };
}

test.each([
  ["greeting", "cut", { kind: "not_sent" }],
  ["greeting", "554 Go away", { kind: "not_sent" }],
  ["EHLO", "cut", { kind: "not_sent" }],
  ["MAIL", "530 5.7.0 Sign in first", { kind: "not_sent" }],
  ["MAIL", "553 5.7.1 Not yours", { kind: "refused" }],
  ["RCPT", "450 4.2.0 Greylisted", { kind: "not_sent" }],
  [
    "RCPT",
    "550 5.1.1 Who?",
    { kind: "refused", reason: "The mail server refused the recipient (550 5.1.1)." },
  ],
  ["RCPT", "What?", { kind: "not_sent" }],
  ["DATA", "cut", { kind: "not_sent" }],
  ["DATA", "silence", { kind: "not_sent", reason: "No answer came in time." }],
  ["DATA", "554 No", { kind: "refused" }],
  ["dot", "451 4.3.0 Disk full", { kind: "not_sent" }],
  ["dot", "421 Closing", { kind: "not_sent" }],
  ["dot", "554 5.7.1 Spam", { kind: "refused" }],
  ["dot", "cut", { kind: "unknown", cause: "connection_lost" }],
  ["dot", "silence", { kind: "unknown", cause: "timeout" }],
  ["dot", "What?", { kind: "unknown" }],
  ["dot", "2 be or not", { kind: "unknown" }],
  ["dot", "5000 things", { kind: "unknown" }],
  ["QUIT", "cut", { kind: "accepted" }],
])("at %s, %s gives %j, on one connection", async (step, answer, result) => {
  const { send, heard } = await serverFailingAt(step, answer);
  expect(await send(letter)).toMatchObject(result);
  expect(heard.connections).toBe(1);
});

test("a wrong password, an untrusted certificate or no server leaves the letter unsent", async () => {
  const onAuth = ({ password }, _session, done) => done(smtpRefusal(535, password));
  const server = await startMailServer({
    ...(await selfSigned()),
    onAuth,
    allowInsecureAuth: true,
  });
  const send = (tls) =>
    mailboxOf(server.asChannel({ tls, user: "scx", password: "hush" })).send(letter);
  const unsent = (reason) => ({ kind: "not_sent", reason });

  expect(await send("none")).toEqual(
    unsent("The mail server refused the user and password (535)."),
  );
  expect(await send("starttls")).toEqual(unsent("The mail server's certificate is not trusted."));
  await server.goDown();
  expect(await send("none")).toEqual(unsent("The connection was refused."));
});

test.each([
  ["silence", "No answer came in time."],
  ["cut", "The connection dropped before an answer."],
])("an inbox that meets %s says so", async (answer, error) => {
  const { channel } = await serverFailingAt("greeting", answer);
  const imap = { port: channel.port, tls: "none", user: "scx", password: "hush" };
  expect(await mailboxOf({ ...channel, imap }).inbox.probe()).toEqual({ error });
});

describe("with OAuth", () => {
  const app = { clientId: "app", clientSecret: "hush" };
  const microsoft = { provider: "microsoft", tenantId: "example.com", ...app };

  async function signingInWith(oauth, issued = {}) {
    const issuer = await startReceiver();
    issuer.answerWith((response) => {
      const count = issuer.requests.length;
      const tokens = { access_token: `token-${count}`, refresh_token: `refresh-${count}` };
      response.end(JSON.stringify({ ...tokens, expires_in: 3600, ...issued }));
    });
    const revoked = new Set();
    const server = await startMailServer({
      authMethods: ["PLAIN", "XOAUTH2"],
      allowInsecureAuth: true,
      onAuth: ({ username, accessToken }, _session, done) =>
        done(
          null,
          revoked.has(accessToken)
            ? { data: { status: "401" } }
            : { user: `${username} ${accessToken}` },
        ),
    });
    const { send } = mailboxOf(server.asChannel({ oauth: { ...oauth, tokenUrl: issuer.url } }));
    const grants = () =>
      issuer.requests.map(({ body }) => Object.fromEntries(new URLSearchParams(body)));
    return {
      issuer,
      revoked,
      grants,
      send: () => send(letter),
      users: () => server.mails.map(({ user }) => user),
    };
  }

  test("an app's token is kept until the server refuses it", async () => {
    const { send, grants, users, revoked } = await signingInWith(microsoft);
    await Promise.all([send(), send()]);
    revoked.add("token-1");
    expect(await send()).toMatchObject({
      kind: "not_sent",
      reason: expect.stringContaining("let the app send"),
    });
    await send();
    expect(users()).toEqual([1, 1, 2].map((count) => `scx@example.com token-${count}`));
    expect(grants()[0]).toEqual({
      grant_type: "client_credentials",
      client_id: "app",
      client_secret: "hush",
      scope: "https://outlook.office365.com/.default",
    });
  });

  test.each([microsoft, { provider: "google", ...app }])(
    "a token from $provider that has lapsed is renewed with the newest refresh token",
    async (oauth) => {
      const { send, grants, users } = await signingInWith(
        { ...oauth, refreshToken: "first" },
        { expires_in: 1e-6 },
      );
      expect([await send(), await send()]).toEqual([{ kind: "accepted" }, { kind: "accepted" }]);
      expect(users()).toEqual(["scx@example.com token-1", "scx@example.com token-2"]);
      expect(grants()).toMatchObject([
        { grant_type: "refresh_token", refresh_token: "first" },
        { grant_type: "refresh_token", refresh_token: "refresh-1" },
      ]);
    },
  );

  test("a service account signs a request to act as the mailbox", async () => {
    const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
    const private_key = privateKey.export({ type: "pkcs8", format: "pem" });
    const serviceAccount = {
      type: "service_account",
      client_email: "desk@project.example",
      private_key,
    };
    const { send, grants, issuer } = await signingInWith({ provider: "google", serviceAccount });
    expect(await send()).toEqual({ kind: "accepted" });

    const [head, claims, signature] = grants()[0].assertion.split(".");
    const signed = Buffer.from(`${head}.${claims}`);
    expect(verify("sha256", signed, publicKey, Buffer.from(signature, "base64url"))).toBe(true);
    expect(JSON.parse(Buffer.from(claims, "base64url").toString())).toMatchObject({
      iss: "desk@project.example",
      sub: "scx@example.com",
      scope: "https://mail.google.com/",
      aud: issuer.url,
    });
  });

  test("an expired secret is named, and not repeated", async () => {
    const { send, issuer } = await signingInWith(microsoft);
    const body = { error: "invalid_client", error_description: "AADSTS7000222: hush" };
    issuer.answerWith((response) => response.writeHead(401).end(JSON.stringify(body)));
    expect(await send()).toEqual({
      kind: "not_sent",
      reason:
        "Microsoft says that the client secret has expired. Make a new one. Its code is AADSTS7000222.",
    });
  });
});
