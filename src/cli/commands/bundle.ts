import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { apiClient } from "../client.ts";
import { CommandError } from "../errors.ts";
import { readSettings } from "../settings.ts";

export function bundleCommand(program: Command): void {
  program
    .command("bundle")
    .description("download a case's evidence bundle, and print where it was saved")
    .argument("<case>", "the case's id, such as SCX-2026-071")
    .option("--out <file>", "where to save it, replacing what is there (default: <case>.zip)")
    .action(download);
}

async function download(caseId: string, { out }: { out?: string }): Promise<void> {
  const client = apiClient(readSettings());
  const bundle = await client.get<Uint8Array>(`/cases/${encodeURIComponent(caseId)}/bundle`);

  // An earlier bundle is evidence of its own, so it is replaced only when it is named.
  const path = out ?? `${caseId}.zip`;
  await writeFile(path, bundle, { flag: out ? "w" : "wx" }).catch((error) => {
    if (error.code !== "EEXIST") throw error;
    throw new CommandError(`${path} exists already. Name the file to write with --out.`);
  });
  console.log(path);
}
