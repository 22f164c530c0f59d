import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { refuseIf } from "../../domain/refusal.ts";
import { formatInstant } from "../../domain/time.ts";
import type { BundleFiles } from "../../evidence/bundle/format.ts";
import type { BundleReport } from "../../evidence/verify/verify-bundle.ts";
import { CommandError } from "../errors.ts";
import { fingerprintsIn, keyOption, printReport } from "../evidence-report.ts";

export function verifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check an evidence bundle, with no server or database")
    .argument("<bundle>", "the zip, or the folder that it was unzipped into")
    .addOption(keyOption())
    .option("--json", "print the report as JSON")
    .action(verify);
}

async function verify(path: string, flags: { key?: string[]; json?: boolean }): Promise<void> {
  const { verifyBundle } = await import("../../evidence/verify/verify-bundle.ts");
  const report = verifyBundle(await readBundleAt(path), await fingerprintsIn(flags.key));
  printReport(report, flags, headingOf(report));
}

function headingOf({ caseId, madeAt, format, rules, signer }: BundleReport): string[] {
  return [
    `${caseId}, as of ${formatInstant(madeAt)} (${[format, ...rules].join(", ")})`,
    `Signing key: ${signer.fingerprint}`,
    ...(signer.checked
      ? []
      : ["The signer was not checked, and anybody can sign. Name the one you expect with --key."]),
  ];
}

async function readBundleAt(path: string): Promise<BundleFiles> {
  const { isLitter, sizeRefusal, unzipBundle } = await import("../../evidence/bundle/zip.ts");
  const target = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new CommandError(`There is no file ${path}.`) : error;
  });
  if (target.isFile()) {
    refuseIf(sizeRefusal(target.size, "zippedBytesMax"));
    return unzipBundle(await readFile(path));
  }

  const files: BundleFiles = new Map();
  let bytes = 0;
  for (const name of (await readdir(path)).filter((each) => !isLitter(each))) {
    const file = await stat(join(path, name));
    bytes += file.size;
    refuseIf(sizeRefusal(bytes, "bytesMax"));
    files.set(name, file.isFile() ? await readFile(join(path, name)) : new Uint8Array());
  }
  return files;
}
