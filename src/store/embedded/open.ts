import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { watchingCommits } from "../commits.ts";
import { databaseOver } from "../connect.ts";
import type { Store } from "../store.ts";
import { createStoreFolder } from "./create.ts";
import { lockDataDir } from "./lock.ts";
import { poolOfOne } from "./pool.ts";
import { maintain } from "./upkeep.ts";

export async function openEmbedded(dataDir: string): Promise<Store> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const unlock = lockDataDir(resolve(dataDir));
  try {
    const folder = resolve(dataDir, "store");
    if (!existsSync(folder)) await createStoreFolder(folder);
    const { pool, watch } = watchingCommits(await poolOfOne(folder));
    const db = await databaseOver(pool);

    let closing: Promise<void> | undefined;
    const close = async () => {
      await db.destroy();
      unlock();
    };
    return {
      db,
      kind: "embedded",
      watchCommits: watch,
      maintain: () => maintain(db),
      close: () => (closing ??= close()),
    };
  } catch (error) {
    unlock();
    throw error;
  }
}
