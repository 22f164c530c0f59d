import type { Cell } from "./workbook.ts";

/** Each sheet's XML, in the workbook's order, for what the library does not tell. */
export function sheetParts(parts: Map<string, string>): string[] {
  const relations = parts.get("xl/_rels/workbook.xml.rels")?.match(/<[^<>]+>/g) ?? [];
  const targets = new Map(relations.map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")]));
  const sheets = parts.get("xl/workbook.xml")?.match(/<(?:\w+:)?sheet\s[^<>]*>/g) ?? [];
  return sheets.map((tag) => {
    const target = targets.get(attribute(tag, "id")) ?? "";
    return parts.get(target.startsWith("/") ? target.slice(1) : `xl/${target}`) ?? "";
  });
}

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`\\b${name}=["']([^"']*)`).exec(tag)?.[1];
}

/** A merged cell is stored in its first row only. This gives it for each row that it also covers. */
export function mergedFromAbove(sheetXml: string, rows: Cell[][]): Cell[][] {
  const covered: Cell[][] = [];
  const ranges = sheetXml.matchAll(/mergeCell ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)/g);
  for (const [, letters = "", first, last] of ranges) {
    const column = columnNumber(letters) - 1;
    const cell = rows[Number(first) - 1]?.[column];
    if (cell === undefined) continue;
    for (let index = Number(first); index < Math.min(Number(last), rows.length); index++) {
      const row = covered[index] ?? [];
      if (column in row) break;
      row[column] = cell;
      covered[index] = row;
    }
  }
  return covered;
}

export function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}
