import { createHash, randomBytes } from "node:crypto";

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** A fast hash is enough: unlike a password, 256 random bits cannot be guessed. */
export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** Begins with the time, so that a list in order of id is in order of age. */
export function newId(prefix: "usr" | "inv" | "tok"): string {
  return `${prefix}_${Date.now().toString(16)}${randomBytes(5).toString("hex")}`;
}
