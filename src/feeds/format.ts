import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";

// Every file and message is recognised here, by its content and never by its name.

export interface FileFormat {
  /** The reader that takes it. Null where none does. */
  reader: "csv" | "xlsx" | "x12" | "edifact" | "json" | null;
  /** Completes "The file is …". */
  name: string;
  /** What to do about a file that no reader takes, where saving it as a sheet is not the answer. */
  remedy?: string;
  /** The refusal's code, where it is not "unsupported_file". */
  code?: string;
}

const unreadable = (name: string, remedy?: string): FileFormat => ({ reader: null, name, remedy });

const saveFromExcel = "Open it in Excel and save it as .xlsx or CSV.";

export function formatOf(bytes: Buffer): FileFormat {
  const signature = bytes.toString("latin1", 0, 8);
  if (signature.startsWith("PK\x03\x04")) return zippedFormat(bytes);
  if (signature.startsWith("\xD0\xCF\x11\xE0")) return oldOfficeFormat(bytes);
  const binary = binaryFormats.find(([magic]) => signature.startsWith(magic));
  return binary ? unreadable(binary[1]) : textFormat(bytes);
}

/** Whether a file belongs to the tracking readers, and not to the spreadsheet readers. */
export function isTrackingMessage(bytes: Buffer): boolean {
  const { reader } = formatOf(bytes);
  return reader === "x12" || reader === "edifact" || reader === "json";
}

const binaryFormats = [
  ["%PDF-", "a PDF"],
  ["\x89PNG", "an image"],
  ["\xFF\xD8\xFF", "an image"],
  ["\x1F\x8B", "a gzip archive"],
] as const;

const workbook: FileFormat = { reader: "xlsx", name: "an Excel workbook" };

/** A zip stores the names of its entries uncompressed. The first name that is found decides. */
const zippedFormats: [entry: string, FileFormat][] = [
  ["xl/workbook.xml", workbook],
  ["xl/workbook.bin", unreadable("a binary workbook (.xlsb)", saveFromExcel)],
  ["META-INF/manifest.xml", unreadable("an OpenDocument file (.ods)")],
  ["word/document.xml", unreadable("a Word document")],
  // A workbook that was cut short may have only these left.
  ["xl/worksheets/", workbook],
  ["[Content_Types].xml", workbook],
];

function zippedFormat(bytes: Buffer): FileFormat {
  const [, format] = zippedFormats.find(([entry]) => bytes.includes(entry)) ?? [];
  return format ?? unreadable("a zip archive that is not an Excel workbook");
}

const passwordProtected: FileFormat = {
  ...unreadable("a password-protected workbook", "Save a copy with no password."),
  code: "password_protected",
};

/** Excel wraps a protected .xlsx in the same container as an .xls. */
function oldOfficeFormat(bytes: Buffer): FileFormat {
  return bytes.includes("EncryptedPackage", 0, "utf16le")
    ? passwordProtected
    : unreadable("an old Excel workbook (.xls) or another old Office file", saveFromExcel);
}

const json: FileFormat = { reader: "json", name: "JSON" };
const jsonOpening = /^(\{\s*["}]|\[\s*(\{|\]|null\b))/;

/** Each pattern is exact enough that no sheet's header, such as "ISA,GS,ST" or "[ref]", fits it. */
const textFormats: [opening: RegExp, FileFormat][] = [
  [/^ISA([^A-Za-z0-9 ])(\d\d| *)\1/, { reader: "x12", name: "an EDI message" }],
  [/^(?:GS(\W)[A-Z]{2}\1.*)?ST(\W)\d{3}\2/, { reader: "x12", name: "an EDI message" }],
  [/^(UNA\W{5,}UN[BH]|UNB\W[A-Z]{4}\W\d|UNH\+)/, { reader: "edifact", name: "an EDI message" }],
  [jsonOpening, json],
  [
    /^(```|~~~)|```(json|\s*[{[])/i,
    unreadable("text inside a Markdown fence", "Remove the lines of ``` and all outside them."),
  ],
  [
    /^MIME-Version:|^[\w-]+: .*Content-Type: multipart\/related/i,
    unreadable("a web archive (MHTML), whatever its name ends in", saveFromExcel),
  ],
  [
    /^<\?xml.*(progid="Excel\.Sheet"|office:spreadsheet)/,
    unreadable("an XML spreadsheet from Excel 2003, whatever its name ends in", saveFromExcel),
  ],
  [
    /^<(.*<)?(!doctype html|html|table|meta)\b/i,
    unreadable("a web page (HTML), whatever its name ends in", saveFromExcel),
  ],
  [/^<[?!a-z]/i, unreadable("XML")],
  [/^[^\0]{0,100}\0[^\0]{0,100}\0/, unreadable("binary data, or UTF-16 with no byte-order mark")],
];

function textFormat(bytes: Buffer): FileFormat {
  const opening = openingOf(bytes);
  const [, format] = textFormats.find(([pattern]) => pattern.test(opening)) ?? [];
  if (format) return format;
  return isJsonBehindComments(bytes) ? json : { reader: "csv", name: "neither EDI nor JSON" };
}

/** The start of the text on one line, because EDI may be wrapped at any character. */
export function openingOf(bytes: Buffer): string {
  return peek(bytes, 1024)
    .replace(/[\r\n]/g, "")
    .replace(/^[\s\p{Cc}]+/u, "");
}

/** A comment may be as long as a whole licence. */
const commentBytesMax = 64 * 1024;

/** A sheet's title row may look like a comment too, so what follows the comments decides. */
function isJsonBehindComments(bytes: Buffer): boolean {
  const text = peek(bytes, commentBytesMax);
  if (!/^[\s{[]*\/[/*]/.test(text)) return false;
  return jsonOpening.test(text.replace(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, "").trim());
}

/** Only ASCII is looked for in this text, and no value is ever read from it. */
function peek(bytes: Buffer, length: number): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes.subarray(0, length));
}
