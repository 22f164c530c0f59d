import { filledCells } from "../spreadsheet/columns.ts";
import { headerKey } from "../spreadsheet/headers.ts";
import type { FieldSpec, Guess } from "../spreadsheet/kind.ts";
import type { Mapping } from "../spreadsheet/mapping.ts";
import { quoted, textOf } from "../spreadsheet/workbook.ts";
import { splitMeasure, unitInFormat } from "./figures.ts";
import { type CargoHeader, measureOf, mentions, readCargoHeader } from "./headers.ts";
import { type Measure, unitIn } from "./units.ts";

type Table = Guess["table"];

const extra = (label: string, headers: string) => ({ label, kind: "extra", headers }) as const;

/** The headers are examples. `headers.ts` reads them by their words. */
export const cargoColumns = {
  weightKg: extra("Gross weight, in kg", "gross weight (kg), g.w. kgs, bruttogewicht, peso"),
  weightLb: extra("Gross weight, in lb", "weight lbs, gross wt (lb)"),
  unitWeightKg: extra("Weight per unit", "unit weight (kg), weight each (lb), kg/pc"),
  volumeM3: extra("Volume", "cbm, volume (m3), volume cu ft"),
  unitVolumeM3: extra("Volume per unit", "unit volume (m3), cbm per unit"),
  packageCount: extra("Packages", "cartons, pallets, packages, no of pkgs, colli"),
  dimensionsCm: extra("Size of a package", "dimensions (cm), carton size (in), l x w x h (mm)"),
  lengthCm: extra("Length of a package", "length (cm), l (in)"),
  widthCm: extra("Width of a package", "width (cm), w (in)"),
  heightCm: extra("Height of a package", "height (cm), h (in)"),
  dangerousGoods: extra("Dangerous goods", "dg, hazmat, hazardous, gefahrgut"),
  unNumber: extra("UN number", "un no., un number, un-nr."),
  hazardClass: extra("Hazard class", "dg class, imo class, hazard class"),
  pickupAt: extra("Pick-up address", "pick-up address, collection address, abholadresse"),
} as const satisfies Record<string, FieldSpec>;

export type CargoColumn = keyof typeof cargoColumns;

export const sideColumns = ["lengthCm", "widthCm", "heightCm"] as const;

export function listsCargo(mapping: Mapping): boolean {
  return Object.keys(cargoColumns).some((field) => mapping[field]);
}

const textHeaders: [CargoColumn, RegExp][] = [
  [
    "dangerousGoods",
    /^(is)?(dgr?|hazmat|hazardous(goods|materials?|cargo)?|dangerous(goods|cargo)?|gefahrgut|mercanciaspeligrosas|mercanciapeligrosa)(flag|yn|yesno)?$/,
  ],
  ["unNumber", /^(dg|hazmat)?(un|onu)(no|nr|num|number|nummer|code|id)$|^numero(un|onu)$/],
  ["hazardClass", /^(dgr?|hazmat|hazard|imo|imdg|adr|un|gefahrgut)(class|klasse)$/],
  [
    "pickupAt",
    /^(pickup|collection)(address|location|place|point|at|from)$|^collectfrom$|^abhol(adresse|ort)$|^(direccion|lugar)derecogida$/,
  ],
];

/** The field that a header suggests, whatever its cells hold. */
export function cargoColumnOf(header: string): CargoColumn | undefined {
  const { subject, basis, unit } = readCargoHeader(header);
  switch (subject) {
    case "weight":
      if (basis === "unit") return "unitWeightKg";
      return unit?.isImperial ? "weightLb" : "weightKg";
    case "volume":
      return basis === "unit" ? "unitVolumeM3" : "volumeM3";
    case "count":
      return "packageCount";
    case undefined:
      return textHeaders.find(([, pattern]) => pattern.test(headerKey(header)))?.[0];
    default:
      return `${subject}Cm`;
  }
}

/** Adds the cargo's columns to a mapping. A figure whose unit is nowhere to be seen is not guessed. */
export function withCargoColumns({ mapping, open, table }: Guess): Mapping {
  const taken = Object.values(mapping);
  const spare = table.columns.filter((column) => !taken.includes(column));
  const suggested = spare.filter((column) => cargoColumnOf(column) && hasUnit(table, column));

  const guessed = { ...mapping };
  for (const column of suggested.toSorted((a, b) => meritOf(table, b) - meritOf(table, a))) {
    const field = cargoColumnOf(column) ?? "";
    const isSecondWeight = /^weight/.test(field) && (guessed.weightKg || guessed.weightLb);
    if (open.includes(field) && field !== "packageCount" && !isSecondWeight) {
      guessed[field] ??= column;
    }
  }
  if (open.includes("packageCount")) guessed.packageCount = countColumn(table, guessed, suggested);
  return guessed;
}

