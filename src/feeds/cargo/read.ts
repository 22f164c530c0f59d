import { setImmediate } from "node:timers/promises";
import { isSame } from "../../domain/canonical.ts";
import type { ShipmentUpdate } from "../../domain/case/shipment.ts";
import {
  cargoLimits,
  type FreightCargo,
  groupedPackages,
  type Package,
  packageCountOf,
  roundedKg,
  roundedM3,
  volumeOfPackages,
} from "../../domain/freight/cargo.ts";
import { withoutBlanks } from "../../domain/lists.ts";
import type { ReadingOptions } from "../spreadsheet/options.ts";
import { type SheetSummary, summarise } from "../spreadsheet/outline.ts";
import type { Row } from "../spreadsheet/table.ts";
import { quoted } from "../spreadsheet/workbook.ts";
import { CargoCells, type FigureCell, type Size } from "./cells.ts";
import { type CargoColumn, listsCargo, unreadCargoWarnings } from "./columns.ts";
import { readCargoHeader } from "./headers.ts";
import {
  figuresIn,
  looksPerUnit,
  type Scope,
  type ShipmentCells,
  scopeIn,
  scopeShownBy,
  sharingOneFigure,
} from "./spread.ts";

type Sheet = Pick<SheetSummary, "columns" | "mapping" | "mappingSource" | "remembered"> & {
  rows: Row[];
  /** By reference, the row of each of a shipment's lines. */
  rowsOf: Map<string, Row[]>;
};

/** A shipment whose cargo is being filled in. */
interface Draft {
  shipment: ShipmentUpdate;
  rows: Row[];
  whole: FreightCargo;
  lines: FreightCargo[];
}

type Figure = "weightKg" | "volumeM3" | "packageCount";

/** A server goes on answering while it reads a large sheet. */
const shipmentsBetweenPauses = 2000;

/** Adds the cargo to shipments that have been read. What is in doubt is left out, with a warning. */
export async function withCargo(
  shipments: ShipmentUpdate[],
  { columns, mapping, mappingSource, remembered, rows, rowsOf }: Sheet,
  options: ReadingOptions,
) {
  const isNew = mappingSource === "suggested" && shipments.length > 0;
  const unread = isNew ? unreadCargoWarnings(columns, mapping) : [];
  if (!listsCargo(mapping)) return { shipments, warnings: unread };

  const marks = { givenMark: options.decimalMark, rememberedMark: remembered.decimalMark };
  const cells = new CargoCells({ table: { columns, rows }, mapping, ...marks });
  const drafts = shipments.map((shipment): Draft => {
    const lines = shipment.lines.map(() => ({}));
    return { shipment, rows: rowsOf.get(shipment.reference) ?? [], whole: {}, lines };
  });

  const weight = mapping.weightKg ? "weightKg" : "weightLb";
  const weighed = await fillIn(drafts, cells, weight, "weightKg");
  const measured = await fillIn(drafts, cells, "volumeM3", "volumeM3");
  await fillIn(drafts, cells, "packageCount", "packageCount", weighed ?? measured);
  await fillInByPackage(drafts, cells, weight, "weightKg");
  await fillInByPackage(drafts, cells, "volumeM3", "volumeM3");
  await inTurns(drafts, (draft) => {
    fillInRows(draft, cells);
    fillInSizes(draft, cells);
  });
  const done = await inTurns(drafts, (draft) => finished(draft, cells));
  const notes = cells.notes.sort((a, b) => a.row - b.row);
  return { shipments: done, warnings: [...unread, ...summarise(notes)] };
}

async function inTurns<Result>(drafts: Draft[], work: (draft: Draft) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const draft of drafts) {
    if (results.length % shipmentsBetweenPauses === 0) await setImmediate();
    results.push(work(draft));
  }
  return results;
}

type TotalColumn = Extract<CargoColumn, Figure | "weightLb">;

/**
 * Gives a column's figures to the lines or to the shipments, and returns which. `hint` is what the
 * columns before it were found to be.
 */
