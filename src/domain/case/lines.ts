import { groupBy } from "../lists.ts";
import type { Line } from "./shipment.ts";

/** New lines replace the old. One that is plainly an old line keeps the fields it leaves blank. */
export function replaceLines(oldLines: Line[], newLines: Line[]): Line[] {
  const twins = pairUp(oldLines, newLines, lookOf);
  const paired = new Set(twins.values());
  const cousins = pairUp(
    oldLines.filter((line) => !paired.has(line)),
    newLines.filter((line) => !twins.has(line)),
    (line) => (oldLines.length === 1 && !line.item ? oldLines[0]?.item : line.item),
  );

  return newLines.map((line) => {
    // Other units or another promise may be a new order, which has not been delivered.
    const { deliveredAt: _, ...fromCousin } = cousins.get(line) ?? {};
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
function pairUp(oldLines: Line[], newLines: Line[], keyOf: (line: Line) => unknown) {
  const oldByKey = groupBy(oldLines, keyOf);
  const pairs = new Map<Line, Line>();
  for (const [key, group] of groupBy(newLines, keyOf)) {
    const olds = oldByKey.get(key) ?? [];
    if (olds.length !== group.length || !areIndistinguishable(group)) continue;
    for (const [index, line] of group.entries()) pairs.set(line, olds[index] ?? line);
  }
  return pairs;
}

function areIndistinguishable(lines: Line[]): boolean {
  const told = (line: Line) => [lookOf(line), line.customer, line.deliveredAt?.iso].join();
  return new Set(lines.map(told)).size === 1;
}

export function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given) as Fields;
}
