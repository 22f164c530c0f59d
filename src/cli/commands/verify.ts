import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { refuseIf } from "../../domain/refusal.ts";
import { formatInstant } from "../../domain/time.ts";
import { type BundleFiles, fileNames } from "../../evidence/bundle/format.ts";
import { fingerprintOf, publicKeyOf } from "../../evidence/log/signing.ts";
import type { BundleReport } from "../../evidence/verify/verify-bundle.ts";
import { CommandError } from "../errors.ts";
import { printReport } from "../evidence-report.ts";

export function verifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check an evidence bundle, with no server or database")
    .argument("<bundle>", "the zip, or the folder that it was unzipped into")
    .option(
      "--key <key>",
      "the expected signer: a fingerprint or a public key's PEM file; may be repeated",
      (key: string, keys: string[] = []) => [...keys, key],
    )
    .option("--json", "print the report as JSON")
    .action(verify);
}

async function verify(path: string, flags: { key?: string[]; json?: boolean }): Promise<void> {
  const { verifyBundle } = await import("../../evidence/verify/verify-bundle.ts");
  const files = await readBundleAt(path);
  const signers = await Promise.all((flags.key ?? []).map(fingerprintIn));
  const report = verifyBundle(files, signers);
  printReport(report, flags, headingOf(report));
}

async function fingerprintIn(key: string): Promise<string> {
  if (/^[0-9a-f]{64}$/i.test(key.trim())) return key.trim().toLowerCase();
  try {
    const pem = new TextDecoder().decode(await readFile(key));
    return fingerprintOf(publicKeyOf(pem));
  } catch {
    const wanted = "a fingerprint of 64 hex digits nor a key's PEM file";
    throw new CommandError(`--key ${key} is neither ${wanted}.`);
  }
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
  for (const name of (await namesIn(path)).filter((each) => !isLitter(each))) {
    const file = await stat(join(path, name));
    bytes += file.size;
    refuseIf(sizeRefusal(bytes, "bytesMax"));
    files.set(name, file.isFile() ? await readFile(join(path, name)) : new Uint8Array());
  }
  return files;
}

/** Lists a folder's files by the names that they would have in the bundle's zip. */
async function namesIn(folder: string): Promise<string[]> {
  const names = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory() && entry.name === fileNames.attachments) {
      const inner = await readdir(join(folder, entry.name));
      names.push(...inner.map((name) => `${entry.name}/${name}`));
    } else {
      names.push(entry.name);
    }
  }
  return names;
}
