import type { AccessStore } from "../access/change.ts";
import type { Settings } from "./settings.ts";

/** Opens the store itself, for commands that must work before anybody can sign in. */
export async function withAccessStore(
  settings: Settings,
  work: (store: AccessStore) => Promise<void>,
): Promise<void> {
  const { openStore } = await import("../store/open.ts");
  const { databaseClock } = await import("../store/clock.ts");
  const store = await openStore(settings);
  try {
    await work({ db: store.db, clock: databaseClock });
  } finally {
    await store.close();
  }
}
