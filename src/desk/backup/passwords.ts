// Whoever has a password's hash can guess at it for ever. So a backup holds each one encrypted under
// the signing key, which no token can fetch.
import { hkdfSync, type KeyObject } from "node:crypto";
import { decrypt, encrypt } from "../../access/secrets.ts";
import {
  allPasswordHashes,
  deletePassword,
  savePasswordHash,
} from "../../store/access/credentials.ts";
import type { Rows } from "../../store/backup/catalog.ts";
import type { Snapshot } from "../../store/backup/snapshot.ts";
import type { Transaction } from "../../store/database.ts";

const encryptedMark = "encrypted:";

function cipherKeyOf(signingKey: KeyObject): Buffer {
  const secret = signingKey.export({ type: "pkcs8", format: "der" });
  return Buffer.from(hkdfSync("sha256", secret, "", "scx backup passwords", 32));
}

export async function* withPasswordsEncrypted(
  { layout, batches }: Snapshot,
  signingKey: KeyObject,
): AsyncGenerator<Rows> {
  const key = cipherKeyOf(signingKey);
  const hashAt = layout.tables.find(({ name }) => name === "passwords")?.columns.indexOf("hash");
  const hide = (value: string | null, place: number) =>
    place === hashAt && value ? encryptedMark + encrypt(key, value).toString("base64") : value;

  for await (const { table, rows } of batches) {
    yield { table, rows: table === "passwords" ? rows.map((row) => row.map(hide)) : rows };
  }
}

/** With no key the passwords are deleted, and the answer says how many were. */
export async function decryptPasswords(tx: Transaction, signingKey?: KeyObject): Promise<number> {
  const all = await allPasswordHashes(tx);
  const encrypted = all.filter(({ hash }) => hash.startsWith(encryptedMark));
  const key = signingKey && cipherKeyOf(signingKey);
  for (const { userId, hash } of encrypted) {
    const bytes = Buffer.from(hash.slice(encryptedMark.length), "base64");
    await (key ? savePasswordHash(tx, userId, decrypt(key, bytes)) : deletePassword(tx, userId));
  }
  return key ? 0 : encrypted.length;
}
