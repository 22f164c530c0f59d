import { pipeline } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { CsvError, type Options, type Parser, parse } from "csv-parse";
import { parse as parseSync } from "csv-parse/sync";
import { invalid, Refused } from "../../domain/refusal.ts";
import { refuseOversizedSheet } from "../limits.ts";
import type { SheetKind } from "./kind.ts";
import { headerScore } from "./table.ts";
import { tidy, type Workbook } from "./workbook.ts";

const delimiters = [",", ";", "\t", "|"];
const sliceBytes = 64 * 1024;

const dialect: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
};

export async function readCsv(text: string, kind: SheetKind): Promise<Workbook> {
  // Excel obeys this line and hides it, so it takes no row number.
  const [sepLine = "", declared] = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i.exec(text) ?? [];
  const body = text.slice(sepLine.length);
  const rows = await readRows(body, declared ?? delimiterOf(body, kind));
  const sheets = [{ name: null, rows }];
  return { format: "csv", sheets, countsFrom1904: false };
}

/** The delimiter under which the opening rows hold the most convincing header. */
function delimiterOf(text: string, kind: SheetKind): string {
  const opening = text.slice(0, sliceBytes);
  const scores = delimiters.map((delimiter) => {
    if (!opening.includes(delimiter)) return 0;
    const options = { ...dialect, delimiter, to: 50, skip_records_with_error: true };
    const rows: string[][] = parseSync(opening, options);
    // A header is about as wide as the rows under it, which prose with commas in it is not.
    const headers = rows.filter(
      (row, at) => row.length > 1 && !isLoneProse(row, rows.slice(at + 1)),
    );
    return Math.max(0, ...headers.map((header) => headerScore(kind, header)));
  });
  return delimiters[scores.indexOf(Math.max(...scores))] ?? ",";
}

function isLoneProse(row: string[], below: string[][]): boolean {
  const filled = below.filter((other) => other.some(Boolean));
  const asWide = filled.filter((other) => other.length * 2 > row.length);
  return asWide.length * 2 < filled.length;
}

async function readRows(text: string, delimiter: string): Promise<string[][]> {
  const rows: string[][] = [];
  let width = 0;
  try {
    const records = parse({ ...dialect, delimiter });
    // A row comes out only when it ends, and one endless row would fill the memory first.
    const slices = slicesOf(text, () => refuseOversizedSheet(1, cellsInHand(records)));
    pipeline(slices, records, () => {});
    for await (const record of records as AsyncIterable<string[]>) {
      width = Math.max(width, record.length);
      refuseOversizedSheet(rows.length + 1, width);
      if (record.some((cell) => holdsWholeRows(cell, delimiter, width))) {
        throw strayQuote(rows.length + 1);
      }
      rows.push(record.map(cellOf));
    }
  } catch (error) {
    throw error instanceof CsvError ? strayQuote(Number(error.records) + 1) : error;
  }
  return rows;
}

/** Pauses between slices, so that a server goes on answering while it reads a large file. */
async function* slicesOf(text: string, betweenSlices: () => void) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += sliceBytes) {
    yield bytes.subarray(start, start + sliceBytes);
    await setImmediate();
    betweenSlices();
  }
}

/** csv-parse keeps the row that it is reading, and leaves it out of its types. */
function cellsInHand(parser: Parser): number {
  return (parser as unknown as { state: { record: unknown[] } }).state.record.length;
}

/** A quote that is never closed runs on to the next one, and swallows the rows between. */
function holdsWholeRows(cell: string, delimiter: string, width: number): boolean {
  return width > 2 && /[\r\n]/.test(cell) && cell.split(delimiter).length >= width;
}

/** Exports write ="00123" to make Excel keep the zeros. */
function cellOf(field: string): string {
  return tidy(field.startsWith("=") ? field.replace(/^="(.*)"$/, "$1") : field);
}

function strayQuote(row: number): Refused {
  const message =
    `Row ${row} has a quotation mark (") that is not closed where its cell ends, so the rows ` +
    "after it cannot be told apart. Remove or close it.";
  return new Refused(invalid("stray_quote", message));
}