/** A filled column comes before an empty one, and then a gross weight, and then a line's own. */
function meritOf(table: Table, column: string): number {
  const { isGross, basis } = readCargoHeader(column);
  const isFilled = filledCells(table, column).some((cell) => textOf(cell) !== "0");
  return 4 * +isFilled + 2 * +isGross + +(basis !== "shipment");
}

/** The packages that are counted must be the ones that the sizes and weights are for. */
function countColumn(table: Table, mapping: Mapping, suggested: string[]): string | undefined {
  const { units } = mapping;
  const columns = units && listsCargo(mapping) ? [...suggested, units] : suggested;
  const counts = columns.filter((column) => cargoColumnOf(column) === "packageCount");

  const headersOf = (...fields: CargoColumn[]): CargoHeader[] =>
    fields.flatMap((field) => mapping[field] ?? []).map(readCargoHeader);
  const sizes = headersOf("dimensionsCm", ...sideColumns);
  const measured = [...sizes, ...headersOf("weightKg", "weightLb", "volumeM3")]
    .map(({ packing }) => packing)
    .find((packing) => packing && packing !== "package");
  const packingOf = (column: string) => readCargoHeader(column).packing;
  const fitting = counts.filter(
    (it) => !measured || packingOf(it) === measured || packingOf(it) === "package",
  );
  if (fitting.length > 1 && measured) return fitting.find((it) => packingOf(it) === measured);
  if (fitting.length > 1 && sizes.length > 0) return undefined;

  // Where cartons stand on pallets, the pallets are what a forwarder handles.
  const merit = (column: string) => 2 * meritOf(table, column) + +(packingOf(column) === "pallet");
  return fitting.toSorted((a, b) => merit(b) - merit(a))[0];
}

/** Those who head a column in German, French or Spanish do not weigh in pounds. */
const metricWeight = /gewicht|peso|poids/i;

function hasUnit(table: Table, column: string): boolean {
  const { subject, unit } = readCargoHeader(column);
  if (!subject || subject === "count" || unit) return true;
  const measure = measureOf(subject);
  const index = table.columns.indexOf(column);
  const cells = filledCells(table, column);
  if (cells.length > 0 && cells.every((cell) => unitIn(textOf(cell), measure))) return false;
  return (
    metricWeight.test(column) ||
    unitColumnOf(table, column, measure) !== undefined ||
    cells.some((cell) => unitIn(splitMeasure(textOf(cell)).label, measure)) ||
    table.rows.some((row) => unitInFormat(row.numberFormats?.[index], measure))
  );
}

/** The index of a column that gives each row's unit: one that is named for it, or the next one. */
export function unitColumnOf(table: Table, column: string, measure: Measure): number | undefined {
  const subject = measure === "length" ? "dimensions" : measure;
  const own = table.columns.indexOf(column);
  const isSide = (header = "") => sideColumns.some((side) => side === cargoColumnOf(header));
  let next = own + 1;
  while (isSide(table.columns[own]) && isSide(table.columns[next])) next += 1;

  const index = table.columns.findIndex(
    (header, at) =>
      at !== own &&
      /unit|uom|u\/m|einheit|unidad|^me$/i.test(header) &&
      (at === next || mentions(header, subject)) &&
      filledCells(table, header).some((cell) => unitIn(textOf(cell), measure)),
  );
  return index === -1 ? undefined : index;
}

const remedies = {
  weight: ["weightKg", "weightLb", "unitWeightKg"],
  volume: ["volumeM3", "unitVolumeM3"],
  dimensions: ["dimensionsCm", ...sideColumns],
  length: ["dimensionsCm", ...sideColumns],
} as const;

/** Says why a sheet that seems to have a weight or a size gives none. */
export function unreadCargoWarnings(columns: string[], mapping: Mapping): string[] {
  const spare = columns.filter((column) => !Object.values(mapping).includes(column));
  return (Object.keys(remedies) as (keyof typeof remedies)[]).flatMap((subject) => {
    if (remedies[subject].some((field) => mapping[field])) return [];
    const unitless = spare.find((column) => readCargoHeader(column).subject === subject);
    if (unitless) {
      const [unit, choices] = unitAdvice[measureOf(subject)];
      return `${quoted(unitless)} is not read, as it names no unit. Put one in its header, such as ${unit}, or choose the column ${choices}.`;
    }
    const other = subject === "weight" && spare.find((column) => mentions(column, subject));
    if (!other) return [];
    return `${quoted(other)} is not read, as it may not be the gross weight. If it is, choose the column as that.`;
  });
}

const unitAdvice = {
  weight: ["(kg)", "as the weight in kg or in lb"],
  volume: ["(m3)", "to have it read in m³"],
  length: ["(cm)", "to have it read in cm"],
};
