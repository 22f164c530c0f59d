import { existsSync } from "node:fs";
import { join } from "node:path";
import { lockDataDir } from "../embedded/lock.ts";
import { openEmbedded } from "../embedded/open.ts";
import type { Store, StoreSettings } from "../open.ts";
import { openPostgres } from "../postgres.ts";

/** Opens the store and leaves it unmigrated: the backup says which schema its rows fit. */
export async function openRestoreTarget({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
  if (!databaseUrl) return openEmbedded(dataDir);

  // When a workspace moves to PostgreSQL in place, the server that it leaves must have stopped.
  if (existsSync(join(dataDir, "store"))) lockDataDir(dataDir)();
  return openPostgres(databaseUrl);
}
