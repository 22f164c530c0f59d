import type { ShipmentUpdate } from "../../domain/case/shipment.ts";
import { groupBy } from "../../domain/lists.ts";
import type { FigureCell } from "./cells.ts";

// "Weight" may be each line's, or the shipment's: repeated on each of its rows, or written on one.
// One shipment seldom shows which, so the whole column is looked at.

/** One shipment's cells in one column, in the order of its lines. */
export interface ShipmentCells {
  shipment: ShipmentUpdate;
  cells: FigureCell[];
}

/** What one shipment's cells look like. */
type Pattern =
  | "none"
  | "only row"
  | "differing"
  | "repeated on unlike lines"
  | "repeated on alike lines"
  | "pointed to"
  | "first row only"
  | "some rows";

export type Scope = "line" | "shipment";

export function figuresIn(cells: FigureCell[]): number[] {
  return cells.filter((cell) => typeof cell === "number");
}

function patternOf({ shipment: { lines }, cells }: ShipmentCells): Pattern {
  const figures = figuresIn(cells);
  if (figures.length === 0) return "none";
  if (cells.length === 1) return "only row";
  if (figures.some((figure) => figure !== figures[0])) return "differing";
  if (figures.length === 1) {
    if (cells.includes("above")) return "pointed to";
    return cells.slice(1).every((cell) => cell === "blank") ? "first row only" : "some rows";
  }
  const filled = lines.filter((_, at) => typeof cells[at] === "number");
  const differs = (field: "units" | "item") =>
    filled.some((it) => it[field] !== filled[0]?.[field]);
  // One item at one weight in two quantities may as well be the weight of a unit.
  const isUnlike = differs("units") && (differs("item") || !filled[0]?.item);
  return isUnlike ? "repeated on unlike lines" : "repeated on alike lines";
}

/** What most of the shipments that show anything show. Undefined where none does. */
export function scopeShownBy(column: ShipmentCells[]): Scope | undefined {
  const patterns = column.map(patternOf);
  const count = (pattern: Pattern) => patterns.filter((each) => each === pattern).length;
  const differing = count("differing");
  // A single blank beneath a figure may be a line that nobody has weighed.
  const isWrittenOnce = differing === 0 && count("first row only") > 1;
  const totals = count("repeated on unlike lines") + count("pointed to") + +isWrittenOnce;
  if (totals === differing) return undefined;
  return totals > differing ? "shipment" : "line";
}

/** Whose figures one shipment's are, in a column of this scope. Null where that cannot be told. */
export function scopeIn(shipment: ShipmentCells, ofColumn: Scope | undefined): Scope | null {
  const { cells } = shipment;
  const pattern = patternOf(shipment);
  const isSameUnits = new Set(shipment.shipment.lines.map(({ units }) => units)).size === 1;
  switch (pattern) {
    case "none":
    case "only row":
      return "line";
    case "differing":
      return ofColumn === "shipment" || cells.includes("above") ? null : "line";
    case "pointed to":
      return cells.includes("blank") || cells.includes("unread") ? null : "shipment";
    case "repeated on unlike lines":
    case "repeated on alike lines":
      if (cells.includes("above")) return null;
      return ofColumn === "line" && !isSameUnits ? null : (ofColumn ?? null);
    case "first row only":
      return ofColumn ?? null;
    case "some rows":
      return ofColumn ?? "line";
  }
}

/** Each item has one figure in every shipment, whatever its quantity, as a unit's weight would. */
export function looksPerUnit(column: ShipmentCells[]): boolean {
  const lines = column.flatMap(({ shipment, cells }) =>
    shipment.lines.flatMap(({ item, units }, at) =>
      typeof cells[at] === "number" ? { item, units, figure: cells[at], shipment } : [],
    ),
  );
  const telling = [...groupBy(lines, ({ item }) => item).values()].filter(
    (alike) => differIn(alike, "units") && differIn(alike, "shipment"),
  );
  const constant = telling.filter((alike) => !differIn(alike, "figure"));
  return constant.length > telling.length / 2;
}

const carriersNumbers = ["container", "bill_of_lading", "booking", "tracking_number"];

/** The shipments that travel together and all give one figure, which may be that of the whole load. */
export function sharingOneFigure(column: ShipmentCells[]): Set<ShipmentUpdate> {
  const loaded = column.flatMap(({ shipment, cells }) => {
    const [figure, other] = new Set(figuresIn(cells));
    const numbers = shipment.identifiers?.filter(({ type }) => carriersNumbers.includes(type));
    if (!figure || other || !numbers) return [];
    return numbers.map(({ value }) => ({ load: value, figure, shipment }));
  });
  const loads = [...groupBy(loaded, ({ load }) => load).values()];
  const shared = loads.filter((load) => differIn(load, "shipment") && !differIn(load, "figure"));
  // Where the shipments of most loads have figures of their own, equal ones are chance.
  const own = loads.filter((load) => differIn(load, "figure"));
  return new Set(own.length > shared.length ? [] : shared.flat().map(({ shipment }) => shipment));
}

function differIn<Item>(items: Item[], field: keyof Item): boolean {
  return items.some((item) => item[field] !== items[0]?.[field]);
}
