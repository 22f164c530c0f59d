import { hash } from "node:crypto";
import { configure } from "safe-stable-stringify";

const serialize = configure({ strict: true });

/** RFC 8785: equal values give equal bytes, whatever order their keys came in. */
export function canonicalJson(value: object): string {
  return serialize(value) as string;
}

export function sha256Hex(content: string | Uint8Array): string {
  return hash("sha256", content);
}

/** Whether two values would be stored alike: the order of keys, and any left undefined, aside. */
export function isSame(a: unknown, b: unknown): boolean {
  return a === b || canonicalJson([a]) === canonicalJson([b]);
}