async function fillIn(
  drafts: Draft[],
  cells: CargoCells,
  field: TotalColumn,
  figure: Figure,
  hint?: Scope,
): Promise<Scope | undefined> {
  const header = cells.headerOf(field);
  const { basis } = readCargoHeader(header);
  if (!header || basis === "package") return undefined;
  const read = (row: Row) =>
    field === "packageCount" ? cells.count(row) : cells.measure(row, field);
  const column = await inTurns(drafts, (draft) => ({ ...draft, cells: draft.rows.map(read) }));
  const isOwn = basis === "line" || basis === "unit" || header === cells.headerOf("units");
  const note = ({ rows }: Draft, topic: string, text: string) =>
    rows[0] && cells.note(rows[0], `${topic} ${field}`, text);

  const isCount = figure === "packageCount";
  const [first] = drafts;
  if (first && !basis && !isCount && !/total|gesamt/i.test(header) && looksPerUnit(column)) {
    const why = "an item has the same figure whatever its quantity. Choose it as the one per unit";
    note(
      first,
      "per unit",
      `${quoted(header)} is not read, as ${why}, or add "Line" to its header`,
    );
    return undefined;
  }

  const shown = scopeShownBy(column);
  // One pallet on each of three rows shows nothing, so a count goes by the weight beside it.
  const ofCount = hint === "shipment" ? hint : undefined;
  const found = isCount && shown !== "line" ? ofCount : shown;
  const scope = basis === "shipment" ? basis : found;
  const shared = isOwn || isCount ? new Set() : sharingOneFigure(column);
  const spilling = spillingOver(column);

  for (const each of column) {
    const isShared = shared.has(each.shipment) || spilling.has(each.shipment);
    const isPlain = (isOwn || (isCount && scope === "line")) && !each.cells.includes("above");
    const own = isPlain ? "line" : scopeIn(each, scope);
    const name = quoted(each.shipment.reference);
    if (isShared) {
      const why = "may be that of several shipments together";
      note(each, "shared", `${name} is read without its ${quoted(header)}, which ${why}`);
    } else if (own === null) {
      const why = `could be each line's or the whole shipment's. Add "Line" or "Shipment" to the header`;
      note(each, "doubt", `${name} is read without its ${quoted(header)}, which ${why}`);
    } else if (own === "shipment") {
      each.whole[figure] = figuresIn(each.cells)[0];
      if (basis !== "shipment") {
        note(
          each,
          "total",
          `${quoted(header)} is read as the total of ${name}, and not of each line`,
        );
      }
    } else {
      for (const [at, line] of each.lines.entries()) {
        const times = basis === "unit" ? each.shipment.lines[at]?.units : 1;
        line[figure] = multiplied(each.cells[at], times);
      }
    }
  }
  return scope;
}

/** The shipments with a cell that is merged with the first row of the next shipment. */
function spillingOver(column: (Draft & ShipmentCells)[]): Set<ShipmentUpdate> {
  const continued = column.filter(
    ({ cells }) => cells[0] === "above" && figuresIn(cells).length === 0,
  );
  const rowsBefore = new Set(continued.map(({ rows }) => (rows[0]?.number ?? 0) - 1));
  const spilling = column.filter(
    ({ rows, cells }) =>
      figuresIn(cells).length > 0 && rows.some((it) => rowsBefore.has(it.number)),
  );
  return new Set(spilling.map(({ shipment }) => shipment));
}

function multiplied(cell: FigureCell | undefined, times: number | undefined): number | undefined {
  return typeof cell === "number" && times ? cell * times : undefined;
}

/** "Weight per carton" counts once for each carton. */
async function fillInByPackage(
  drafts: Draft[],
  cells: CargoCells,
  field: Exclude<TotalColumn, "packageCount">,
  figure: Figure,
): Promise<void> {
  const header = cells.headerOf(field);
  if (readCargoHeader(header).basis !== "package") return;
  await inTurns(drafts, ({ rows, lines }) => {
    for (const [at, row] of rows.entries()) {
      const [cell, line = {}] = [cells.measure(row, field), lines[at]];
      line[figure] = multiplied(cell, line.packageCount);
      if (typeof cell === "number" && !line.packageCount) {
        cells.note(
          row,
          `uncounted ${field}`,
          `the row is read without ${quoted(header)}, ${uncounted}`,
        );
      }
    }
  });
}

const uncounted = 'as it does not say how many packages it has. Choose the column for "Packages"';

