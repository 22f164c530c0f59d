import { openEmbedded } from "./embedded/open.ts";
import { migrate } from "./migrate.ts";
import { openPostgres } from "./postgres.ts";
import type { Store } from "./store.ts";

export type { Store };

export interface StoreSettings {
  dataDir: string;
  /** Without it, the store is embedded, in `<dataDir>/store`. */
  databaseUrl?: string | undefined;
}

/** Opens the store, creating it or bringing its schema up to date first. */
export async function openStore({ dataDir, databaseUrl }: StoreSettings): Promise<Store> {
  const store = databaseUrl ? await openPostgres(databaseUrl) : await openEmbedded(dataDir);
  try {
    await migrate(store.db);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
