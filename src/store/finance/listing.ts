import { sql } from "kysely";
import { nameKey } from "../../domain/names.ts";
import type { Instant } from "../../domain/time.ts";

/** A sort key that puts the newest row first, since pages are read in ascending order. */
export function newestFirst(at: Instant, id: string): string {
  return `${Number.MAX_SAFE_INTEGER - Date.parse(at)} ${id}`;
}

/** What a row is searched by. */
export function wordsOf(texts: (string | null | undefined)[]): string {
  return texts.flatMap((text) => (text ? nameKey(text) : [])).join("\n");
}

export function hasWords(search: string) {
  return sql<boolean>`strpos(replace(words, ' ', ''), ${nameKey(search)}) > 0`;
}
