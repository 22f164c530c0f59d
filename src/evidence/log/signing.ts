import { createPublicKey, generateKeyPairSync, type KeyObject, sign, verify } from "node:crypto";
import { canonicalJson, sha256Hex } from "../../domain/canonical.ts";

export interface Signature {
  /** The Ed25519 public key: DER (SPKI), in base64. */
  key: string;
  /** The signature covers the canonical JSON of every other member, and is in base64. */
  signature: string;
}

export function newSigningKey(): KeyObject {
  return generateKeyPairSync("ed25519").privateKey;
}

/** Takes either half of a key, as an object or as PEM. */
export function publicKeyOf(key: KeyObject | string): string {
  return createPublicKey(key).export({ type: "spki", format: "der" }).toString("base64");
}

export function fingerprintOf(publicKey: string): string {
  return sha256Hex(Buffer.from(publicKey, "base64"));
}

/** A statement names its format, so that a signature on one kind is no good on another. */
export function signed<Statement extends { format: string }>(
  statement: Statement,
  privateKey: KeyObject,
): Statement & Signature {
  const keyed = { ...statement, key: publicKeyOf(privateKey) };
  const signature = sign(null, Buffer.from(canonicalJson(keyed)), privateKey);
  return { ...keyed, signature: signature.toString("base64") };
}

/** Whether the statement was signed by the key that it names, whoever owns that key. */
export function isSigned({ signature, ...keyed }: Signature): boolean {
  try {
    const der = Buffer.from(keyed.key, "base64");
    const key = createPublicKey({ key: der, type: "spki", format: "der" });
    const message = Buffer.from(canonicalJson(keyed));
    const isEd25519 = key.asymmetricKeyType === "ed25519";
    return isEd25519 && verify(null, message, key, Buffer.from(signature, "base64"));
  } catch {
    return false;
  }
}
