import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer, text } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { generate } from "selfsigned";
import { SMTPServer } from "smtp-server";
import { Webhook } from "standardwebhooks";
import { onTestFinished } from "vitest";

export const signingSecret = `whsec_${randomBytes(32).toString("base64")}`;
export const secretPath = `/services/T000/B000/${randomBytes(12).toString("hex")}`;

const takeIt = (response) => response.end("ok");

/** An HTTP receiver until the test ends. It can be taken down, and comes back on the same port. */
export async function startReceiver() {
  const requests = [];
  let answer = takeIt;
  const server = createServer(async (request, response) => {
    const heard = { path: request.url, headers: request.headers, body: await text(request) };
    requests.push(heard);
    answer(response, heard);
  });
  const listen = (port: number) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(0);
  const { port } = server.address();

  async function goDown() {
    if (!server.listening) return;
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    await closed;
  }
  onTestFinished(goDown);

  const url = `http://127.0.0.1:${port}${secretPath}`;
  return {
    ...{ url, port, requests, goDown },
    comeBack: () => listen(port),
    answerWith(next = takeIt) {
      answer = next;
    },
    asSlack: (settings = {}) => ({ type: "slack", url, ...settings }),
    asWebhook: (settings = {}) => ({ type: "webhook", url, secret: signingSecret, ...settings }),
    /** As a receiver would: anything that is not rightly signed throws. */
    events: () =>
      requests.map(({ body, headers }) => new Webhook(signingSecret).verify(body, headers)),
    ids: () => requests.map(({ headers }) => headers["webhook-id"]),
  };
}

/** A real SMTP server until the test ends. */
export async function startMailServer(options = {}) {
  const mails = [];
  let server: SMTPServer;

  async function listen(port: number) {
    server = new SMTPServer({
      authOptional: true,
      disableReverseLookup: true,
      closeTimeout: 1,
      disabledCommands: options.cert ? [] : ["STARTTLS"],
      async onData(stream, { envelope, secure, user, hostNameAppearsAs: ehloName }, done) {
        const deliveredTo = envelope.rcptTo.map(({ address }) => address);
        const raw = await buffer(stream);
        mails.push({ ...(await PostalMime.parse(raw)), raw, deliveredTo, secure, user, ehloName });
        done();
      },
      ...options,
    });
    // A client that refuses the certificate hangs up in the middle of the handshake.
    server.on("error", () => {});
    await once(server.listen(port, "127.0.0.1"), "listening");
    return server.server.address().port;
  }
  const port = await listen(0);
  const goDown = () => new Promise((resolve) => server.close(resolve));
  onTestFinished(goDown);

  const base = { type: "email", host: "127.0.0.1", port, tls: "none", from: "scx@example.com" };
  return {
    ...{ port, mails, goDown },
    comeBack: () => listen(port),
    asChannel: (settings = {}) => ({ ...base, to: ["desk@example.com"], ...settings }),
    recipientsOf: (subject: string) =>
      mails
        .filter((mail) => mail.subject.startsWith(subject))
        .flatMap(({ deliveredTo }) => deliveredTo)
        .sort(),
  };
}

/** A key and a certificate for 127.0.0.1, which nobody trusts unless told to. */
export async function selfSigned() {
  const pems = await generate([{ name: "commonName", value: "Test" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  return { key: pems.private, cert: pems.cert };
}

export function smtpRefusal(responseCode: number, message: string) {
  return Object.assign(new Error(message), { responseCode });
}
