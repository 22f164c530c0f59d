import { strToU8, zipSync } from "fflate";
import { range } from "../support/figures.ts";
import { dayIn, referenceOf } from "../support/sheets.ts";

const header = ["reference", "units", "promisedBy", "eta"];

/** One shipment a row, which is what costs the most. `rows` counts the header. */
export function table({ rows, columns = header.length, cellLength = 1 }: Extent): string[][] {
  const extras = range(columns - header.length);
  const [promisedBy, eta] = [dayIn(30), dayIn(20)];
  const rowOf = (number: number) => [
    ...[referenceOf(number), "10", promisedBy, eta],
    ...extras.map((column) => (number + column).toString(36).padStart(cellLength, "x")),
  ];
  return [[...header, ...extras.map((column) => `note ${column}`)], ...range(rows - 1).map(rowOf)];
}

interface Extent {
  rows: number;
  columns?: number;
  cellLength?: number;
}

export function csv(extent: Extent): string {
  return table(extent)
    .map((row) => row.join())
    .join("\n");
}

function letters(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : letters(Math.floor(column / 26) - 1) + last;
}

export function sheetXml(rows: string[][]): string {
  const cell = (row: number) => (text: string, column: number) =>
    `<c r="${letters(column)}${row}" t="str"><v>${text}</v></c>`;
  return rows
    .map((row, at) => `<row r="${at + 1}">${row.map(cell(at + 1)).join("")}</row>`)
    .join("");
}

export function xlsx(sheetData: string): Uint8Array {
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts = {
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": `<Relationships><Relationship Id="w" Type="${relations}/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="${relations}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${sheetData}</sheetData></worksheet>`,
  };
  const entries = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return zipSync(Object.fromEntries(entries), { level: 1 });
}

export const nested = (levels: number) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`;
