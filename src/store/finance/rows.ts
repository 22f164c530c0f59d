import { sql } from "kysely";
import type { Instant } from "../../domain/time.ts";
import type { FinanceTables } from "./tables.ts";

type Row<Table extends keyof FinanceTables> = Partial<Record<keyof FinanceTables[Table], unknown>>;

/** One statement for any number of rows, to which `on conflict` can be added. */
export function insertion<Table extends keyof FinanceTables>(table: Table, rows: Row<Table>[]) {
  const columns = sql.join(Object.keys(rows[0] ?? {}).map((name) => sql.id(name)));
  return sql`
    insert into ${sql.id(table)} (${columns})
    select ${columns}
    from jsonb_populate_recordset(null::${sql.id(table)}, ${JSON.stringify(rows)}::text::jsonb)`;
}

export function replacing(columns: string[]) {
  return sql.join(columns.map((name) => sql`${sql.id(name)} = ${sql.id("excluded", name)}`));
}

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
