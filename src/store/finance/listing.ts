import { sql } from "kysely";
import type { Instant } from "../../domain/time.ts";

/** Pages go up by their key, and these lists put the newest first. */
export function newestFirst(at: Instant, id: string): string {
  return `${Number.MAX_SAFE_INTEGER - Date.parse(at)} ${id}`;
}

/** What a row is searched by. */
export function wordsOf(texts: (string | null | undefined)[]): string {
  return texts.filter(Boolean).join("\n").toLowerCase();
}

export function hasWords(search: string) {
  return sql<boolean>`strpos(words, ${search.toLowerCase()}) > 0`;
}
