import { strToU8, zipSync } from "fflate";
import { readShipments } from "../../src/feeds/shipments/read.ts";

export function read(content, options?, context?) {
  return readShipments(Buffer.from(content), options, context);
}

/** Reads a sheet that is sound but for one column, whose cells are given. */
export function readColumn(header, cells, options?, context?) {
  const sound = {
    reference: (at) => `S-${at + 1}`,
    units: () => 5,
    promisedBy: () => "2027-07-31",
  };
  const others = Object.keys(sound).filter((name) => name !== header);
  const rows = cells.map((cell, at) => [...others.map((name) => sound[name](at)), cell]);
  return read(
    [[...others, header], ...rows].map((row) => row.join(";")).join("\n"),
    options,
    context,
  );
}

export function linesOf(reading) {
  return reading.shipments.flatMap((shipment) => shipment.lines);
}

export function promisesOf(reading) {
  return linesOf(reading).map((line) => line.promisedBy.iso);
}

/** A cell that is shown as a date. */
export const dated = (serial) => ({ attributes: 's="1"', value: serial });

function cellXml(cell, address) {
  if (cell === null) return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (typeof cell === "string")
    return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  return `<c r="${address}" ${cell.attributes}><v>${cell.value}</v></c>`;
}

function sheetXml(rows, tail, merged) {
  const body = rows.map((cells, at) => {
    const xml = cells.map((cell, column) => cellXml(cell, `${"ABCDEFGH"[column]}${at + 1}`));
    return `<row r="${at + 1}">${xml.join("")}</row>`;
  });
  const merges = merged.map((range) => `<mergeCell ref="${range}"/>`);
  return `<worksheet><sheetData>${body.join("")}${tail}</sheetData><mergeCells>${merges.join("")}</mergeCells></worksheet>`;
}

/** Writes the XML by hand, as writers differ in ways that no one library would reproduce. */
export function workbook(
  sheets,
  { date1904 = "0", numberFormat = "0.00", tail = "", merged = [] } = {},
) {
  const names = Object.keys(sheets);
  const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const each = (xmlOf) => names.map((name, at) => xmlOf(name, at + 1)).join("");
  const parts = {
    "xl/workbook.xml": `<workbook xmlns:r="${relation}"><workbookPr date1904="${date1904}"/><sheets>${each(
      (name, n) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`,
    )}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each(
      (_, n) => `<Relationship Id="r${n}" Type="${relation}/worksheet" Target="s${n}.xml"/>`,
    )}</Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${numberFormat}"/></numFmts><cellXfs><xf numFmtId="164"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
  };
  for (const [at, name] of names.entries())
    parts[`xl/s${at + 1}.xml`] = sheetXml(sheets[name], tail, merged);
  return zipped(parts);
}

export function zipped(parts) {
  const entries = Object.entries(parts).map(([name, text]) => [name, strToU8(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}
