import { existsSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import type { Database } from "../database.ts";
import { openEmbedded } from "../embedded/open.ts";
import { readApplied, refuseNewerStore, thisRelease } from "../migrate.ts";
import { openPostgres } from "../postgres.ts";
import type { Store, StoreSettings } from "../store.ts";

/** Opens the store without creating or migrating it, and returns null if there is none. */
export async function openWithoutMigrating({
  dataDir,
  databaseUrl,
}: StoreSettings): Promise<Store | null> {
  if (databaseUrl) return openPostgres(databaseUrl);
  return existsSync(join(dataDir, "store")) ? openEmbedded(dataDir) : null;
}

interface StoreStatus {
  version: string;
  isReadOnly: boolean;
  /** A commit is on disk before it is acknowledged. */
  isDurable: boolean;
  mayCreateTables: boolean;
  isEmpty: boolean;
}

/** Reads the store's settings and schema level, and refuses one that a later release wrote. */
export async function inspectStore(db: Database) {
  const { rows } = await sql<StoreStatus>`
    select split_part(current_setting('server_version'), ' ', 1) as version,
      current_setting('transaction_read_only')::boolean as "isReadOnly",
      current_setting('fsync')::boolean and current_setting('synchronous_commit') <> 'off'
        as "isDurable",
      coalesce(has_schema_privilege(current_schema(), 'create'), false) as "mayCreateTables",
      to_regclass('migrations') is null as "isEmpty"
  `.execute(db);
  const status = rows[0] as StoreStatus;

  const applied = status.isEmpty ? [] : await readApplied(db);
  refuseNewerStore(applied, thisRelease);
  return {
    ...status,
    migrationsMissing: Object.keys(thisRelease.migrations).length - applied.length,
  };
}
