import { conflict, invalid, type Refusal, tooLarge } from "../refusal.ts";

/** The e-mail or document that a quote came in. Its bytes are kept under their hash, unread. */
export interface Attachment {
  id: string;
  caseId: string;
  optionId: string;
  /** As its sender wrote it, so it goes into no statement and no header. */
  fileName: string;
  sizeBytes: number;
  sha256: string;
}

const megabytesMax = 10;

export const attachmentLimits = {
  bytesMax: megabytesMax * 1024 * 1024,
  perOptionMax: 10,
  /** What quotes come as. None is a program or a web page, which a colleague might then open. */
  extensions: ["pdf", "eml", "msg", "txt", "png", "jpg", "jpeg", "xlsx"],
};

export const attachmentTooLarge = tooLarge(
  "file_too_large",
  `The file is over the limit of ${megabytesMax} MB. Attach only the pages with the quote.`,
  "file",
);

export function extensionOf(fileName: string): string | undefined {
  return attachmentLimits.extensions.find((each) => fileName.toLowerCase().endsWith(`.${each}`));
}

export function fileRefusal(fileName: string, sizeBytes: number): Refusal | null {
  if (sizeBytes > attachmentLimits.bytesMax) return attachmentTooLarge;
  if (sizeBytes === 0) return invalid("file_empty", "The file is empty.", "file");
  if (extensionOf(fileName)) return null;

  const endings = attachmentLimits.extensions.map((each) => `.${each}`);
  const list = new Intl.ListFormat("en", { type: "disjunction" }).format(endings);
  return invalid("file_type_not_allowed", `Attach a file whose name ends in ${list}.`, "file");
}

export function roomRefusal(onOption: Attachment[]): Refusal | null {
  const { perOptionMax } = attachmentLimits;
  if (onOption.length < perOptionMax) return null;
  return conflict("too_many_attachments", `A quote holds ${perOptionMax} files at most.`);
}
