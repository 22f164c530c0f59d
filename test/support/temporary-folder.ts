import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const memoryDisk = "/dev/shm";
const bytesNeeded = 4 * 1024 ** 3;

/** Stores sync every commit, which costs nothing in memory. No test cuts the machine's power. */
export function fastestTemporaryFolder(): string {
  if (!existsSync(memoryDisk)) return tmpdir();
  const { bavail, bsize } = statfsSync(memoryDisk);
  return bavail * bsize >= bytesNeeded ? memoryDisk : tmpdir();
}

/** Gives a run its own temporary folder, since workers are killed with their stores still open. */
export default function setup() {
  const folder = mkdtempSync(join(fastestTemporaryFolder(), "scx-tests-"));
  // A PostgreSQL server that a test starts may run as another user.
  chmodSync(folder, 0o711);
  process.env.TMPDIR = folder;
  process.env.TEMP = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
