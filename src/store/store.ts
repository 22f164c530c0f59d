import type { WatchCommits } from "./commits.ts";
import type { Database } from "./database.ts";

export interface Store {
  db: Database;
  kind: "embedded" | "postgres";
  watchCommits: WatchCommits;
  /** Housekeeping that the engine does not do by itself. Call it every few seconds while there are writes. */
  maintain(): Promise<void>;
  /** Waits for running queries. Closing twice is harmless. */
  close(): Promise<void>;
}

export interface StoreSettings {
  dataDir: string;
  /** Without it, the store is embedded, in `<dataDir>/store`. */
  databaseUrl?: string | undefined;
}
