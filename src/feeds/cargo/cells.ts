import { cargoLimits, type Package } from "../../domain/freight/cargo.ts";
import { readText } from "../spreadsheet/cells.ts";
import { filledCells, isPlaceholder } from "../spreadsheet/columns.ts";
import type { Mapping } from "../spreadsheet/mapping.ts";
import type { DecimalMark } from "../spreadsheet/options.ts";
import type { Note } from "../spreadsheet/row-cells.ts";
import type { Row } from "../spreadsheet/table.ts";
import { type Cell, quoted, textOf, Unreadable } from "../spreadsheet/workbook.ts";
import { type CargoColumn, sideColumns, unitColumnOf } from "./columns.ts";
import { dangerStatedBy, readDanger, readHazardClass, readUnNumbers } from "./dangerous-goods.ts";
import {
  cellLengthMax,
  markImpliedBy,
  markShownBy,
  readFigure,
  splitMeasure,
  splitSizes,
  unitInFormat,
} from "./figures.ts";
import { packingCalled, readCargoHeader } from "./headers.ts";
import { type Measure, type Unit, unitCalled, unitIn, wordsOf } from "./units.ts";

export interface CargoSheet {
  table: { columns: string[]; rows: Row[] };
  mapping: Mapping;
  /** The decimal mark that a person gave now, and the one that they gave last time. */
  givenMark?: DecimalMark;
  rememberedMark?: DecimalMark;
}

/** `above` is a cell that is merged with, or points to, another row's. */
export type FigureCell = number | "blank" | "above" | "unread";

export type Size = Omit<Package, "count"> & { count?: number };

const measures = {
  weightKg: "weight",
  weightLb: "weight",
  unitWeightKg: "weight",
  volumeM3: "volume",
  unitVolumeM3: "volume",
  dimensionsCm: "length",
  lengthCm: "length",
  widthCm: "length",
  heightCm: "length",
} as const satisfies Partial<Record<CargoColumn, Measure>>;

export type MeasureColumn = keyof typeof measures;

const usualUnits = { weight: "kg", volume: "m3", length: "cm" };

/** "2.345" is not two thousand cubic metres, and "1.200" is not a package of 1,200 m. */
const believable = { weight: Infinity, volume: 999, length: cargoLimits.sideCmMax };

