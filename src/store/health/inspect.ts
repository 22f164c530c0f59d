import { existsSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import type { Database } from "../database.ts";
import { openEmbedded } from "../embedded/open.ts";
import { readApplied, refuseNewerStore, thisRelease } from "../migrate.ts";
import { openPostgres } from "../postgres.ts";
import type { Store, StoreSettings } from "../store.ts";

/** Opens the store as it is, neither creating nor migrating it. Null if there is none. */
export async function openAsItIs({ dataDir, databaseUrl }: StoreSettings): Promise<Store | null> {
  if (databaseUrl) return openPostgres(databaseUrl);
  return existsSync(join(dataDir, "store")) ? openEmbedded(dataDir) : null;
}

interface Standing {
  version: string;
  isReadOnly: boolean;
  /** A commit is on disk before it is acknowledged. */
  isDurable: boolean;
  mayCreateTables: boolean;
  isEmpty: boolean;
}

/** It refuses a store that a later release has written. */
export async function inspectStore(db: Database) {
  const { rows } = await sql<Standing>`
    select split_part(current_setting('server_version'), ' ', 1) as version,
      current_setting('transaction_read_only')::boolean as "isReadOnly",
      current_setting('fsync')::boolean and current_setting('synchronous_commit') <> 'off'
        as "isDurable",
      coalesce(has_schema_privilege(current_schema(), 'create'), false) as "mayCreateTables",
      to_regclass('migrations') is null as "isEmpty"
  `.execute(db);
  const standing = rows[0] as Standing;

  const applied = standing.isEmpty ? [] : await readApplied(db);
  refuseNewerStore(applied, thisRelease);
  return {
    ...standing,
    migrationsMissing: Object.keys(thisRelease.migrations).length - applied.length,
  };
}
