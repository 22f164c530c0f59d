import { once } from "node:events";
import { connect } from "node:net";
import { createTransport, type NodemailerError, type Transporter } from "nodemailer";
import type { Channel, DeliveryError } from "../domain/notify/channel.ts";
import type { Message } from "../domain/notify/message.ts";
import { escapeMarkup } from "../domain/notify/safe-text.ts";
import { unreachable } from "./reach.ts";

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

/** The probe connects, agrees TLS and signs in, but sends no mail. */
export function mailProbe(settings: MailSettings): Channel["probe"] {
  return () => withMailServer(settings, (transport) => transport.verify());
}

async function withMailServer(
  { host, port, tls, user, password, timeoutMs }: MailSettings,
  use: (transport: Transporter) => Promise<unknown>,
): Promise<DeliveryError | null> {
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
}: NodemailerError): DeliveryError | null {
  // Only the status, such as "550 5.1.1", is kept, since the words after it may echo a secret.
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

const footer = "Sent by Exception Commander. Nothing can be approved from a message or by a reply.";

function textOf({ summary, facts, link }: Message): string {
  const lines = facts.map(({ label, value }) => `${label}: ${value}`).join("\n");
  return [summary, lines, `${link.label}: ${link.url}`, footer].join("\n\n");
}

// Mail programs drop style sheets, so each element carries its own.
const styles = {
  page: "max-width:560px;margin:0 auto;padding:24px 16px;font:15px/1.5 system-ui,Arial,sans-serif",
  title: "margin:0 0 8px;font-size:19px;line-height:1.3",
  label: "padding:3px 20px 3px 0;text-align:left;vertical-align:top;font-weight:400;color:#667085",
  value: "overflow-wrap:anywhere",
  button:
    "display:inline-block;margin:8px 0;padding:10px 18px;border-radius:6px;" +
    "background:#2f4fd0;color:#ffffff;font-weight:600;text-decoration:none",
  footer: "font-size:12px;color:#667085",
};

function htmlOf({ title, summary, facts, link }: Message): string {
  const rows = facts.map(
    ({ label, value }) =>
      `<tr><th scope="row" style="${styles.label}">${label}</th>` +
      `<td style="${styles.value}">${escapeMarkup(value)}</td></tr>`,
  );
  return `<!doctype html>
<html lang="en">
<head><meta name="viewport" content="width=device-width"><title>${escapeMarkup(title)}</title></head>
<body><div style="${styles.page}">
<h1 style="${styles.title}">${escapeMarkup(title)}</h1>
<p>${escapeMarkup(summary)}</p>
<table>${rows.join("\n")}</table>
<p><a href="${link.url}" style="${styles.button}">${link.label}</a></p>
<p style="${styles.footer}">${footer}</p>
</div></body>
</html>`;
}
