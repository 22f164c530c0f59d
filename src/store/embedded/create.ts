import { readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { startDurably, syncFile, syncFolder } from "./durable.ts";

/** Builds a new store beside its place and renames it, so a crash never leaves half of one. */
export async function createStoreFolder(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  const pglite = await startDurably(draft);
  await pglite.close();

  syncTree(draft);
  renameSync(draft, folder);
  syncFolder(dirname(folder));
}

function syncTree(folder: string): void {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (statSync(path).isDirectory()) syncTree(path);
    else syncFile(path);
  }
  syncFolder(folder);
}
