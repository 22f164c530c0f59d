import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";

export function isEncoding(label: string): boolean {
  const name = normalizeEncoding(label);
  return name !== null && name !== "replacement";
}

/** A byte-order mark overrules the encoding. The result is null where the bytes do not fit it. */
export function decodeText(bytes: Uint8Array, encoding = "utf-8"): string | null {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true });
  try {
    return decoder.decode(bytes);
  } catch {
    return null;
  }
}
