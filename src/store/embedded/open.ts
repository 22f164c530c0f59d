import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { sql } from "kysely";
import { databaseOver } from "../connect.ts";
import type { Database } from "../database.ts";
import type { Store } from "../store.ts";
import { createStoreFolder } from "./create.ts";
import { startDurably } from "./durable.ts";
import { lockDataDir } from "./lock.ts";
import { poolOfOne } from "./pool.ts";

export async function openEmbedded(dataDir: string): Promise<Store> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const unlock = lockDataDir(resolve(dataDir));
  try {
    const folder = resolve(dataDir, "store");
    if (!existsSync(folder)) await createStoreFolder(folder);
    const pglite = await startDurably(folder);
    const db = await databaseOver(await poolOfOne(pglite));

    let closing: Promise<void> | undefined;
    const close = async () => {
      await db.destroy();
      await pglite.close();
      unlock();
    };
    return {
      db,
      kind: "embedded",
      maintain: () => maintain(db),
      close: () => (closing ??= close()),
    };
  } catch (error) {
    unlock();
    throw error;
  }
}

/** PGlite has no background workers. One table at a time lets requests in between. */
async function maintain(db: Database): Promise<void> {
  const { rows: tables } = await sql<{ schemaname: string; tablename: string }>`
    select schemaname, tablename from pg_tables
  `.execute(db);
  for (const { schemaname, tablename } of tables) {
    await sql`vacuum (analyze) ${sql.id(schemaname, tablename)}`.execute(db);
  }
  await sql`checkpoint`.execute(db);
}
