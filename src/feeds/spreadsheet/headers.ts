import { createHash } from "node:crypto";
import { isCurrency } from "../../domain/money.ts";
import { type Field, fieldNames, fields } from "./fields.ts";

/** A header without its case, accents, spacing or punctuation. */
export function headerKey(header: string): string {
  return header
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Names a set of headers, in whatever order they come. */
export function layoutOf(headers: string[]): string {
  const keys = headers.map(headerKey).filter(Boolean).sort();
  return createHash("sha256").update(keys.join("\n")).digest("hex").slice(0, 32);
}

export interface Meaning {
  field: Field;
  /** Lower is surer. */
  rank: number;
}

const spellingsByKind = {
  identifier: ["*", "*no", "*nr", "*num", "*number", "*id", "*ref"],
  date: ["*", "*date", "date*", "*datetime"],
  text: ["*", "*name"],
  count: ["*"],
  money: ["*"],
};

const meanings = new Map<string, Meaning>(
  fieldNames.flatMap((field) => {
    const { headers, kind } = fields[field];
    // A later entry replaces an earlier, so a field that lists its own name takes that rank.
    return [field, ...headers.split(",")].flatMap((header, rank) =>
      spellingsByKind[kind].map(
        (spelling) => [spelling.replace("*", headerKey(header)), { field, rank }] as const,
      ),
    );
  }),
);

/** "Value (EUR)" means what "Value" does, though a plain "Value" beside it would be preferred. */
export function meaningOf(header: string): Meaning | undefined {
  const exact = meanings.get(headerKey(header));
  if (exact) return exact;

  const bare = header
    .slice(0, 200)
    .replace(/[([].*?[)\]]|\bUTC\b/g, "")
    .replace(/(?<![A-Za-z])(?:in )?([A-Za-z]{3})\s*$/, (all, code: string) =>
      isCurrency(code.toUpperCase()) ? "" : all,
    );
  const meaning = meanings.get(headerKey(bare));
  return meaning && { ...meaning, rank: meaning.rank + 0.5 };
}
