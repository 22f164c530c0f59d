import {
  type CellValue,
  dateToSerial,
  formatValue,
  readXlsx as parseXlsx,
  readXml,
  type Sheet as XlsxSheet,
} from "hucre";
import { damaged, unzip } from "../zip.ts";
import { type Cell, type Sheet, tidy, uncomputed, type Workbook } from "./workbook.ts";
import { measureSheet, rangeToRead, type SheetSize } from "./xlsx-size.ts";

export async function readXlsx(bytes: Buffer): Promise<Workbook> {
  try {
    const { range, charts, awaitsCalculation } = await survey(bytes);
    const workbook = await parseXlsx(bytes, {
      range,
      readStyles: true,
      sheets: ({ name }) => !charts.includes(name),
    });
    const countsFrom1904 = workbook.dateSystem === "1904";
    const sheets = workbook.sheets.map((sheet) =>
      sheetOf(sheet, { countsFrom1904, awaitsCalculation }),
    );
    return { format: "xlsx", sheets, countsFrom1904 };
  } catch (error) {
    throw damaged(error);
  }
}

/** Finds what must be known before the cells are read, and refuses a workbook that is too large. */
async function survey(bytes: Buffer) {
  const sizes: SheetSize[] = [];
  const index = { workbook: "<workbook/>", relationships: "<Relationships/>" };
  for await (const { name, content } of unzip(bytes)) {
    if (name === "xl/workbook.xml") index.workbook = content.toString();
    if (name === "xl/_rels/workbook.xml.rels") index.relationships = content.toString();
    if (content.includes("sheetData")) sizes.push(measureSheet(content.toString()));
  }
  const range = rangeToRead(sizes);

  const elements = (xml: string, rowTag: string) =>
    readXml(xml, { rowTag, stripNamespaces: true, attrPrefix: "" }).data;
  // A tab that holds only a chart has no cells, and the library would take it for damage.
  const chartIds = elements(index.relationships, "Relationship")
    .filter(({ Type }) => !String(Type).endsWith("/worksheet"))
    .map(({ Id }) => Id);
  const charts = elements(index.workbook, "sheet")
    .filter((sheet) => chartIds.includes(sheet.id ?? sheet["r:id"]))
    .map(({ name }) => String(name));
  const awaitsCalculation = elements(index.workbook, "calcPr").some(({ fullCalcOnLoad }) =>
    ["1", "true"].includes(String(fullCalcOnLoad)),
  );
  return { range, charts, awaitsCalculation };
}

interface WorkbookTraits {
  countsFrom1904: boolean;
  /** A program wrote the workbook, and put 0 in place of each formula's result. */
  awaitsCalculation: boolean;
}

function sheetOf(sheet: XlsxSheet, traits: WorkbookTraits): Sheet {
  const width = sheet.rows.reduce(
    (widest, row) => Math.max(widest, row.findLastIndex((value) => value !== null) + 1),
    0,
  );
  const rows = sheet.rows.map((row) => row.slice(0, width).map(cellOf));
  const numberFormats: string[][] = [];
  const numbersShownAs = new Map<string, number>();
  for (const [position, { value, formula, style }] of sheet.cells ?? []) {
    const [row = 0, column = 0] = position.split(",").map(Number);
    const cells = rows[row] ?? [];
    if (formula !== undefined && isUncomputed(value, traits)) {
      cells[column] = uncomputed;
    } else if (style?.numFmt && (typeof value === "number" || value instanceof Date)) {
      const shown = formatted(value, style.numFmt, traits);
      cells[column] = shown;
      if (typeof shown === "string") numbersShownAs.set(shown, Number(value));
      numberFormats[row] ??= [];
      numberFormats[row][column] = style.numFmt;
    }
  }

  const hiddenRows = [...(sheet.rowDefs ?? [])].filter(([, { hidden }]) => hidden);
  return {
    name: sheet.name,
    rows,
    numberFormats,
    numbersShownAs,
    merges: sheet.merges,
    isHidden: sheet.hidden || sheet.veryHidden,
    hiddenRows: new Set(hiddenRows.map(([row]) => row)),
    hiddenColumns: sheet.columns?.slice(0, width).flatMap(({ hidden }, at) => (hidden ? at : [])),
  };
}

function cellOf(value: CellValue): Cell {
  if (value instanceof Date || typeof value === "number") return value;
  return tidy(String(value ?? ""));
}

function isUncomputed(value: CellValue, traits: WorkbookTraits): boolean {
  if (value === null) return true;
  const figure = value instanceof Date ? dateToSerial(value, traits.countsFrom1904) : value;
  return traits.awaitsCalculation && figure === 0;
}

/** Quoted or escaped text, spacing, and a colour or currency in brackets. */
const literals = /"[^"]*"|[\\_*].|\[[^\]]*\]/g;

/** What a number is, given its format: an id as it is shown, a date, or else the number itself. */
function formatted(value: number | Date, format: string, traits: WorkbookTraits): Cell {
  const [code = ""] = format.replace(literals, "").split(";");
  if (value instanceof Date) {
    // The library takes the "d" of a format such as 0.00 [$€-de-DE] for a day.
    const serial = dateToSerial(value, traits.countsFrom1904);
    const isFigure = /^[^ymdhs]*[0#]/i.test(code) && !standsForTwoSerials(serial);
    return isFigure ? Number(serial.toFixed(6)) : value;
  }
  const isId = /^[-\d#/() ]+$/.test(code) && (code.includes("00") || /^"?\\?[a-z]/i.test(format));
  const isExact = Number.isInteger(value) && value >= 0 && value < 1e15;
  return isId && isExact ? tidy(formatValue(value, format)) : value;
}

/** Excel counts a 29 February 1900 that never was, so the serials 59 and 60 give the same day. */
function standsForTwoSerials(serial: number): boolean {
  return serial >= 59 && serial < 61;
}
