import { PGlite } from "@electric-sql/pglite";
import { createPgConfig } from "@electric-sql/pglite/node-postgres";
import { sql } from "kysely";
import pg from "pg";
import { addUser } from "../../src/access/users.ts";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { type Role, systemActorId } from "../../src/domain/roles.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { columnTypes, databaseOver } from "../../src/store/connect.ts";
import type { Database } from "../../src/store/database.ts";
import { addPolicy } from "../../src/store/desk/workspace.ts";
import { migrate } from "../../src/store/migrate.ts";
import { freshStoreSettings, testServerUrl } from "../support/store.ts";
import type { Cast } from "./scene.ts";

/** One throwaway store for many histories. */
export interface Stage {
  db: Database;
  cast: Cast;
  /** Puts it back as it was, so that no history depends on the one before. */
  clear(): Promise<void>;
  /** Copies the whole store, in place of the last copy. */
  keepCopy(): Promise<void>;
  putCopyBack(): Promise<void>;
  close(): Promise<void>;
}

const historiesPerVacuum = 25;

export async function openStage(): Promise<Stage> {
  const engine = testServerUrl ? await onServer() : await inMemory();
  const db = await withPreparedStatements(engine.config);
  await migrate(db);

  const enrol = (name: string, role: Role) =>
    addUser({ db, clock: databaseClock }, systemActorId, {
      name,
      role,
      email: `${name}@example.com`,
    });
  const cast = {
    admin: await enrol("admin", "admin"),
    operator: await enrol("operator", "operator"),
    manager: await enrol("manager", "manager"),
    deputy: await enrol("deputy", "manager"),
  };
  await db.transaction().execute((tx) => addPolicy(tx, firstPolicy));
  const tables = await emptyTablesOf(db);

  let histories = 0;
  async function clear(): Promise<void> {
    histories += 1;
    await sql.raw(clearing(tables)).execute(db);
    if (histories % historiesPerVacuum > 0) return;
    await sql.raw(`vacuum ${[...tables, "journal", "policies", "users", "workspace"]}`).execute(db);
    await sql`checkpoint`.execute(db);
  }

  async function close(): Promise<void> {
    await db.destroy();
    await engine.remove();
  }
  return { db, cast, clear, close, ...(await copierOf(db)) };
}

async function onServer() {
  const { databaseUrl, remove } = await freshStoreSettings();
  return { config: { connectionString: databaseUrl }, remove };
}

async function inMemory() {
  const pglite = await PGlite.create();
  return { config: { ...createPgConfig(pglite), ssl: false }, remove: () => pglite.close() };
}

async function emptyTablesOf(db: Database): Promise<string[]> {
  const all = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = 'public'
  `.execute(db);
  const empty = [];
  for (const { name } of all.rows) {
    const { rows } = await sql`select from ${sql.id(name)} limit 1`.execute(db);
    if (rows.length === 0) empty.push(name);
  }
  return empty;
}

export async function copierOf(db: Database): Promise<Pick<Stage, "keepCopy" | "putCopyBack">> {
  const { rows: tables } = await sql<{ name: string; columns: string }>`
    select table_name as name, string_agg(quote_ident(column_name), ', ') as columns
    from information_schema.columns join information_schema.tables using (table_schema, table_name)
    where table_schema = 'public' and table_type = 'BASE TABLE' and is_generated = 'NEVER'
    group by table_name
  `.execute(db);
  const each = (statement: (name: string, columns: string) => string) =>
    tables.map(({ name, columns }) => statement(name, columns)).join("\n");
  const run = async (body: string) =>
    void (await sql.raw(`do $$ begin ${body} end $$`).execute(db));

  await run(`create schema copy;
    create table copy.case_number (last bigint, is_called boolean);
    ${each((name, columns) => `create table copy.${name} as select ${columns} from ${name} limit 0;`)}`);
  return {
    keepCopy: () =>
      run(`delete from copy.case_number;
        insert into copy.case_number select last_value, is_called from case_numbers;
        ${each((name) => `delete from copy.${name};`)}
        ${each((name, columns) => `insert into copy.${name} (${columns}) select ${columns} from ${name};`)}`),
    putCopyBack: () =>
      run(`set local session_replication_role = replica;
        perform setval('case_numbers', last, is_called) from copy.case_number;
        ${each((name) => `delete from ${name};`)}
        ${each((name, columns) => `insert into ${name} (${columns}) overriding system value select ${columns} from copy.${name};`)}`),
  };
}

/** Triggers are off for this one statement, since the journal would rightly refuse it. */
function clearing(tables: string[]): string {
  return `do $$ begin
    set local session_replication_role = replica;
    ${[...tables, "journal"].map((table) => `delete from ${table};`).join("\n")}
    delete from policies where version > 1;
    update workspace set sending_paused = false, installation_id = 'simulation',
      history_lost_at = null;
    update users set disabled = false, role = replace(name, 'deputy', 'manager');
    perform setval('case_numbers', 1, false);
  end $$`;
}

/** The same few statements run millions of times, and planning them anew would be most of the work. */
async function withPreparedStatements(config: object): Promise<Database> {
  const client = new pg.Client({ ...config, types: columnTypes });
  await client.connect();
  await client.query("set synchronous_commit = off; set plan_cache_mode = force_generic_plan");

  const names = new Map<string, string>();
  function query({ text, values }: { text: string; values: unknown[] }) {
    if (values.length === 0) return client.query(text);
    if (!names.has(text)) names.set(text, `statement_${names.size}`);
    return client.query({ name: names.get(text), text, values });
  }
  // One task runs at a time, so one connection is enough.
  const connection = { query: query as typeof client.query, release() {} };
  return databaseOver({ connect: async () => connection, end: () => client.end() });
}
