import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import type { JournalReport } from "../../desk/evidence/verify-journal.ts";
import type { Checkpoint } from "../../evidence/log/checkpoint.ts";
import { apiClient } from "../client.ts";
import { CommandError } from "../errors.ts";
import { printReport } from "../evidence-report.ts";
import { readSettings, type Settings } from "../settings.ts";

interface VerifyFlags {
  checkpoint?: string;
  direct?: boolean;
  json?: boolean;
}

export function journalCommand(program: Command): void {
  const journal = program.command("journal").description("check the sealed journal");
  journal
    .command("verify")
    .description("check every entry against the log, and the records against the entries")
    .option("--checkpoint <file>", "also check that the log has only grown since this one")
    .option("--direct", "open the store itself, instead of taking a server's word")
    .option("--json", "print the report as JSON")
    .action(verify);
  journal
    .command("checkpoint")
    .description("print a signed checkpoint, to keep where the server cannot change it")
    .action(async () => {
      const checkpoint = await apiClient(readSettings()).get("/journal/checkpoint");
      console.log(JSON.stringify(checkpoint, null, 2));
    });
}

async function verify(flags: VerifyFlags): Promise<void> {
  const settings = readSettings();
  const checkpoint = flags.checkpoint ? await readCheckpoint(flags.checkpoint) : undefined;
  const report = flags.direct
    ? await verifyStore(settings, checkpoint)
    : await apiClient(settings).post<JournalReport>("/journal/verification", { checkpoint });
  printReport(report, flags, [`Sealed entries: ${report.entries.toLocaleString("en")}`]);
}

async function readCheckpoint(path: string): Promise<Checkpoint> {
  const { parseCheckpoint } = await import("../../evidence/log/checkpoint.ts");
  return parseCheckpoint(await readFile(path), path);
}

async function verifyStore(settings: Settings, earlier?: Checkpoint): Promise<JournalReport> {
  const { verifyJournal } = await import("../../desk/evidence/verify-journal.ts");
  const { folderNotary } = await import("../../evidence/log/notary.ts");
  const { openStore } = await import("../../store/open.ts");

  // Opening would create an empty store, in which nothing could be wrong.
  if (!settings.databaseUrl && !existsSync(join(settings.dataDir, "store"))) {
    throw new CommandError(`There is no store in ${settings.dataDir}. Check SCX_DATA_DIR.`);
  }
  const store = await openStore(settings);
  const notary = folderNotary(settings);
  return verifyJournal({ db: store.db, notary }, { earlier }).finally(() => store.close());
}
