import { existsSync } from "node:fs";
import type { Command } from "commander";
import {
  publicPemOf,
  readSigningKey,
  retiredKeys,
  rotateSigningKey,
  signingKeyPath,
} from "../../evidence/log/key-file.ts";
import { fingerprintOf, publicKeyOf } from "../../evidence/log/signing.ts";
import { CommandError } from "../errors.ts";
import { readSettings } from "../settings.ts";

export function keyCommand(program: Command): void {
  const key = program.command("key").description("show or rotate the key that signs evidence");
  key
    .command("show")
    .description("print the fingerprint to give to auditors")
    .option("--pem", "print the public key instead")
    .option("--retired", "print the fingerprints of earlier keys instead")
    .action(show);
  key
    .command("rotate")
    .description("replace the key, and print the new fingerprint; servers need no restart")
    .action(rotate);
}

async function show({ pem, retired }: { pem?: boolean; retired?: boolean }): Promise<void> {
  const path = existingKeyPath();
  if (retired) {
    for (const key of await retiredKeys(path)) console.log(fingerprintOf(key));
    return;
  }
  const key = await readSigningKey(path);
  console.log(pem ? publicPemOf(key).trim() : fingerprintOf(publicKeyOf(key)));
}

async function rotate(): Promise<void> {
  await rotateSigningKey(existingKeyPath());
  console.error("Earlier bundles keep their signer. Give auditors this new fingerprint as well:");
  await show({});
}

function existingKeyPath(): string {
  const path = signingKeyPath(readSettings());
  if (existsSync(path)) return path;
  throw new CommandError(
    `There is no key at ${path}. \`scx serve\` makes one when it first starts.`,
  );
}
