import { createHash } from "node:crypto";
import canonicalize from "canonicalize";

// The package is CommonJS, and its types describe an ES module.
const serialize = canonicalize as unknown as (value: unknown) => string;

/** RFC 8785: equal values give equal bytes, whatever order their keys came in. */
export function canonicalJson(value: object): string {
  return serialize(value);
}

export function sha256Hex(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Whether two values would be stored alike: the order of keys, and any left undefined, aside. */
export function isSame(a: unknown, b: unknown): boolean {
  return a === b || canonicalJson([a]) === canonicalJson([b]);
}
