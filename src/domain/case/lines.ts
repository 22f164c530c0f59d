import { canonicalJson } from "../canonical.ts";
import { compareText, groupBy } from "../lists.ts";
import type { Line } from "./shipment.ts";

/** New lines replace the old. One that is plainly an old line keeps the fields it leaves blank. */
export function replaceLines(oldLines: Line[], newLines: Line[]): Line[] {
  const twins = pairUp(oldLines, newLines);
  const itemOf = (line: Line) =>
    oldLines.length === 1 && !line.item ? oldLines[0]?.item : line.item;

  // The closest likeness first, so that a line never takes what belongs to another.
  const likenesses = [
    (line: Line) => [lookOf(line), line.customer],
    (line: Line) => [itemOf(line), line.customer, line.promisedBy.iso],
    (line: Line) => [itemOf(line), line.customer, line.units],
    (line: Line) => [itemOf(line), line.customer],
    (line: Line) => [lookOf(line)],
    (line: Line) => [itemOf(line)],
  ];
  const forebears = new Map(twins);
  for (const likeness of likenesses) {
    const taken = new Set(forebears.values());
    const olds = oldLines.filter((line) => !taken.has(line));
    const news = newLines.filter((line) => !forebears.has(line));
    const found = cousinsAmong(olds, news, (line) => JSON.stringify(likeness(line)));
    for (const [line, cousin] of found) forebears.set(line, cousin);
  }

  return newLines.map((line) => {
    // Other units or another promise may be a new order, which has not been delivered.
    const { deliveredAt: _, ...fromCousin } = forebears.get(line) ?? {};
    return { ...(twins.get(line) ?? fromCousin), ...withoutBlanks(line) };
  });
}

function lookOf(line: Line): string {
  return `${line.promisedBy.iso} ${line.units} ${line.item ?? ""}`;
}

/**
 * Each new line's old one. Lines that look alike may have been sorted, or some dropped, and a wrong
 * pair could mark a waiting line as delivered. So they pair only where nothing tells them apart.
 */
function pairUp(oldLines: Line[], newLines: Line[]) {
  const oldByKey = groupBy(oldLines, lookOf);
  const pairs = new Map<Line, Line>();
  for (const [key, group] of groupBy(newLines, lookOf)) {
    const olds = oldByKey.get(key) ?? [];
    if (olds.length !== group.length || !areIndistinguishable(group)) continue;
    for (const [index, line] of group.entries()) pairs.set(line, olds[index] ?? line);
  }
  return pairs;
}

/**
 * Pairs lines in order of promise, each old one once, so that no stock cover is counted twice.
 * Where some were dropped, nothing says which, so the rest inherit only if all agreed.
 */
function cousinsAmong(oldLines: Line[], newLines: Line[], keyOf: (line: Line) => string) {
  const oldByKey = groupBy(byPromise(oldLines), keyOf);
  return [...groupBy(byPromise(newLines), keyOf)].flatMap(([key, group]) => {
    const olds = oldByKey.get(key) ?? [];
    if (olds.length > group.length && !agree(olds)) return [];
    return group.slice(0, olds.length).map((line, index) => [line, olds[index] ?? line] as const);
  });
}

function byPromise(lines: Line[]): Line[] {
  return lines.toSorted((a, b) => compareText(a.promisedBy.iso, b.promisedBy.iso));
}

function agree(lines: Line[]): boolean {
  const terms = lines.map(({ customer, value, stockCover, latenessCost }) =>
    canonicalJson({ customer, value, stockCover, latenessCost }),
  );
  return new Set(terms).size === 1;
}

function areIndistinguishable(lines: Line[]): boolean {
  const told = (line: Line) => [lookOf(line), line.customer, line.deliveredAt?.iso].join();
  return new Set(lines.map(told)).size === 1;
}

export function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given) as Fields;
}
