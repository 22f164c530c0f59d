import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import { invalid, Refused, tooLarge } from "../../domain/refusal.ts";
import { untrusted } from "../../domain/text.ts";
import { instantAt } from "../../domain/time.ts";
import { Unreadable } from "../spreadsheet/workbook.ts";
import type { MailFile } from "./documents.ts";
import { mailBytesMax, mailLimits } from "./limits.ts";
import { bounceIn, isAutomatic, isGenerated, messageIdsIn, type OpenedMail } from "./reports.ts";

export { mailBytesMax };

type Attachment = ReceivedMail["attachments"][number];

const { textLengthMax, headerLengthMax, attachmentsMax } = mailLimits;

/** The parsers are loaded with the first message, so that no command waits for them. */
const parsers = async () => ({
  ...(await import("./open.ts")),
  ...(await import("./documents.ts")),
});

/** Reads a message, or a PDF, workbook or text file that stands for one. */
export async function readMail(bytes: Uint8Array, fileName = "Attachment"): Promise<ReceivedMail> {
  if (bytes.length > mailBytesMax) {
    const message =
      `The message is over ${mailBytesMax / 1024 ** 2} MB. ` +
      "Paste its text, or drop only the attachment that holds the quote.";
    throw new Refused(tooLarge("mail_too_large", message));
  }
  const { openMail, textOfFile, isPdf } = await parsers();
  const deadline = AbortSignal.timeout(mailLimits.readingMsMax);
  const file = { fileName, content: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) };

  const mail = await openMail(file, deadline);
  if (mail === "damaged")
    throw unreadable("The message is damaged. Save it again, or paste its text.");
  if (mail !== "other") return receivedFrom(mail, deadline);

  const text = await textOfFile(file, deadline);
  const attachment = attachmentOf(fileName, text);
  if (attachment.text === null) throw unreadable(attachment.problem ?? "");
  const isDocument = isPdf(file.content) || /\.(xls[xm]|[ct]sv)$/i.test(fileName);
  return isDocument ? { ...bareMail(""), attachments: [attachment] } : bareMail(attachment.text);
}

export function pastedMail(text: string): ReceivedMail {
  if (text.length > textLengthMax) {
    const message = `The text is over ${textLengthMax.toLocaleString("en")} characters. Paste the reply alone.`;
    throw new Refused(tooLarge("mail_too_large", message));
  }
  const tidy = tidyText(text);
  if (!tidy) throw unreadable("There is no text. Paste the forwarder's reply.");
  return bareMail(tidy);
}

function unreadable(message: string): Refused {
  return new Refused(invalid("mail_unreadable", message));
}

function bareMail(text: string): ReceivedMail {
  const unknown = { messageId: null, threadIds: [], from: null, subject: "", sentAt: null };
  return { ...unknown, text, attachments: [], isAutomatic: false, bounce: null };
}

async function receivedFrom(mail: OpenedMail, deadline: AbortSignal): Promise<ReceivedMail> {
  const bounce = bounceIn(mail);
  // A report's parts hold our own letter, which must not be taken for an answer to it.
  const isReport = bounce || /^multipart\/report\b/i.test(mail.headers.get("content-type") ?? "");
  const { attachments, forwarded } = await readFiles(isReport ? [] : mail.files, deadline);

  const threadIds = [mail, ...forwarded].flatMap(({ headers }) => [
    ...messageIdsIn(headers.get("in-reply-to")),
    ...messageIdsIn(headers.get("references")).reverse(),
  ]);
  const sentMs = Date.parse(mail.date ?? "");
  return {
    messageId: messageIdsIn(mail.headers.get("message-id"))[0] ?? null,
    threadIds: [...new Set(threadIds)].slice(0, mailLimits.threadIdsMax),
    from: mail.from?.includes("@") ? tidyHeader(mail.from) : null,
    subject: tidyHeader(mail.subject),
    sentAt: sentMs > 0 && sentMs < Date.UTC(3000) ? instantAt(sentMs) : null,
    text: shortened(tidyText(mail.text)),
    attachments,
    isAutomatic: isAutomatic(mail),
    isGenerated: isGenerated(mail),
    bounce,
  };
}

/** An attached message gives its body as one attachment, and its own files as further ones. */
async function readFiles(files: MailFile[], deadline: AbortSignal) {
  const { openMail, textOfFile } = await parsers();
  const attachments: Attachment[] = [];
  const forwarded: OpenedMail[] = [];
  const waiting = files.map((file) => ({ file, depth: 1 }));

  async function textOf(file: MailFile, depth: number): Promise<string | Unreadable> {
    if (deadline.aborted) return new Unreadable("was not read, because the others took too long.");
    const mail = await openMail(file, deadline);
    if (mail === "other") return textOfFile(file, deadline);
    if (mail === "damaged") return new Unreadable("is a damaged message.");
    if (depth > mailLimits.depthMax) return new Unreadable("is inside too many other messages.");
    forwarded.push(mail);
    for (const inner of mail.files) waiting.push({ file: inner, depth: depth + 1 });
    return mail.text;
  }

  for (const { file, depth } of waiting) {
    if (attachments.length === attachmentsMax) {
      const problem = `Only the first ${attachmentsMax} attachments were read.`;
      attachments.push({ fileName: "Further attachments", text: null, problem });
      break;
    }
    attachments.push(attachmentOf(file.fileName, await textOf(file, depth)));
  }
  return { attachments, forwarded };
}

function attachmentOf(name: string, content: string | Unreadable): Attachment {
  const fileName = tidyHeader(name.slice(0, 255));
  const unread = (why: string) => ({
    fileName,
    text: null,
    problem: tidyHeader(`The file ${why}`),
  });
  if (content instanceof Unreadable) return unread(content.why);

  const text = tidyText(content);
  if (!text) return unread("holds no text.");
  // A part of a price list could lack the very surcharge that applies.
  if (text.length > textLengthMax) return unread("holds too much text to read as a quote.");
  return { fileName, text, problem: null };
}

/** Characters that cannot be seen are dropped, since they can split or reorder a figure. */
function tidyText(text: string): string {
  const visible = untrusted(text)
    .untrusted.normalize("NFC")
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n")
    .replace(/[\u00A0\u202F]/g, " ")
    .replace(/(?![\t\n])[\p{Cc}\p{Cf}]/gu, "");
  const lines = visible.split("\n").map((line) => line.trimEnd());
  return lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

function tidyHeader(text: string): string {
  return tidyText(text.slice(0, headerLengthMax)).replace(/\s+/g, " ").trim();
}

/** The cut is between words, so that it leaves no part of a figure. */
function shortened(text: string): string {
  if (text.length <= textLengthMax) return text;
  const note = "\n[The rest of this message is too long to show.]";
  const start = text.slice(0, textLengthMax - note.length);
  const lineEnd = start.lastIndexOf("\n");
  return start.slice(0, lineEnd > 0 ? lineEnd : Math.max(start.lastIndexOf(" "), 0)) + note;
}
