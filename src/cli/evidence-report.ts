import { readFile } from "node:fs/promises";
import { Option } from "commander";
import { counted } from "../domain/text.ts";
import { fingerprintOf, publicKeyOf } from "../evidence/log/signing.ts";
import type { Report } from "../evidence/verify/findings.ts";
import { CommandError } from "./errors.ts";

export function keyOption(): Option {
  const help = "the expected signer: a fingerprint or a public key's PEM file; may be repeated";
  const collect = (key: string, keys: string[] = []) => [...keys, key];
  return new Option("--key <key>", help).argParser(collect);
}

export function fingerprintsIn(keys: string[] = []): Promise<string[]> {
  return Promise.all(keys.map(fingerprintIn));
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

/** The verdict is the last line, and the exit code. */
export function printReport(report: Report, { json }: { json?: boolean }, heading: string[]): void {
  const count = report.checks.flatMap(({ findings }) => findings).length;
  const lines = [
    ...heading,
    "",
    ...report.checks.flatMap(({ claim, findings }) => [
      `  ${findings.length === 0 ? "yes" : "NO "}  ${claim}`,
      ...findings.map(({ code, message }) => `         ${code}: ${message}`),
    ]),
    "",
    ...report.notes.map((note) => `Note: ${note}`),
    count === 0 ? "satisfied" : `${counted(count, "finding")}: do not rely on it`,
  ];
  console.log(json ? JSON.stringify(report, null, 2) : lines.join("\n"));
  if (report.verdict !== "satisfied") process.exitCode = 1;
}
