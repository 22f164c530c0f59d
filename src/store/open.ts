import { openEmbedded } from "./embedded/open.ts";
import { migrateWithin, thisRelease } from "./migrate.ts";
import { refuseUpgradeUnderOlderServer } from "./older-servers.ts";
import { openPostgres } from "./postgres.ts";
import type { Store, StoreSettings } from "./store.ts";

export type { Store, StoreSettings };

/** Opens the store, creating it or bringing its schema up to date first. */
export async function openStore({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
  const store = databaseUrl ? await openPostgres(databaseUrl) : await openEmbedded(dataDir);
  try {
    await store.db.transaction().execute(async (tx) => {
      if (databaseUrl) await refuseUpgradeUnderOlderServer(tx);
      await migrateWithin(tx, thisRelease);
    });
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
