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

/** A number in the workbook's own number format. */
export const formatted = (value) => ({ attributes: 's="2"', value });

function cellXml(cell, address) {
  if (cell === null) return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (typeof cell === "string")
    return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  const formula = cell.formula ? `<f>${cell.formula}</f>` : "";
  return `<c r="${address}" ${cell.attributes ?? ""}>${formula}<v>${cell.value}</v></c>`;
}

function sheetXml(rows, { head = "", tail = "", merged = [], hidden = [] }) {
  const body = rows.map((cells, at) => {
    const xml = cells.map((cell, column) => cellXml(cell, `${"ABCDEFGH"[column]}${at + 1}`));
    return `<row r="${at + 1}" hidden="${hidden.includes(at + 1)}">${xml.join("")}</row>`;
  });
  const merges = merged.map((range) => `<mergeCell ref="${range}"/>`);
  return `<worksheet>${head}<sheetData>${body.join("")}${tail}</sheetData><mergeCells>${merges.join("")}</mergeCells></worksheet>`;
}

/** Writes the XML by hand, as writers differ in ways that no one library would reproduce. */
export function workbook(
  sheets,
  { date1904 = "0", numberFormat = "0.00", settings = "", edit = (xml) => xml, ...layout } = {},
) {
  const names = Object.keys(sheets);
  const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="${relation}/${type}" Target="${target}"/>`;
  const each = (xmlOf) => names.map((name, at) => xmlOf(name, at + 1)).join("");
  const parts = {
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": `<Relationships>${link("w", "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${relation}"><workbookPr date1904="${date1904}"/><sheets>${each(
      (name, n) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`,
    )}</sheets>${settings}</workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${link("s", "styles", "styles.xml")}${each(
      (name, n) =>
        link(`r${n}`, sheets[name] === "chart" ? "chartsheet" : "worksheet", `s${n}.xml`),
    )}</Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='${numberFormat}'/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="7"/></cellXfs></styleSheet>`,
  };
  for (const [at, name] of names.entries()) {
    const isChart = sheets[name] === "chart";
    parts[`xl/s${at + 1}.xml`] = isChart ? "<chartsheet/>" : edit(sheetXml(sheets[name], layout));
  }
  return zipped(parts);
}

export function zipped(parts) {
  const entries = Object.entries(parts).map(([name, text]) => [name, strToU8(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}
