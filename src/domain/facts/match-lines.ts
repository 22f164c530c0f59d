import type { LineUpdate } from "../case/shipment.ts";
import { groupBy } from "../lists.ts";

/** The fields by which a row is matched to a line. */
export type Likeness = Pick<
  LineUpdate,
  "units" | "promisedBy" | "lineNumber" | "purchaseOrder" | "item" | "customer" | "deliveredAt"
>;

export interface KnownLine extends Likeness {
  id: string;
  /** Every quantity and promise that any source has given it. */
  unitsEver?: number[];
  promisesEver?: string[];
  isDelivered: boolean;
  /** A booking carries some of it, or a person has accepted its lateness. */
  isCovered: boolean;
  /** This source has listed it, and another still does. */
  isShared?: boolean;
  /** This source has stopped listing it. */
  isDropped?: boolean;
  /** No source lists it any more. */
  isGone: boolean;
  /** It was dropped with nothing delivered or booked, so a wrong match with it hides nothing. */
  isUntouched?: boolean;
  stockCover?: number;
}

type KeyOf = (line: Likeness) => string;

/** An item or order is the same with or without the apostrophe or zeros that a spreadsheet adds. */
function plain(text = ""): string {
  const spaced = text.trim().replace(/\s+/g, " ").toLowerCase();
  return spaced.replace(/^'|'$/g, "").replace(/^0+(?=\d+$)/, "");
}

const names: KeyOf = (it) => [it.item, it.customer, it.purchaseOrder].map(plain).join("\n");
const terms: KeyOf = (it) => `${it.units} ${it.promisedBy.iso}`;

// The closest likeness comes first, so that a row never takes a line that is plainly another's.
const sureLikenesses: KeyOf[] = [
  (it) => (it.lineNumber ? `${plain(it.lineNumber)} ${names(it)}` : ""),
  (it) => `${names(it)} ${terms(it)} ${it.deliveredAt?.iso}`,
  (it) => `${names(it)} ${terms(it)}`,
  (it) => `${plain(it.item)} ${terms(it)}`,
  terms,
];
const looseLikenesses: KeyOf[] = [
  (it) => `${names(it)} ${it.promisedBy.iso}`,
  (it) => `${names(it)} ${it.units}`,
  names,
  (it) => plain(it.lineNumber),
  (it) => plain(it.item),
];

/** Among thousands that share a likeness and no name, trying every pair would take a minute. */
const linesTriedMax = 50;

/**
 * Each row's line, where it has one. A wrong pair could pass one line's delivery or booking to
 * another and so hide late goods, so in doubt a row gets the line that is still being watched.
 */
export function matchLines<Row extends Likeness>(
  known: KnownLine[],
  rows: Row[],
  isNewSource: boolean,
): Map<Row, KnownLine> {
  const pairs = new Map<Row, KnownLine>();
  let [linesLeft, rowsLeft] = [known, rows];

  function pairBy(keyOf: KeyOf, fits: (row: Row, line: KnownLine) => boolean): void {
    if (linesLeft.length === 0 || rowsLeft.length === 0) return;
    const linesByKey = groupBy(linesLeft, keyOf);
    for (const [key, alike] of groupBy(rowsLeft, keyOf)) {
      const lines = key === "" ? [] : likeliest(linesByKey.get(key) ?? [], alike.length);
      for (const row of alike) {
        const place = lines.slice(0, linesTriedMax).findIndex((line) => fits(row, line));
        const [line] = place === -1 ? [] : lines.splice(place, 1);
        if (line) pairs.set(row, line);
      }
    }
    const taken = new Set(pairs.values());
    linesLeft = linesLeft.filter((line) => !taken.has(line));
    rowsLeft = rowsLeft.filter((row) => !pairs.has(row));
  }

  for (const keyOf of [...sureLikenesses, ...looseLikenesses]) pairBy(keyOf, couldBe);
  pairBy((it) => `${plain(it.item)} ${terms(it)}`, isRenamed);
  // Another source has its own names for the same goods and customers.
  if (isNewSource) for (const keyOf of [terms, unitsOf]) pairBy(keyOf, isNoNewOrder);

  linesLeft = linesLeft.filter(({ isGone }) => !isGone);
  if (linesLeft.length === rowsLeft.length) pairBy(() => "any", couldBe);
  return pairs;
}

const unitsOf: KeyOf = ({ units }) => String(units);

/** If alike lines outnumber the rows, the delivered, covered or stocked ones have left the feed. */
function likeliest(lines: KnownLine[], count: number): KnownLine[] {
  if (lines.length <= count) return [...lines];
  const doneWith = (line: KnownLine) => 4 * +line.isGone + 2 * +line.isDelivered + +line.isCovered;
  const kept = new Set(
    lines
      .toSorted((a, b) => doneWith(a) - doneWith(b) || (a.stockCover ?? 0) - (b.stockCover ?? 0))
      .slice(0, count),
  );
  return lines.filter((line) => kept.has(line));
}

function couldBe(row: Likeness, line: KnownLine): boolean {
  const differs = (field: "lineNumber" | "item" | "customer" | "purchaseOrder") =>
    Boolean(row[field] && line[field]) && plain(row[field]) !== plain(line[field]);
  const fields = ["lineNumber", "item", "customer", "purchaseOrder"] as const;
  return !fields.some(differs) && isNoNewOrder(row, line);
}

/** A line may match a row under another name or number only if a wrong match can hide nothing. */
function isRenamed(_: Likeness, line: KnownLine): boolean {
  return !hasHistory(line) && !line.isDropped;
}

function hasHistory({ isDelivered, isCovered, isGone }: KnownLine): boolean {
  return isDelivered || isCovered || isGone;
}

/** Other units and another promise may be a back order, which has neither come nor been flown. */
function isNoNewOrder(row: Likeness, line: KnownLine): boolean {
  // A row with no name must not overwrite goods that another source still awaits.
  const hasNothingToLose = !hasHistory(line) && !(line.isShared && !row.item);
  if (hasNothingToLose || hasHadTerms(line, row)) return true;
  const hasSameUnits = row.units === line.units;
  const hasSamePromise = row.promisedBy.iso === line.promisedBy.iso;
  const hasSameNumber = Boolean(row.lineNumber) && plain(row.lineNumber) === plain(line.lineNumber);

  if (line.isDelivered)
    return Boolean(row.deliveredAt) || (hasSamePromise && row.units > line.units);
  if (line.isUntouched && hasSameUnits) return true;
  if (line.isGone) return hasSameNumber || (Boolean(row.item) && (hasSameUnits || hasSamePromise));
  return hasSameNumber || hasSameUnits || hasSamePromise;
}

/** A source that lags, or that is catching up, gives terms which the line has had before. */
export function hasHadTerms(line: KnownLine, { units, promisedBy }: Likeness): boolean {
  const { unitsEver = [line.units], promisesEver = [line.promisedBy.iso] } = line;
  return unitsEver.includes(units) && promisesEver.includes(promisedBy.iso);
}
