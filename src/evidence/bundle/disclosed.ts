import type { JournalEntry } from "../../domain/journal.ts";
import { commitments, commitmentTo, type Opening } from "../log/sealed-form.ts";
import type { Proven } from "./format.ts";

// Reading an entry of a bundle: each commitment becomes the value that was disclosed for it.

/** Stands for a value, or a piece of text, that was not disclosed. */
export const withheld = "[withheld]";

export function readable({ entry, disclosed }: Pick<Proven, "entry" | "disclosed">): JournalEntry {
  const { nonce: _, ...plain } = entry;
  return disclosed ? { ...plain, data: opened(entry.data, disclosed).data } : plain;
}

/**
 * Replaces commitments with their values. `unused` counts openings that fit none, as forged ones
 * do.
 */
export function opened(sealed: object, openings: Opening[]) {
  const values = new Map(openings.map((opening) => [commitmentTo(opening), opening.value]));
  const unused = new Set(values.keys());

  function valueFor(commitment: string): unknown {
    unused.delete(commitment);
    return values.has(commitment) ? values.get(commitment) : withheld;
  }

  function read(value: unknown): unknown {
    if (typeof value === "string") {
      if (!values.has(value)) return value.replace(commitments, (each) => `${valueFor(each)}`);
      const inner = valueFor(value);
      // Only the customers' tree has commitments within commitments.
      return isBranching(inner) ? read(inner) : inner;
    }
    if (Array.isArray(value)) return value.map(read);
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, read(each)]));
  }

  const data = read(sealed) as object;
  return { data, unused: unused.size };
}

function isBranching(value: unknown): boolean {
  return typeof value === "object" && value !== null && "branches" in value;
}
