import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { counted } from "../../domain/text.ts";
import { apiClient } from "../client.ts";
import { CommandError } from "../errors.ts";
import { askedToStop } from "../process.ts";
import { readSettings } from "../settings.ts";

export function backupCommand(program: Command): void {
  program
    .command("backup")
    .description("save a running server's workspace, all but its signing key, and print where")
    .option("--out <path>", "a folder to save it in, or a file to replace once it is whole", ".")
    .action(backUp);
}

async function backUp({ out }: { out: string }): Promise<void> {
  const { checkBackup } = await import("../../desk/backup/read.ts");
  const client = apiClient(readSettings());
  const path = fileFor(out);

  // Only a backup that has been read back whole gets the name, so a bad one replaces nothing.
  const draft = `${path}.${randomUUID()}.draft`;
  const interrupted = new AbortController();
  askedToStop().then(() => interrupted.abort(new CommandError("Stopped. Nothing was saved.")));
  try {
    const bytes = client.download("/backups", "application/gzip", interrupted.signal);
    await writeFile(draft, bytes, { flag: "wx", mode: 0o600, flush: true });
    const { rows } = await checkBackup({ path: draft, name: "What the server sent" });
    await rename(draft, path);
    console.error(
      `Saved ${counted(rows, "row")}. The file holds all your data, so guard it. It does not hold ` +
        "the signing key: keep a copy of the server's signing-key.pem somewhere else.",
    );
    console.log(path);
  } finally {
    await rm(draft, { force: true });
  }
}

function fileFor(out: string): string {
  const existing = statSync(out, { throwIfNoEntry: false });
  if (existing?.isDirectory()) {
    const now = new Date().toISOString().replace(/:|\.\d+/g, "");
    return join(out, `scx-backup-${now}.jsonl.gz`);
  }
  if (existing && !existing.isFile()) throw new CommandError(`${out} is not a file or a folder.`);

  const folder = out.endsWith("/") ? out : dirname(resolve(out));
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return out;
  throw new CommandError(`There is no folder ${folder}.`);
}
