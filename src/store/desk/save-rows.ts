import { sql } from "kysely";
import type { Transaction } from "../database.ts";
import type { DeskTables } from "./tables.ts";

type Row<Table extends keyof DeskTables> = Partial<Record<keyof DeskTables[Table], unknown>>;

/** Writes any number of rows in one statement. With a key, a row that exists is replaced. */
export async function saveRows<Table extends keyof DeskTables>(
  tx: Transaction,
  table: Table,
  rows: Row<Table>[],
  key?: keyof DeskTables[Table] & string,
): Promise<void> {
  const [first] = rows;
  if (!first) return;

  const names = Object.keys(first);
  const columns = sql.join(names.map((name) => sql.id(name)));
  const replacements = names.map((name) => sql`${sql.id(name)} = ${sql.id("excluded", name)}`);
  await sql`
    insert into ${sql.id(table)} (${columns})
    select ${columns}
    from jsonb_populate_recordset(null::${sql.id(table)}, ${JSON.stringify(rows)}::text::jsonb)
    ${key ? sql`on conflict (${sql.id(key)}) do update set ${sql.join(replacements)}` : sql``}
  `.execute(tx);
}
