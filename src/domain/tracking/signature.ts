import { createHmac, timingSafeEqual } from "node:crypto";

export const signatureSchemes = [
  "easypost",
  "aftership",
  "shippo",
  "terminal49",
  "dcsa",
  "hmac",
] as const;

/** Somebody who may post tracking messages, and the secret that they share with us. */
export interface Sender {
  type: (typeof signatureSchemes)[number];
  secret: string;
}

interface Scheme {
  /** In lower case, as Node gives it. */
  header: string;
  isSigned(header: string, secret: string, body: Uint8Array): boolean;
}

const schemes: Record<Sender["type"], Scheme> = {
  easypost: {
    header: "x-hmac-signature",
    isSigned: (header, secret, body) =>
      isHexOf(header, hmac(secret.normalize("NFKD"), body), "hmac-sha256-hex="),
  },
  aftership: {
    header: "aftership-hmac-sha256",
    isSigned: (header, secret, body) => isSameText(header, hmac(secret, body).toString("base64")),
  },
  shippo: {
    header: "shippo-auth-signature",
    // The time is signed but not judged: a replay is a repeat, and a repeat changes nothing.
    isSigned(header, secret, body) {
      const parts = header.split(",").map((part) => part.trim());
      const time = parts.find((part) => part.startsWith("t="))?.slice("t=".length);
      if (time === undefined) return false;
      const expected = hmac(secret, Buffer.concat([Buffer.from(`${time}.`), body]));
      return parts.some((part) => isHexOf(part, expected, "v1="));
    },
  },
  terminal49: {
    header: "x-t49-webhook-signature",
    isSigned: (header, secret, body) => isHexOf(header, hmac(secret, body)),
  },
  dcsa: {
    header: "notification-signature",
    isSigned: (header, secret, body) =>
      isHexOf(header, hmac(Buffer.from(secret, "base64"), body), "sha256="),
  },
  hmac: {
    header: "x-signature-256",
    isSigned: (header, secret, body) => isHexOf(header, hmac(secret, body), "sha256="),
  },
};

export function signatureHeaderOf({ type }: Sender): string {
  return schemes[type].header;
}

/** The body is the bytes as they came: parsing and writing JSON again turns 12.0 into 12. */
export function isSignedBy(sender: Sender, signature: string, body: Uint8Array): boolean {
  return schemes[sender.type].isSigned(signature.trim(), sender.secret, body);
}

/** Shippo signs only for accounts that ask it to. The others put the secret in the address. */
export function isTokenOf(sender: Sender, token: string): boolean {
  return sender.type === "shippo" && isSameText(token, sender.secret);
}

function hmac(key: string | Uint8Array, content: string | Uint8Array): Buffer {
  return createHmac("sha256", key).update(content).digest();
}

function isHexOf(given: string, digest: Buffer, prefix = ""): boolean {
  return isSameText(given.toLowerCase(), prefix + digest.toString("hex"));
}

/** Hashed first, so that the time taken tells nothing, not even the length. */
function isSameText(given: string, expected: string): boolean {
  return timingSafeEqual(hmac("length", given), hmac("length", expected));
}
