// Takes the text out of a PDF, a workbook or a text file.
import { formatValue } from "hucre";
import { Refused } from "../../domain/refusal.ts";
import { formatOf } from "../format.ts";
import { quoteSheet } from "../quotes/sheet.ts";
import { readCsv } from "../spreadsheet/csv.ts";
import { type Sheet, textOf, Unreadable, type Workbook } from "../spreadsheet/workbook.ts";
import { readXlsx } from "../spreadsheet/xlsx.ts";
import { decodeText } from "../text.ts";
import { declaredBytes } from "../zip.ts";
import type { Piece } from "./file-worker.js";
import { textOfHtml } from "./html.ts";
import { openIsolated } from "./isolated.ts";
import { mailLimits } from "./limits.ts";

export interface MailFile {
  fileName: string;
  /** As the message declares it, which is often wrong. */
  mimeType?: string;
  content: Buffer;
}

/** An `Unreadable` completes "The file …". */
export async function textOfFile(
  file: MailFile,
  deadline: AbortSignal,
): Promise<string | Unreadable> {
  try {
    return await readByFormat(file, deadline);
  } catch (error) {
    if (error instanceof Refused) return new Unreadable(`cannot be read. ${error.message}`);
    throw error;
  }
}

async function readByFormat({ fileName, mimeType, content }: MailFile, deadline: AbortSignal) {
  if (isPdf(content)) return textOfPdf(content, deadline);

  const format = formatOf(content);
  if (format.reader === "xlsx") {
    const isTooLarge = (await declaredBytes(content)) > mailLimits.workbookUnzippedBytesMax;
    if (isTooLarge) return new Unreadable("is too large a workbook to read as a quote.");
    return textOfWorkbook(await readXlsx(content));
  }
  const isPage = format.name.startsWith("a web page");
  if (format.reader === null && !isPage)
    return new Unreadable(`is ${format.name}, which cannot be read.`);

  const text = decodeText(content);
  if (text === null) return new Unreadable("is not text in UTF-8. Open it and paste its words.");
  if (isPage) return textOfHtml(text) ?? new Unreadable("is a web page that cannot be read.");
  const isSheet = /\.[ct]sv$/i.test(fileName) || mimeType === "text/csv";
  if (!isSheet || text.length > mailLimits.textLengthMax) return text;
  return textOfWorkbook(await readCsv(text, quoteSheet));
}

/** Some programs write a few bytes before the signature. */
export function isPdf(content: Buffer): boolean {
  return /^\P{L}*%PDF-/u.test(content.toString("utf8", 0, 32));
}

async function textOfPdf(content: Buffer, deadline: AbortSignal): Promise<string | Unreadable> {
  const pages = await openIsolated("pdf", content, deadline);
  if (pages === null) return new Unreadable("is a PDF that is damaged, or too heavy to read.");
  if (pages === "password") return new Unreadable("is a PDF that needs a password.");
  if (pages === "too_long") return new Unreadable(`has over ${mailLimits.pdfPagesMax} pages.`);

  const text = pages.map((pieces) => linesOfPage(pieces).join("\n")).join("\n\n");
  return text.trim() ? text : new Unreadable("is a scan or a picture, with no text to read.");
}

/** A PDF holds its text in any order, often column by column, so lines are found by position. */
function linesOfPage(pieces: Piece[]): string[] {
  const lines: [Piece, ...Piece[]][] = [];
  for (const piece of pieces.filter(({ text }) => text.trim()).sort((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    if (line && piece.y - line[0].y < Math.min(piece.size, line[0].size) / 2) line.push(piece);
    else lines.push([piece]);
  }
  return lines.map((line) =>
    line
      .sort((a, b) => a.x - b.x)
      .map((piece, at) => gapBetween(line[at - 1], piece) + piece.text)
      .join(""),
  );
}

function gapBetween(left: Piece | undefined, right: Piece): string {
  if (!left) return "";
  const gap = (right.x - left.x - left.width) / right.size;
  if (gap > 1) return "\t";
  // Pieces that overlap or differ in size, as a footnote's mark does, are not one word.
  const isOneWord = Math.abs(gap) < 0.15 && Math.abs(left.size - right.size) < 1;
  return isOneWord ? "" : " ";
}

function textOfWorkbook({ sheets }: Workbook): string {
  const shown = sheets.filter(({ isHidden }) => !isHidden);
  return shown.map((sheet) => shownRows(sheet).join("\n")).join("\n\n");
}

function shownRows({ rows, numberFormats, hiddenRows, hiddenColumns }: Sheet): string[] {
  return rows.flatMap((cells, row) => {
    if (hiddenRows?.has(row)) return [];
    const texts = cells.flatMap((cell, column) => {
      if (hiddenColumns?.includes(column)) return [];
      // A number's format may be all that says its currency, or that it is a percentage.
      const format = numberFormats?.[row]?.[column];
      const isFormatted = typeof cell === "number" && format && format !== "General";
      return (isFormatted ? formatValue(cell, format) : textOf(cell)).replace(/\s+/g, " ").trim();
    });
    return texts.join("\t");
  });
}
