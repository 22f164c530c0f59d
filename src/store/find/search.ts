// A rare part is quickest to find by the index, and a common one by reading rows until the page is
// full. PostgreSQL's statistics cannot tell which a part of a word is, so a sample of rows does.

import { type RawBuilder, sql } from "kysely";
import { readingsOf, wholeValue } from "../../domain/find/terms.ts";
import type { Database } from "../database.ts";
import { idsNamedIn } from "./own-numbers.ts";

/** A search, and how it is best carried out. */
export interface Search {
  /** What a row's terms must contain. With none, nothing matches. */
  parts: string[];
  needs: "all" | "any";
  /** For each part that is worth looking up in the index, the grams that are. */
  indexed: string[][];
  /** The estimated share of the shipments that match, and how many shipments there are. */
  share: number;
  shipments: number;
}

/** As `grams_of` cuts them. */
const gramLength = 4;
const samplePages = 25;
/** The index takes longer to list this share of the shipments than it takes to read enough rows. */
const commonShare = 0.1;
/** A gram that this share has narrows nothing, and skipping through it takes most of a look-up. */
const nearlyAll = 0.9;

/** Takes the strictest reading of the text that finds any shipment. */
export async function planSearch(db: Database, text: string): Promise<Search> {
  const ids = await idsNamedIn(db, text);
  const readings = readingsOf(text);
  for (const parts of readings) {
    const search = await planParts(db, parts);
    const isLastResort = parts === readings.at(-1) && ids.length === 0;
    if (isLastResort || search.share > 0) return search;
    const { rows } = await sql`select from ${lookedUp(search)} as found limit 1`.execute(db);
    if (rows.length > 0) return search;
  }
  // Each id is on one shipment, so the index is always the quicker way.
  const parts = ids.map(wholeValue);
  return { parts, needs: "any", indexed: parts.map(gramsOf), share: 0, shipments: 0 };
}

export async function planParts(db: Database, parts: string[]): Promise<Search> {
  const pages = sql`pg_relation_size('shipment_list') / current_setting('block_size')::float8`;
  const fraction = sql`least(1, ${samplePages} / (1 + ${pages}))`;
  const needs = "all";
  const shareOf = (some: string[]) =>
    sql`coalesce(avg(${hasParts({ parts: some, needs })}::int), 0)::float8`;
  const pieces = [...new Set([...parts, ...parts.flatMap(gramsOf)])];
  const { rows } = await sql<{ shipments: number; share: number; each: number[] }>`
    select count(*) / ${fraction} as shipments, ${shareOf(parts)} as share,
      array[${sql.join(pieces.map((piece) => shareOf([piece])))}] as each
    from shipment_list tablesample system (100 * ${fraction}) repeatable (0)
  `.execute(db);
  const { shipments = 0, share = 0, each = [] } = rows[0] ?? {};
  const shareWith = (piece: string) => each[pieces.indexOf(piece)] ?? 0;

  // The index skips through a common gram, but must list every row that a short part starts.
  const telling = parts.filter(
    (part) => [...part].length >= gramLength || shareWith(part) < commonShare,
  );
  const indexed = (telling.length > 0 ? telling : parts.slice(0, 1)).map(gramsOf).map((grams) => {
    const narrowing = grams.filter((gram) => shareWith(gram) < nearlyAll);
    return narrowing.length > 0 ? narrowing : grams;
  });
  return { parts, needs, indexed, share, shipments };
}

/** Tests the `terms` of whichever table is being read. */
export function hasParts({ parts, needs }: Pick<Search, "parts" | "needs">): RawBuilder<boolean> {
  if (parts.length === 0) return sql`false`;
  const tests = parts.map((part) => sql`strpos(terms, ${part}) > 0`);
  return sql`(${sql.join(tests, needs === "all" ? sql` and ` : sql` or `)})`;
}

/** The matching rows of `shipment_list`, by its index. `offset 0` keeps an outer order out of the plan. */
export function lookedUp(search: Search) {
  const { parts, needs, indexed } = search;
  if (parts.length === 0) return sql`(select * from shipment_list where false)`;
  const byPart = indexed.map((grams) => grams.map(asLexeme).join(" & "));
  const query = `${byPart.join(needs === "all" ? " & " : " | ")} | 'too_long'`;
  return sql`(
    select * from shipment_list
    where grams_of(terms) @@ ${query}::tsquery and ${hasParts(search)} offset 0)`;
}

/** A part that is shorter than a gram stands for itself. */
function gramsOf(part: string): string[] {
  const letters = [...part];
  if (letters.length < gramLength) return [part];
  const starts = letters.slice(gramLength - 1);
  return starts.map((_, at) => letters.slice(at, at + gramLength).join(""));
}

function asLexeme(gram: string): string {
  const quoted = `'${gram.replace(/['\\]/g, "$&$&")}'`;
  return [...gram].length < gramLength ? `${quoted}:*` : quoted;
}

/** Whether the index lists the matches sooner than reading rows in order would fill this page. */
export function isRareFor({ share, shipments }: Search, pageSize: number): boolean {
  return share * shipments < pageSize / share || share === 0;
}

/** Whether the index is the quicker way to count the matches, or to sort them all. */
export function isUncommon({ share }: Search): boolean {
  return share < commonShare;
}
