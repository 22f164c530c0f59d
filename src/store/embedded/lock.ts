import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { conflict, Refused } from "../../domain/refusal.ts";

/**
 * PGlite has no lock of its own, and two processes on one folder lose rows. The kernel holds this
 * one, so it ends with its process however that ends. Returns the function that releases it.
 */
export function lockDataDir(dataDir: string): () => void {
  const fd = openSync(join(dataDir, "store.lock"), "a");
  if (tryLock(fd)) return () => closeSync(fd);

  closeSync(fd);
  const message =
    `A running server (or another scx command) holds the store in ${dataDir}. ` +
    "Stop it first, or set SCX_DATA_DIR to another folder.";
  throw new Refused(conflict("store_in_use", message));
}