function fillInRows({ shipment, rows, lines, whole }: Draft, cells: CargoCells): void {
  for (const [at, row] of rows.entries()) {
    const [line = {}, units] = [lines[at], shipment.lines[at]?.units];
    // A stated total includes the packing, which weights per unit may not.
    if (!whole.weightKg) line.weightKg ??= multiplied(cells.measure(row, "unitWeightKg"), units);
    if (!whole.volumeM3) line.volumeM3 ??= multiplied(cells.measure(row, "unitVolumeM3"), units);
    line.dangerousGoods = cells.dangerousGoods(row);
    line.pickupAt = cells.pickupAt(row);
  }
}

function fillInSizes({ shipment, rows, lines, whole }: Draft, cells: CargoCells): void {
  const sizes = rows.map((row) => cells.sizes(row));
  const [first, ...others] = sizes.filter((each) => each !== undefined);
  const [firstRow] = rows;
  if (!first || !firstRow) return;

  function pack(cargo: FreightCargo, row: Row, given: Size[] | undefined, units?: number): void {
    cargo.packages = given && packagesOf(given, cargo, units);
    if (given && !cargo.packages)
      cells.note(row, "uncounted", `the row is read without its size, ${uncounted}`);
  }

  const isAlike = others.every((each) => isSame(each, first));
  const hasLineCounts = lines.some(({ packageCount }) => packageCount);
  const isOfWhole = whole.packageCount ?? (!hasLineCounts && (whole.weightKg ?? whole.volumeM3));
  const isLineByLine = lines.every(({ weightKg }) => weightKg) || hasLineCounts || !isAlike;
  if (isOfWhole && isAlike) pack(whole, firstRow, first);
  else if (rows.length === 1 || isLineByLine) {
    for (const [at, row] of rows.entries()) {
      pack(lines[at] ?? {}, row, sizes[at], shipment.lines[at]?.units);
    }
  } else {
    const why = "could be each line's or the whole shipment's";
    cells.note(
      firstRow,
      "sizes",
      `${quoted(shipment.reference)} is read without its sizes, which ${why}`,
    );
  }
}

/** A size with no count is taken only where something says how many there are of it. */
function packagesOf(sizes: Size[], cargo: FreightCargo, units?: number): Package[] | undefined {
  const [only, other] = sizes;
  if (!only) return undefined;
  if (!other) {
    const count = only.count ?? cargo.packageCount ?? countFilling(cargo.volumeM3, only);
    if (count === undefined) return units === 1 ? [{ ...only, count: 1 }] : undefined;
    return count === (cargo.packageCount ?? count) ? [{ ...only, count }] : undefined;
  }
  const packages = groupedPackages(sizes.map((size) => ({ count: 1, ...size })));
  const count = packageCountOf({ packages });
  return count === (cargo.packageCount ?? count) ? packages : undefined;
}

/** How many packages of a size make up a volume, if a whole number of them does. */
function countFilling(volumeM3: number | undefined, size: Size): number | undefined {
  if (!volumeM3) return undefined;
  const count = volumeM3 / volumeOfPackages([{ ...size, count: 1 }]);
  return count > 0.5 && Math.abs(count - Math.round(count)) < 0.05 ? Math.round(count) : undefined;
}

function finished({ shipment, rows, whole, lines }: Draft, cells: CargoCells): ShipmentUpdate {
  function tidied(cargo: FreightCargo = {}, row: Row | undefined) {
    const { weightKg = 0, volumeM3 = 0, packages, packageCount } = cargo;
    const isBeyondBelief =
      weightKg > cargoLimits.weightKgMax ||
      volumeM3 > cargoLimits.volumeM3Max ||
      packages?.some(({ count }) => count > cargoLimits.packagesMax);
    if (isBeyondBelief && row) {
      cells.note(row, "limit", "the row is read without its weight and size, which are too large");
    }
    const figures = {
      weightKg: weightKg ? roundedKg(weightKg) : undefined,
      volumeM3: volumeM3 ? roundedM3(volumeM3) : undefined,
      packages,
      packageCount: packages ? undefined : packageCount,
    };
    const { dangerousGoods, pickupAt } = cargo;
    const known = withoutBlanks({ ...(!isBeyondBelief && figures), dangerousGoods, pickupAt });
    return Object.keys(known).length > 0 ? { cargo: known } : {};
  }
  return {
    ...shipment,
    ...tidied(whole, rows[0]),
    lines: shipment.lines.map((line, at) => ({ ...line, ...tidied(lines[at], rows[at]) })),
  };
}
