// Opens a message in either of the forms that mail programs save: .eml, and Outlook's .msg.
import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import PostalMime from "postal-mime";
import { decodeText, isEncoding } from "../text.ts";
import { isPdf, type MailFile } from "./documents.ts";
import { textOfHtml } from "./html.ts";
import { openIsolated } from "./isolated.ts";
import type { OpenedMail } from "./reports.ts";

/** The result is "other" for a file that is no message at all. */
export async function openMail(
  file: MailFile,
  deadline: AbortSignal,
): Promise<OpenedMail | "damaged" | "other"> {
  const { content, mimeType } = file;
  if (isOutlookMessage(content)) return (await openOutlook(content, deadline)) ?? "damaged";

  const bytes = asItWasSent(content);
  const opening = bytes.toString("latin1", 0, 256 * 1024);
  const [preamble = ""] = /^\s*(From \S+ .*\r?\n)?/.exec(opening) ?? [];
  if (mimeType !== "message/rfc822" && !startsWithHeaders(opening.slice(preamble.length)))
    return "other";
  return openEml(bytes.subarray(preamble.length)).catch(() => "damaged");
}

/** An editor may have added a byte-order mark, or ended each line with a carriage return alone. */
function asItWasSent(content: Buffer): Buffer {
  const bytes = getBOMEncoding(content) ? Buffer.from(decodeText(content) ?? "") : content;
  if (bytes.includes("\n")) return bytes;
  return Buffer.from(bytes.toString("latin1").replaceAll("\r", "\n"), "latin1");
}

function isOutlookMessage(content: Buffer): boolean {
  const isOfficeFile = content.toString("latin1", 0, 4) === "\xD0\xCF\x11\xE0";
  return isOfficeFile && content.includes("__substg1.0_", 0, "utf16le");
}

/** A plain quote may well start with "From: Shanghai" and "To: Hamburg", and is no message. */
function startsWithHeaders(opening: string): boolean {
  const [head = "", body] = opening.split(/\r?\n\r?\n/, 2);
  if (!/^[\w-]+:/.test(head)) return false;
  if (/^(message-id|mime-version|content-type|return-path):|^received:\s(from|by)\s/im.test(head))
    return true;
  const isAllHeaders = head.split("\n").every((line) => /^([\w-]+:|[ \t])/.test(line));
  return (
    isAllHeaders &&
    body !== undefined &&
    /^from:.*@/im.test(head) &&
    /^(subject|date):/im.test(head)
  );
}

async function openEml(bytes: Uint8Array | string): Promise<OpenedMail> {
  const mail = await PostalMime.parse(bytes, { forceRfc822Attachments: true, maxPartCount: 1000 });
  const files = mail.attachments.map(({ filename, mimeType, content, contentId }) => ({
    fileName: filename ?? (mimeType === "message/rfc822" ? "Attached message" : "Attachment"),
    mimeType,
    content: Buffer.from(content as ArrayBuffer),
    isInBody: Boolean(contentId && mail.html?.includes(`cid:${contentId.replace(/[<>]/g, "")}`)),
  }));
  return {
    headers: new Map(mail.headers.toReversed().map(({ key, value }) => [key, value])),
    from:
      (mail.from?.address || mail.from?.name.match(/^mailer-daemon$/i)?.[0])?.toLowerCase() ?? null,
    subject: mail.subject ?? "",
    date: mail.date ?? null,
    text: bodyOf(mail.html, mail.text),
    // Logos and signatures are not attachments to whoever reads the message.
    files: files.filter(({ isInBody, content }) => !isInBody || isPdf(content)),
  };
}

/** The HTML is what the sender saw. The plain text beside it often has its tables in pieces. */
function bodyOf(html: string | undefined, plain = ""): string {
  return (html ? textOfHtml(html) : null) ?? plain;
}

/** The code pages whose labels are not "windows-" and the number. */
const encodingsByCodePage: Record<number, string> = {
  65001: "utf-8",
  20127: "us-ascii",
  28591: "iso-8859-1",
  28592: "iso-8859-2",
  28605: "iso-8859-15",
};

async function openOutlook(content: Buffer, deadline: AbortSignal): Promise<OpenedMail | null> {
  const opened = await openIsolated("outlook", content, deadline);
  if (!opened) return null;
  const { fields, files } = opened;

  // Outlook keeps the headers that a message came with. One that was written there has none.
  const headerLines = (fields.headers ?? "").replace(/^Microsoft Mail Internet Headers.*\r?\n/, "");
  const { headers, from, date } = await openEml(
    `${headerLines.trim().split(/\r?\n\r?\n/)[0]}\r\n\r\n`,
  );
  if (fields.messageId) headers.set("message-id", fields.messageId);
  const sender = [fields.senderSmtpAddress, fields.senderEmail].find((each) => each?.includes("@"));

  const codePage = fields.internetCodepage ?? 65001;
  const encoding = encodingsByCodePage[codePage] ?? `windows-${codePage}`;
  const html = fields.html && isEncoding(encoding) ? decodeText(fields.html, encoding) : null;
  return {
    headers,
    from: from ?? sender?.toLowerCase() ?? null,
    subject: fields.subject ?? "",
    date: date ?? fields.clientSubmitTime ?? null,
    text: bodyOf(fields.bodyHtml ?? html ?? undefined, fields.body),
    files: files.map(({ fileName, content }) => ({
      fileName: fileName ?? "Attachment",
      content: Buffer.from(content),
    })),
    outlookClass: fields.messageClass,
  };
}
