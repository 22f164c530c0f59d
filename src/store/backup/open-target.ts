import { lockDataDir } from "../embedded/lock.ts";
import { hasEmbeddedStore, openEmbedded, unmarkMoved } from "../embedded/open.ts";
import type { Store, StoreSettings } from "../open.ts";
import { openPostgres } from "../postgres.ts";

/** Opens the store and leaves it unmigrated: the backup says which schema its rows fit. */
export async function openRestoreTarget({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
  if (!databaseUrl) {
    if (!hasEmbeddedStore(dataDir)) unmarkMoved(dataDir);
    return openEmbedded(dataDir);
  }

  // When a workspace moves to PostgreSQL in place, the server that it leaves must have stopped.
  if (hasEmbeddedStore(dataDir)) lockDataDir(dataDir)();
  return openPostgres(databaseUrl);
}
