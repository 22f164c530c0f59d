import { createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { invalid, Refused } from "../../domain/refusal.ts";
import { createOnce, filesIn, replace } from "./files.ts";
import { fingerprintOf, newSigningKey, publicKeyOf } from "./signing.ts";

export interface NotarySettings {
  dataDir: string;
  /** A key that is managed elsewhere. It is never created here. */
  signingKeyFile?: string | undefined;
}

export function signingKeyPath({ dataDir, signingKeyFile }: NotarySettings): string {
  return signingKeyFile ?? join(dataDir, "evidence", "signing-key.pem");
}

export async function readSigningKey(path: string): Promise<KeyObject> {
  const pem = await readFile(path);
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // The refusal below says more than OpenSSL's code would.
  }
  const message = `${path} is not an unencrypted Ed25519 private key in PEM.`;
  throw new Refused(invalid("not_a_signing_key", message));
}

/** Of several servers that start together on one folder, all end up with the first one's key. */
export function ensureSigningKey(path: string): Promise<void> {
  return createOnce(path, pemOf(newSigningKey()));
}

/** The old private key is destroyed. Its public half is kept, to recognise what it signed. */
export async function rotateSigningKey(path: string): Promise<void> {
  const old = await readSigningKey(path);
  const record = join(retiredFolder(path), `${fingerprintOf(publicKeyOf(old))}.pem`);
  await replace(record, publicPemOf(old));
  await replace(path, pemOf(newSigningKey()));
}

export async function retiredKeys(path: string): Promise<string[]> {
  const files = await filesIn(retiredFolder(path), ".pem");
  return Promise.all(files.map(async (file) => publicKeyOf(await readFile(file, "utf8"))));
}

export function publicPemOf(key: KeyObject): string {
  return createPublicKey(key).export({ type: "spki", format: "pem" }).toString();
}

function pemOf(key: KeyObject): string {
  return key.export({ type: "pkcs8", format: "pem" }).toString();
}

function retiredFolder(path: string): string {
  return join(dirname(path), "retired-keys");
}
