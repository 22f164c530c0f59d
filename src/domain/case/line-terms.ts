import { canonicalJson, sha256Hex } from "../canonical.ts";
import { formatLatenessCost } from "../decision/lateness-costs.ts";
import { conflict, invalid, type Refusal } from "../refusal.ts";
import { counted } from "../text.ts";
import { withoutBlanks } from "./lines.ts";
import type { LatenessCost, Line } from "./shipment.ts";

/** A change to what being late means for one line. Null clears a term, and leaving it out keeps it. */
export interface LineChange {
  /** Counts from 1. */
  line: number;
  stockCover?: number | null;
  latenessCost?: LatenessCost | null;
}

export interface LinesRevision {
  /** Lines have no ids, so a number means something only among the lines that were seen. */
  expectedDigest: string;
  changes: LineChange[];
}

export function linesDigestOf(lines: Line[]): string {
  return sha256Hex(canonicalJson(lines));
}

export function revisionRefusal(lines: Line[], revision: LinesRevision): Refusal | null {
  if (revision.expectedDigest !== linesDigestOf(lines)) {
    const message = "The shipment's lines have changed since you saw them. Look at them again.";
    return conflict("lines_changed", message, "expectedDigest");
  }
  const numbers = revision.changes.map(({ line }) => line);
  const stranger = numbers.find((number) => number > lines.length);
  if (stranger !== undefined) {
    const message = `There is no line ${stranger}. The shipment has ${counted(lines.length, "line")}.`;
    return invalid("line_missing", message, "changes");
  }
  if (new Set(numbers).size === numbers.length) return null;
  return invalid("repeated_line", "Name each line only once.", "changes");
}

export function reviseLines(lines: Line[], changes: LineChange[]): Line[] {
  const byNumber = new Map(changes.map((change) => [change.line, change]));
  return lines.map((line, index) => {
    const change = byNumber.get(index + 1);
    if (!change) return line;
    const { stockCover = line.stockCover, latenessCost = line.latenessCost } = change;
    return withoutBlanks({
      ...line,
      stockCover: stockCover ?? undefined,
      latenessCost: latenessCost ?? undefined,
    });
  });
}

/** A sentence for each term that differs, with what it was. */
export function accountOf(before: Line[], after: Line[]): string[] {
  return after.flatMap((line, index) => {
    const [was, is] = [termsOf(before[index] ?? line), termsOf(line)];
    return termNames
      .filter((term) => was[term] !== is[term])
      .map((term) => `Line ${index + 1}: ${term} changed from ${was[term]} to ${is[term]}.`);
  });
}

const termNames = ["stock cover", "cost of lateness"] as const;

function termsOf({ stockCover, latenessCost }: Line): Record<(typeof termNames)[number], string> {
  return {
    "stock cover": stockCover === undefined ? "none" : counted(stockCover, "unit"),
    "cost of lateness": latenessCost ? formatLatenessCost(latenessCost) : "none",
  };
}
