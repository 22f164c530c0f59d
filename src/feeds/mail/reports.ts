// Recognises mail that a machine wrote: automatic replies, receipts and delivery reports.
import type { Bounce } from "../../domain/mail/mailbox.ts";
import type { MailFile } from "./documents.ts";

/** A message of either file format, opened but not yet read. */
export interface OpenedMail {
  /** The first value of each, by its name in lower case. */
  headers: Map<string, string>;
  from: string | null;
  subject: string;
  date: string | null;
  text: string;
  files: MailFile[];
  /** What Outlook takes it for, such as "REPORT.IPM.Note.NDR". */
  outlookClass?: string;
}

export function messageIdsIn(header = ""): string[] {
  return header.match(/<[!-;=?-~]{1,900}>/g) ?? [];
}

type HeaderMarks = Record<string, RegExp>;

const automaticHeaders: HeaderMarks = {
  "auto-submitted": /^(?!no\b|auto-generated\b)/i,
  "x-autoreply": /^(?!no\b|false\b)/i,
  "x-autorespond": /^/,
  precedence: /^(auto[_-]reply|junk)\b/i,
  "content-type": /^multipart\/report\b/i,
};

/** "Precedence: list" is not here, since a shared address adds it to what people write. */
const generatedHeaders: HeaderMarks = {
  "auto-submitted": /^auto-generated\b/i,
  precedence: /^bulk\b/i,
};

function isMarked({ headers }: OpenedMail, marks: HeaderMarks): boolean {
  return Object.entries(marks).some(([name, mark]) => {
    const value = headers.get(name);
    return value !== undefined && mark.test(value);
  });
}

export function isAutomatic(mail: OpenedMail): boolean {
  const isOutlookReport = /^REPORT\.|\.Rules\./i.test(mail.outlookClass ?? "");
  return isMarked(mail, automaticHeaders) || isFromMailServer(mail) || isOutlookReport;
}

export function isGenerated(mail: OpenedMail): boolean {
  return isMarked(mail, generatedHeaders);
}

function isFromMailServer({ from }: OpenedMail): boolean {
  return /^(mailer-daemon|postmaster|microsoftexchange\w{32})(@|$)/.test(from ?? "");
}

const failureSubject =
  /undeliver|not delivered|fail(ed|ure)|returned mail|unzustellbar|no se puede entregar|non remis/i;
const delaySubject = /^(warning|delivery delayed|delayed mail)|\(delay\)/i;

export function bounceIn(mail: OpenedMail): Bounce | null {
  const { headers, subject, text, outlookClass = "" } = mail;
  const isReport = /^multipart\/report\b/i.test(headers.get("content-type") ?? "");
  if (!isReport && !isFromMailServer(mail) && !/\.NDR$/i.test(outlookClass)) return null;

  const status = partOf(mail, /^message\/(global-)?delivery-status$/);
  const returned = partOf(mail, /^(message\/(rfc822|global(-headers)?)|text\/rfc822-headers)$/);
  const [messageId = null] = [
    fieldIn(returned.split("\n\n")[0], "Message-ID"),
    fieldIn(status, "X-Original-Message-ID"),
    fieldIn(text, "Message-ID"),
    headers.get("in-reply-to"),
  ].flatMap((field) => messageIdsIn(field));

  if (fieldIn(status, "Action")) {
    const failed = status
      .split("\n\n")
      .find((each) => /^failed/i.test(fieldIn(each, "Action") ?? ""));
    if (!failed) return null;
    // Where only one member of a shared address failed, this names that member.
    return {
      messageId,
      recipient: addressIn(fieldIn(failed, "Final-Recipient")),
      isStandard: true,
    };
  }
  const isFailure = /\.NDR$/i.test(outlookClass) || failureSubject.test(subject);
  if (
    !isFailure ||
    delaySubject.test(subject) ||
    /disposition-notif/i.test(headers.get("content-type") ?? "")
  ) {
    return null;
  }
  const recipient = headers.get("x-failed-recipients") ?? /^<(\S+)>:/m.exec(text)?.[1];
  return { messageId, recipient: addressIn(recipient), isStandard: false };
}

/** Headers come first, so the start of a part is enough. */
function partOf({ files }: OpenedMail, type: RegExp): string {
  const part = files.find(({ mimeType = "" }) => type.test(mimeType));
  return part?.content.toString("utf8", 0, 100_000).replaceAll("\r", "") ?? "";
}

function fieldIn(fields: string | undefined, name: string): string | undefined {
  return new RegExp(`^${name}:(.*(?:\\n[ \\t].*)?)`, "im").exec(fields ?? "")?.[1]?.trim();
}

function addressIn(field = ""): string | null {
  const [address] =
    /[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[a-z\d.-]{1,253}/i.exec(field.slice(0, 1000)) ?? [];
  return address?.toLowerCase() ?? null;
}