const pointsAbove = /^(see\b|siehe\b|incl|inkl|ditto|dto\b|as above|s\. ?o\.|["〃]$)/i;

/** How one column writes its figures. */
interface Style {
  measure: Measure;
  mark: DecimalMark | undefined;
  unitIndex: number | undefined;
  /** The unit of a figure that names none. */
  unit: Unit | undefined;
}

/** Reads a sheet's cargo cell by cell. What cannot be read is left out, with a note. */
export class CargoCells {
  readonly notes: Note[] = [];
  readonly #sheet: CargoSheet;
  readonly #styles = new Map<MeasureColumn, Style>();
  readonly #indexes: Map<string, number>;

  constructor(sheet: CargoSheet) {
    this.#sheet = sheet;
    const mapped = Object.entries(sheet.mapping);
    this.#indexes = new Map(
      mapped.map(([field, name]) => [field, sheet.table.columns.indexOf(name ?? "")]),
    );
  }

  headerOf(field: CargoColumn | "units"): string {
    return this.#sheet.mapping[field] ?? "";
  }

  note(row: Row, topic: string, text: string): void {
    this.notes.push({ topic: `cargo ${topic}`, row: row.number, text });
  }

  /** In kilograms, cubic metres or centimetres. */
  measure(row: Row, field: MeasureColumn): FigureCell {
    return this.#figure(row, field, (cell) => {
      const { figure, label } = partsOf(cell);
      return this.#converted(row, field, figure, label);
    });
  }

  count(row: Row): FigureCell {
    return this.#figure(row, "packageCount", (cell) => {
      const { figure, label } = partsOf(cell);
      const isCounted = /^(|pcs?|pieces?)$/i.test(label) || packingCalled(wordsOf(label).join());
      const count = readFigure(figure, this.#sheet.givenMark ?? this.#sheet.rememberedMark);
      if (count instanceof Unreadable) return count;
      const isWhole = isCounted && Number.isInteger(count) && count <= cargoLimits.packagesMax;
      return isWhole ? count : new Unreadable("is not a whole number of packages");
    });
  }

  sizes(row: Row): Size[] | undefined {
    const listed = this.#read(row, "dimensionsCm", (cell) => this.#sizesIn(row, textOf(cell)));
    if (listed) return listed;

    const sides = sideColumns.map((field) =>
      this.#read(row, field, (cell) => {
        const { figure, label } = partsOf(cell);
        return this.#converted(row, field, figure, label);
      }),
    );
    if (!sides.some(Boolean)) return undefined;
    const size = sizeOf(sides);
    if (!(size instanceof Unreadable)) return [size];
    this.note(row, "sides", `the row is read without its package's size, which ${size.why}`);
    return undefined;
  }

  dangerousGoods(row: Row): string | false | undefined {
    const number = this.#read(row, "unNumber", readUnNumbers);
    const hazard = this.#read(row, "hazardClass", readHazardClass);
    const said = this.#read(row, "dangerousGoods", readDanger);
    return dangerStatedBy([number, hazard, said]);
  }

  pickupAt(row: Row): string | undefined {
    return this.#read(row, "pickupAt", (cell) =>
      readText(textOf(cell).replace(/\s*\n\s*/g, ", "), cargoLimits.textLengthMax),
    );
  }

  #indexOf(field: CargoColumn): number {
    return this.#indexes.get(field) ?? -1;
  }

  #figure(row: Row, field: CargoColumn, reader: (cell: Cell) => number | Unreadable): FigureCell {
    const index = this.#indexOf(field);
    if (index === -1) return "blank";
    const cell = row.cells[index] ?? "";
    if (row.inherited?.[index] && cell === "") return "above";
    if (typeof cell === "string" && pointsAbove.test(cell)) return "above";
    if (cell === "" || isPlaceholder(cell, true)) return "blank";
    const figure = this.#read(row, field, reader) ?? "unread";
    // Systems write 0 where nobody has entered a figure.
    return figure === 0 ? "blank" : figure;
  }

  #read<Value>(row: Row, field: CargoColumn, reader: (cell: Cell) => Value | Unreadable) {
    const index = this.#indexOf(field);
    if (index === -1) return undefined;
    const cell = row.inherited?.[index] ?? row.cells[index] ?? "";
    if (cell === "" || isPlaceholder(cell, false)) return undefined;
    const isError = typeof cell === "string" && /^#[A-Z/0]+[!?]$/.test(cell);
    const value = isError ? new Unreadable("is a spreadsheet error") : reader(cell);
    if (!(value instanceof Unreadable)) return value;
    const cited = `${quoted(cell)} in ${quoted(this.headerOf(field))}`;
    this.note(row, `unread ${field}`, `the row is read without ${cited}, which ${value.why}`);
    return undefined;
  }

  #sizesIn(row: Row, text: string): Size[] | Unreadable {
    const written = text.length > cellLengthMax ? null : splitSizes(text.normalize("NFKC"));
    if (!written)
      return new Unreadable("is not a size such as 120x80x100 cm, or 2 @ 120x80x100 cm");
    const sizes: Size[] = [];
    for (const { count, sides, labels } of written) {
      const cms = sides.map((it, at) => this.#converted(row, "dimensionsCm", it, labels[at] ?? ""));
      const size = cms.find((cm) => cm instanceof Unreadable) ?? sizeOf(cms as number[]);
      if (size instanceof Unreadable) return size;
      sizes.push(Number(count) > 0 ? { ...size, count: Number(count) } : size);
    }
    return sizes;
  }

  /** A cell's own unit comes first, then its row's, and then its column's. */
  #converted(row: Row, field: MeasureColumn, figure: Cell, label: string): number | Unreadable {
    const { measure, mark, unitIndex, unit: usual } = this.#styleOf(field, row);
    const named = label || textOf(row.cells[unitIndex ?? -1] ?? "");
    const format = row.numberFormats?.[this.#indexOf(field)];
    const unit = named ? unitIn(named, measure) : (unitInFormat(format, measure) ?? usual);

    const most = believable[measure] / (unit?.size ?? 1);
    const value = readFigure(figure, mark ?? (unit?.isImperial ? "point" : undefined), most);
    if (value instanceof Unreadable || value === 0) return value;
    if (unit) return value * unit.size;
    return new Unreadable(named ? `has an unknown unit, ${quoted(named)}` : "names no unit");
  }

  #styleOf(field: MeasureColumn, row: Row): Style {
    const style = this.#styles.get(field) ?? this.#settleStyle(field, row);
    this.#styles.set(field, style);
    return style;
  }

  #settleStyle(field: MeasureColumn, firstRow: Row): Style {
    const { table, givenMark, rememberedMark } = this.#sheet;
    const [header, measure] = [this.headerOf(field), measures[field]];
    const own = this.#figuresIn(field);
    const besides = () => [...Object.keys(measures), "value"].flatMap((it) => this.#figuresIn(it));
    const mark =
      givenMark ??
      markShownBy(own) ??
      markShownBy(besides()) ??
      rememberedMark ??
      markImpliedBy(own);
    const unitIndex = unitColumnOf(table, header, measure);
    const { unit } = readCargoHeader(header);
    if (unit?.measure === measure) return { measure, mark, unitIndex, unit };

    // Where other rows name their unit, one that does not could be in any.
    const namesUnit = (cell: Cell) => unitIn(partsOf(cell).label, measure);
    if (unitIndex !== undefined || filledCells(table, header).some(namesUnit)) {
      return { measure, mark, unitIndex, unit: undefined };
    }
    const assumed = field === "weightLb" ? "lb" : usualUnits[measure];
    if (!unitInFormat(firstRow.numberFormats?.[this.#indexOf(field)], measure)) {
      this.note(
        firstRow,
        `unit ${field}`,
        `${quoted(header)} names no unit, and is read in ${assumed}`,
      );
    }
    return { measure, mark, unitIndex, unit: unitCalled(assumed) };
  }

  #figuresIn(field: string): Cell[] {
    const { table, mapping } = this.#sheet;
    const header = mapping[field];
    if (!header) return [];
    const texts = [...new Set(filledCells(table, header))].filter((it) => typeof it === "string");
    if (field !== "dimensionsCm") return texts.map((text) => splitMeasure(text).figure);
    return texts
      .flatMap((text) => splitSizes(text.slice(0, cellLengthMax)) ?? [])
      .flatMap(({ sides }) => sides);
  }
}

function partsOf(cell: Cell): { figure: Cell; label: string } {
  if (typeof cell !== "string") return { figure: cell, label: "" };
  return splitMeasure(cell.replace(/^'/, "").normalize("NFKC"));
}

function sizeOf(sides: (number | undefined)[]): Size | Unreadable {
  const [lengthCm, widthCm, heightCm] = sides.map((cm) => cm && Number(cm.toFixed(2)));
  if (!lengthCm || !widthCm || !heightCm) return new Unreadable("lacks a length, width or height");
  if (Math.max(lengthCm, widthCm, heightCm) <= cargoLimits.sideCmMax) {
    return { lengthCm, widthCm, heightCm };
  }
  return new Unreadable("is too large for a package");
}
