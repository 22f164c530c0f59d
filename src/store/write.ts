import type { Tables, Transaction } from "./database.ts";
import { runOnce, runPrepared } from "./prepared.ts";

/** Rows, and the statement that stores them once it is told where to find them as JSON. */
export interface Write {
  rows: object[];
  statementFor(json: string): string;
}

type Row<Table extends keyof Tables> = Partial<Record<keyof Tables[Table], unknown>>;

/** With a key, a row that exists is replaced. */
export function rowsInto<Table extends keyof Tables>(
  table: Table,
  rows: Row<Table>[],
  key?: keyof Tables[Table] & string,
): Write {
  function statementFor(json: string): string {
    const columns = Object.keys(rows[0] ?? {});
    // A record that is written again is of today's version, which is the column's default.
    const replaced = columns.includes("record") ? [...columns, "v"] : columns;
    const replacements = replaced.map((column) => `${column} = excluded.${column}`);
    return `
      insert into ${table} (${columns})
      select ${columns} from jsonb_populate_recordset(null::${table}, ${json})
      ${key ? `on conflict (${key}) do update set ${replacements}` : ""}`;
  }
  return { rows, statementFor };
}

/** More than this is a bulk load, which can outgrow a kept plan within seconds. */
const preparedRowsMax = 10;

/** One statement and one round trip, however many tables and rows. No write sees another's rows. */
export async function write(tx: Transaction, ...writes: Write[]): Promise<void> {
  const wanted = writes.filter(({ rows }) => rows.length > 0);
  if (wanted.length === 0) return;

  const steps = wanted.map(
    (each, at) => `w${at} as (${each.statementFor(`$${at + 1}::text::jsonb`)})`,
  );
  const values = wanted.map(({ rows }) => JSON.stringify(rows));
  const isBulk = wanted.some(({ rows }) => rows.length > preparedRowsMax);
  await (isBulk ? runOnce : runPrepared)(tx, `with ${steps} select`, ...values);
}
