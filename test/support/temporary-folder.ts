import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives a run its own temporary folder, since workers are killed with their stores still open. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), "scx-tests-"));
  // A PostgreSQL server that a test starts may run as another user.
  chmodSync(folder, 0o711);
  process.env.TMPDIR = folder;
  process.env.TEMP = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
