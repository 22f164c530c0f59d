import { invalid, Refused } from "../../domain/refusal.ts";
import { isJsonBehindComments } from "../json-opening.ts";
import { fileLimits, fileTooLarge } from "../limits.ts";
import { decodeText } from "../text.ts";
import { passwordProtected, unzip } from "../zip.ts";
import { readCsv } from "./csv.ts";
import type { SheetKind } from "./kind.ts";
import type { Workbook } from "./workbook.ts";
import { readXlsx, workbookParts } from "./xlsx.ts";

/** Opens a file by its content, whatever it is called. Null for text in another encoding. */
export async function openWorkbook(
  bytes: Buffer,
  kind: SheetKind,
  encoding: string | undefined,
): Promise<Workbook | null> {
  if (bytes.length > fileLimits.bytesMax) throw fileTooLarge();
  refuseBinaryFormats(bytes);
  if (startsWith(bytes, "PK\x03\x04")) return readZipped(bytes);
  if (isJsonBehindComments(bytes)) throw unsupported("JSON");

  const text = decodeText(bytes, encoding);
  if (text === null) return null;
  refuseTextFormats(text);
  return readCsv(text, kind);
}

async function readZipped(bytes: Buffer) {
  const parts = await unzip(bytes, workbookParts);
  if (parts.has("xl/workbook.xml")) return readXlsx(parts);
  if (parts.has("META-INF/manifest.xml")) throw unsupported("an OpenDocument file (.ods)");
  if (parts.has("xl/_rels/workbook.bin.rels")) throw unsupported("a binary workbook (.xlsb)");
  if (parts.has("word/document.xml")) throw unsupported("a Word document");
  throw unsupported("a zip archive that is not an Excel workbook");
}

const binaryFormats = {
  "\xD0\xCF\x11\xE0": "an old Excel workbook (.xls) or another old Office file",
  "%PDF-": "a PDF",
  "\x89PNG": "an image",
  "\xFF\xD8\xFF": "an image",
  "\x1F\x8B": "a gzip archive",
};

function refuseBinaryFormats(bytes: Buffer): void {
  const format = Object.entries(binaryFormats).find(([magic]) => startsWith(bytes, magic));
  if (!format) return;
  // Excel wraps a protected .xlsx in the same container as an .xls.
  if (bytes.includes("EncryptedPackage", 0, "utf16le")) throw passwordProtected();
  throw unsupported(format[1]);
}

const textFormats: [RegExp, string][] = [
  [/^\s*<[?!a-z]/i, "a web page or XML"],
  [/^\s*(\{\s*"|\[\s*\{)/, "JSON"],
  [/^\s*(ISA\W\d\d\W|UNA:|UNB\+)/, "an EDI message"],
  [/^[^\r\n]*\0[^\r\n]*\0/, "binary data, or UTF-16 with no byte-order mark"],
];

function refuseTextFormats(text: string): void {
  const opening = text.slice(0, 200);
  const format = textFormats.find(([pattern]) => pattern.test(opening));
  if (format) throw unsupported(format[1]);
}

function startsWith(bytes: Buffer, magic: string): boolean {
  return bytes.toString("latin1", 0, magic.length) === magic;
}

function unsupported(what: string): Refused {
  const message = `The file is ${what}, which cannot be read. Save the sheet as .xlsx or CSV.`;
  return new Refused(invalid("unsupported_file", message));
}
