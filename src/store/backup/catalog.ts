import { sql } from "kysely";
import type { Database } from "../database.ts";

// Tables are found, not listed, so one that a later migration adds cannot be forgotten.

export interface Table {
  name: string;
  /** Generated columns are left out, since the database makes them again. */
  columns: { name: string; type: string }[];
}

/** Each value is in PostgreSQL's own text form, which loses nothing, whatever its type. */
export type Row = (string | null)[];

export interface Rows {
  table: string;
  rows: Row[];
}

export interface Sequence {
  name: string;
  lastValue: string;
  isCalled: boolean;
}

/** What belongs to an extension, or is closed to this user, is not the workspace's. */
const ours = sql`
  relnamespace = (select oid from pg_namespace where nspname = current_schema())
  and has_table_privilege(pg_class.oid, 'select')
  and not exists (
    select from pg_depend
    where classid = 'pg_class'::regclass and objid = pg_class.oid and deptype = 'e'
  )
`;

export async function readTables(db: Database): Promise<Table[]> {
  const { rows } = await sql<Table>`
    select relname as name,
      json_agg(
        json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum
      ) as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relkind = 'r' and ${ours} and attnum > 0 and not attisdropped and attgenerated = ''
    group by relname
    order by relname
  `.execute(db);
  return rows;
}

/** Reads every sequence, including those behind identity columns. */
export async function readSequences(db: Database): Promise<Sequence[]> {
  const { rows: names } = await sql<{ name: string }>`
    select relname as name from pg_class where relkind = 'S' and ${ours} order by relname
  `.execute(db);

  const sequences: Sequence[] = [];
  for (const { name } of names) {
    const { rows } = await sql<Sequence>`
      select ${name}::text as name, last_value::text as "lastValue", is_called as "isCalled"
      from ${sql.id(name)}
    `.execute(db);
    sequences.push(...rows);
  }
  return sequences;
}

export async function readForeignKeys(db: Database) {
  const { rows } = await sql<{ table: string; name: string; definition: string }>`
    select relname as table, conname as name, pg_get_constraintdef(pg_constraint.oid) as definition
    from pg_constraint join pg_class on pg_class.oid = conrelid
    where contype = 'f' and ${ours}
  `.execute(db);
  return rows;
}
