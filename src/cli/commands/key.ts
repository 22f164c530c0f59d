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
import { withAccessStore } from "../access-store.ts";
import { CommandError } from "../errors.ts";
import { readSettings } from "../settings.ts";

export function keyCommand(program: Command): void {
  const key = program
    .command("key")
    .description("show, rotate or replace the key that signs evidence");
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
  key
    .command("replace")
    .description("make a new key in place of one that is lost, and print its fingerprint")
    .requiredOption("--reason <text>", "what became of the old key, for the journal")
    .action(replace);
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

async function replace({ reason }: { reason: string }): Promise<void> {
  if (!reason.trim()) throw new CommandError("Say with --reason what became of the old key.");
  const { replaceLostKey } = await import("../../desk/evidence/lost-key.ts");
  const settings = readSettings();
  await withAccessStore(settings, async (store) => {
    const fingerprint = await replaceLostKey(store, settings, reason.trim());
    console.error("Earlier bundles keep their signer. Give auditors this new fingerprint as well:");
    console.log(fingerprint);
  });
}

function existingKeyPath(): string {
  const path = signingKeyPath(readSettings());
  if (existsSync(path)) return path;
  throw new CommandError(
    `There is no key at ${path}. \`scx serve\` makes the first, and says what to do about a lost one.`,
  );
}
