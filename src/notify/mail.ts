import { once } from "node:events";
import { connect } from "node:net";
import { createTransport, type NodemailerError, type Transporter } from "nodemailer";
import type { Channel, Setback } from "../domain/notify/channel.ts";
import { htmlOf, textOf } from "./mail-body.ts";
import { unreachable } from "./unreachable.ts";

export interface MailSettings {
  host: string;
  port: number;
  tls: "starttls" | "implicit" | "none";
  user?: string;
  password?: string;
  from: string;
  timeoutMs: number;
}

export function mailSender(settings: MailSettings): Channel["send"] {
  const { from } = settings;
  return (message, recipient) =>
    withMailServer(settings, (transport) =>
      transport.sendMail({
        from: { name: "Exception Commander", address: from },
        to: { name: "", address: recipient ?? "" },
        messageId: `<${message.id}@${from.split("@")[1]}>`,
        headers: { "Auto-Submitted": "auto-generated" },
        subject: message.title,
        text: textOf(message),
        html: htmlOf(message),
      }),
    );
}

/** Connects, agrees TLS and signs in. */
export function mailProbe(settings: MailSettings): Channel["probe"] {
  return () => withMailServer(settings, (transport) => transport.verify());
}

async function withMailServer(
  { host, port, tls, user, password, timeoutMs }: MailSettings,
  use: (transport: Transporter) => Promise<unknown>,
): Promise<Setback | null> {
  const security = {
    secure: tls === "implicit",
    requireTLS: tls === "starttls",
    ignoreTLS: tls === "none",
    auth: user === undefined ? undefined : { user, pass: password },
  };

  // The socket is ours so that one deadline ends it. A slow drip would outlast an idle time-out.
  const deadline = AbortSignal.timeout(timeoutMs);
  const connection = connect({ host, port, signal: deadline }).on("error", () => {});
  try {
    await once(connection, "connect");
    await use(createTransport({ host, port, connection, ...security }));
    return null;
  } catch (error) {
    return refusalIn(error as NodemailerError) ?? unreachable(error, deadline);
  } finally {
    connection.destroy();
  }
}

function refusalIn({
  code,
  command = "",
  response = "",
  message,
}: NodemailerError): Setback | null {
  // Such as "550 5.1.1", and none of the words after it.
  const [status] = /^\d{3}([ -]\d\.\d{1,3}\.\d{1,3})?/.exec(response) ?? [];
  const what = refusedAt[code === "EAUTH" ? "AUTH" : command] ?? "the connection";
  if (status) return { error: `The mail server refused ${what} (${status}).` };

  // nodemailer puts its own code in place of the one that TLS gave.
  if (/certificate|altnames/i.test(message)) {
    return { error: "The mail server's certificate is not trusted." };
  }
  if (/SSL|TLS/.test(message)) {
    return { error: "No secure connection could be agreed. Check `port` and `tls`." };
  }
  return null;
}

const refusedAt: Record<string, string> = {
  AUTH: "the user and password",
  STARTTLS: "to start TLS",
  "MAIL FROM": "the sender",
  "RCPT TO": "the recipient",
  DATA: "the message",
};
