import { zipSync } from "fflate";
import readXlsxFile from "read-excel-file/universal";
import { refuseOversizedSheet } from "../limits.ts";
import { damaged, type ZipEntries } from "../zip.ts";
import { columnNumber, mergedFromAbove, sheetParts } from "./merged-cells.ts";
import { type Cell, tidy, type Workbook } from "./workbook.ts";

export const workbookParts = /\.(xml|rels)$/;

export async function readXlsx(parts: ZipEntries): Promise<Workbook> {
  const xml = new Map([...parts].map(([name, bytes]) => [name, mend(bytes.toString())]));
  refuseOversized([...xml.values()]);

  const mended = [...xml].map(([name, part]) => [name, Buffer.from(part)] as const);
  const sheets = await readXlsxFile(zipSync(Object.fromEntries(mended), { level: 0 })).catch(
    (error: unknown) => Promise.reject(damaged(error)),
  );
  const sheetXml = sheetParts(xml);
  const formats = xml.get("xl/styles.xml")?.matchAll(/formatCode="([^"]*)"/g) ?? [];
  return {
    format: "xlsx",
    // A sheet that holds only a chart has no data at all.
    sheets: sheets.map(({ sheet: name, data = [] }, index) => {
      const rows = data.map((row) => row.map(cellOf));
      return { name, rows, mergedFromAbove: mergedFromAbove(sheetXml[index] ?? "", rows) };
    }),
    countsFrom1904: /date1904=["'](1|true)/.test(xml.get("xl/workbook.xml") ?? ""),
    numberFormats: [...formats].map(([, code = ""]) => code.replaceAll("&quot;", " ")),
  };
}

const uncomputedFormula =
  /<c (r="\w+")(?: s="\d+"| t="n")*><f>[^<]*<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/g;

/** Left alone, the library would get each of these wrong without a word. */
function mend(xml: string): string {
  return (
    xml
      // LibreOffice's spelling, which would put every date four years early.
      .replace(/(<(?:\w+:)?workbookPr\b[^<>]*date1904=)["']true["']/, '$1"1"')
      // #REF! would pass for a blank, and an ISO date would move by this machine's time zone.
      .replace(/(<(?:\w+:)?c\s[^<>]*\bt=)["'][ed]["']/g, '$1"str"')
      // So would a formula that a program wrote and that no spreadsheet has yet computed.
      .replace(uncomputedFormula, '<c $1 t="str"><v>#UNCOMPUTED!</v></c>')
      // Formatting alone, which can reach the millionth row.
      .replace(/<(?:\w+:)?(?:c|row)\s[^<>]*\/>/g, "")
      .replace(/<((?:\w+:)?row)\s[^<>]*>\s*<\/\1>/g, "")
  );
}

/** The library fills in a sheet's whole rectangle, so one far cell or row could exhaust memory. */
function refuseOversized(parts: string[]): void {
  let rows = 0;
  let columns = 0;
  let cells = 0;
  for (const part of parts) {
    let lastRow = 0;
    for (const [tag] of part.matchAll(/<(?:\w+:)?row[\s>][^<]*/g)) {
      const [, row = 0] = /\br\s*=\s*["']([^"']*)/.exec(tag) ?? [];
      lastRow = Math.max(lastRow + 1, Number(row) || 0);
    }
    for (const [tag] of part.matchAll(/<(?:\w+:)?c\s[^<>]*(?<!\/)>/g)) {
      const [, letters = "", row = 0] = /\br=["']([A-Z]+)(\d+)/.exec(tag) ?? [];
      lastRow = Math.max(lastRow, Number(row));
      columns = Math.max(columns, columnNumber(letters));
      cells += 1;
    }
    rows += lastRow;
  }
  refuseOversizedSheet(rows, columns, cells);
}

function cellOf(value: unknown): Cell {
  if (value instanceof Date || typeof value === "number") return value;
  return tidy(String(value ?? ""));
}
