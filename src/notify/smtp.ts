import { once } from "node:events";
import { connect } from "node:net";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import type { NodemailerError } from "nodemailer";
import SMTPConnection, {
  type SMTPConnectionCustomAuthContext,
} from "nodemailer/lib/smtp-connection";
import type { AddressGuard } from "../carriers/address-guard.ts";
import type { Mailbox, SendResult } from "../domain/mail/mailbox.ts";
import type { DeliveryError } from "../domain/notify/channel.ts";
import { composeEml, faultInLetter } from "../feeds/mail/compose.ts";
import type { MailLogin } from "./mail-login.ts";
import { unreachable } from "./reach.ts";

export interface SmtpServer {
  host: string;
  port: number;
  tls: "starttls" | "implicit" | "none";
  ehloName: string;
  login: MailLogin | null;
  timeoutMs: number;
  guard?: AddressGuard;
}

interface Submission {
  from: string | false;
  to: string[];
  bytes: Uint8Array;
}

type Failure = Exclude<SendResult, { kind: "accepted" }> & { reason: string };

export function letterSender(server: SmtpServer): Mailbox["send"] {
  return async (letter) => {
    const fault = faultInLetter(letter, { isDraft: false });
    if (fault) return { kind: "refused", reason: fault };

    const bytes = await composeEml(letter, { isDraft: false });
    const failure = await submit(server, { from: letter.from.address, to: [letter.to], bytes });
    if (failure?.kind === "unknown") return { kind: "unknown", cause: failure.cause };
    return failure ?? { kind: "accepted" };
  };
}

/** The probe connects, agrees TLS and signs in, but sends no mail. */
export async function probeSmtp(server: SmtpServer): Promise<DeliveryError | null> {
  const failure = await submit(server, null);
  return failure && { error: failure.reason };
}

/**
 * One attempt on a connection of its own. This is nodemailer's bare connection and not its
 * transport, so nothing retries, and we know whether the dot that ends the data may have left.
 */
export async function submit(server: SmtpServer, mail: Submission | null): Promise<Failure | null> {
  const { host, port, tls, ehloName, login, timeoutMs, guard } = server;
  const barred = guard?.refusalOf(host);
  if (barred) return { kind: "not_sent", reason: barred };

  const deadline = AbortSignal.timeout(timeoutMs);
  // A message with no time left for its answer would be in doubt for no reason.
  const lastCall = performance.now() + timeoutMs * 0.8;

  const credential = await login?.credential(timeoutMs / 2);
  if (credential?.kind === "none") return { kind: "not_sent", reason: credential.reason };

  // The socket is ours so that one deadline ends it. A slow drip would outlast an idle time-out.
  const socket = connect({ host, port, lookup: guard?.lookup }).on("error", () => {});
  const smtp = new SMTPConnection({
    connection: socket,
    host,
    port,
    name: ehloName,
    secure: tls === "implicit",
    requireTLS: tls === "starttls",
    ignoreTLS: tls === "none",
    greetingTimeout: 2 * timeoutMs,
    // Under the name XOAUTH2, nodemailer would pass this over and send the token as a password.
    customAuth: { TOKEN: presentToken },
  });

  let mayHaveEnded = false;
  // This is read only once the server asks for the data, and the dot follows its end.
  function* data(bytes: Uint8Array) {
    if (performance.now() > lastCall) throw new TooLate();
    yield bytes;
    mayHaveEnded = true;
  }

  async function converse(): Promise<void> {
    await once(socket, "connect", { signal: deadline });
    await promisify(smtp.connect).call(smtp);
    if (credential && credential.kind !== "none" && smtp.allowsAuth) {
      const method = credential.kind === "token" && "TOKEN";
      await promisify(smtp.login).call(smtp, { method, user: login?.user, pass: credential.value });
    }
    if (!mail) return;
    const { from, to, bytes } = mail;
    const answer = await promisify(smtp.send).call(smtp, { from, to }, Readable.from(data(bytes)));
    // nodemailer takes any line that starts with a 2 for a yes.
    if (!/^2\d\d\b/.test(answer.response)) throw new Error("The answer is not SMTP");
  }

  const interrupted = new Promise<never>((_, reject) => {
    smtp.on("error", reject);
    // After a freeze, timers run before sockets are read, and the answer may be lying there.
    deadline.addEventListener("abort", () => setImmediate(reject, new TooLate()));
  });
  try {
    await Promise.race([converse(), interrupted]);
    smtp.quit();
    return null;
  } catch (caught) {
    const error = caught as NodemailerError;
    if (credential?.kind === "token" && error.code === "EAUTH") credential.forget();
    const refusal = refusalIn(error, credential?.kind === "token");
    if (refusal) return refusal;

    const reason = troubleIn(error, deadline);
    if (!mayHaveEnded) return { kind: "not_sent", reason };
    return {
      kind: "unknown",
      cause: error instanceof TooLate ? "timeout" : "connection_lost",
      reason,
    };
  } finally {
    socket.destroy();
    smtp.close();
  }
}

class TooLate extends Error {}

async function presentToken({ auth, sendCommand }: SMTPConnectionCustomAuthContext) {
  const { user, pass } = auth.credentials;
  const proof = Buffer.from(`user=${user}\x01auth=Bearer ${pass}\x01\x01`).toString("base64");
  let answer = await sendCommand(`AUTH XOAUTH2 ${proof}`);
  // A server that refuses the token first explains itself, and waits for an empty line.
  if (answer.status === 334) answer = await sendCommand("");
  if (answer.status !== 235) throw new Error("The token was refused");
}

const partsOfMail: Record<string, string> = {
  "MAIL FROM": "the sender",
  "RCPT TO": "the recipient",
  DATA: "the message",
};

/** An answer of 4xx or 5xx says that the server does not have the message. */
function refusalIn(
  { code, command = "", response = "" }: NodemailerError,
  usesToken: boolean,
): Failure | null {
  // Only the status, such as "550 5.1.1", is kept, since the words after it may echo a secret.
  const [status] = /^[45]\d\d\b([ -]\d\.\d{1,3}\.\d{1,3})?/.exec(response) ?? [];
  if (!status) return null;
  const notSent = (what: string): Failure => ({
    kind: "not_sent",
    reason: `The mail server ${what} (${status}).`,
  });

  if (code === "EAUTH") {
    return notSent(
      usesToken ? "does not let the app send from this mailbox" : "refused the user and password",
    );
  }
  if (command === "STARTTLS") {
    const failure = notSent("refused to start TLS");
    return { ...failure, reason: `${failure.reason} Check the port and the kind of encryption.` };
  }
  if (status.startsWith("530")) return notSent("takes mail only after a secure sign-in");

  const part = partsOfMail[command];
  if (!part) return notSent("refused the connection");
  if (status.startsWith("4")) return notSent(`cannot take ${part} just now`);
  return { kind: "refused", reason: `The mail server refused ${part} (${status}).` };
}

function troubleIn(error: NodemailerError, deadline: AbortSignal): string {
  if (error instanceof TooLate) return "No answer came in time.";
  return tlsTroubleIn(error) ?? unreachable(error, deadline).error;
}

/** The mail libraries put their own code in place of the one that TLS gave. */
export function tlsTroubleIn({ message }: Error): string | null {
  if (/certificate|altnames/i.test(message)) return "The mail server's certificate is not trusted.";
  if (/SSL|TLS/.test(message))
    return "No secure connection could be agreed. Check the port and the kind of encryption.";
  return null;
}
