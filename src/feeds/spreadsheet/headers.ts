import { createHash } from "node:crypto";
import { isCurrency } from "../../domain/money.ts";
import { type FieldSpec, isFigure, type SheetKind } from "./kind.ts";
import { splitZone } from "./zones.ts";

/**
 * Strips a header's case, accents, spacing and punctuation. "%" stays, as it changes the meaning.
 */
export function headerKey(header: string): string {
  return header
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}%]/gu, "");
}

/** Names a set of headers, in whatever order they come. */
export function layoutOf(headers: string[]): string {
  const keys = headers.map(headerKey).filter(Boolean).sort();
  return createHash("sha256").update(keys.join("\n")).digest("hex").slice(0, 32);
}

/** An export that has gained, lost or renamed a few columns is still that export. */
export function areAlike(known: string[], headers: string[]): boolean {
  const shared = sharedHeaders(known, headers);
  return shared >= 2 && 3 * shared >= 2 * known.length && 2 * shared >= headers.length;
}

export function sharedHeaders(known: string[], headers: string[]): number {
  const keys = new Set(known.map(headerKey));
  return headers.filter((header) => keys.has(headerKey(header))).length;
}

export interface Meaning {
  field: string;
  kind: FieldSpec["kind"];
  /** A lower rank is a surer match. */
  rank: number;
}

const spellingsByKind = {
  identifier: ["*", "*no", "*nos", "*nr", "*num", "*number", "*numbers", "*id", "*ref"],
  date: ["*", "*date", "*dt", "date*", "*datetime"],
  text: ["*", "*name"],
  count: ["*"],
  number: ["*"],
  money: ["*"],
  balance: ["*"],
  extra: [],
};

/** The map's keys come from `headerKey`. */
type Meanings = Map<string, Meaning>;

const knownMeanings = new Map<SheetKind, Meanings>();

function meaningsIn(sheet: SheetKind): Meanings {
  const meanings =
    knownMeanings.get(sheet) ?? new Map(Object.entries(sheet.fields).flatMap(spelled));
  knownMeanings.set(sheet, meanings);
  return meanings;
}

function spelled([field, { headers, kind }]: [string, FieldSpec]) {
  // A later entry replaces an earlier, so a field that lists its own name takes that rank.
  return [field, ...headers.split(",")].flatMap((header, rank) =>
    spellingsByKind[kind].map(
      (spelling) => [spelling.replace("*", headerKey(header)), { field, kind, rank }] as const,
    ),
  );
}

/** "Value (EUR)" means what "Value" does, though a plain "Value" beside it would be preferred. */
export function meaningOf(sheet: SheetKind, header: string): Meaning | undefined {
  const meanings = meaningsIn(sheet);
  const exact = meanings.get(headerKey(header));
  if (exact) return exact;

  const reworded = sheet.reword?.(header);
  if (reworded === null) return undefined;
  const plain = splitZone(header.slice(0, 200))
    .rest.normalize("NFKC")
    .replace(/(?<![a-z])(?:in )?([a-z]{3})(?=[)\]]?\s*$)/i, (all, code: string) =>
      isCurrency(code.toUpperCase()) ? "" : all,
    )
    .replace(/[([](units|pcs|pieces|ea|each|\p{L}{0,2}\p{Sc})[)\]]/giu, "");
  const meaning =
    meanings.get(headerKey(plain)) ??
    meanings.get(headerKey(reworded ?? "")) ??
    meaningBesideRemark(meanings, plain);
  return meaning && { ...meaning, rank: meaning.rank + 0.5 };
}

/** A remark changes what a figure is: "Stock cover (days)", "Value (thousands)". */
function meaningBesideRemark(meanings: Meanings, header: string): Meaning | undefined {
  const meaning = meanings.get(headerKey(header.replace(/[([].*?[)\]]/g, "")));
  return meaning && isFigure(meaning) ? undefined : meaning;
}
