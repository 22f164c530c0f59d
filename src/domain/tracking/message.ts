import { sha256Hex } from "../canonical.ts";
import type { Identifier } from "../case/shipment.ts";
import type { Instant } from "../time.ts";

export const channels = ["webhook", "folder", "upload", "poll"] as const;

/** `received` is stored and not yet read. `ignored` is sound, but has no events for us. */
export const messageStatuses = ["received", "read", "ignored", "unreadable", "dismissed"] as const;
export type MessageStatus = (typeof messageStatuses)[number];

/** How some bytes came to us. */
export interface Arrival {
  channel: (typeof channels)[number];
  /** The name of the webhook, folder or tracker in the configuration. Null for an upload. */
  sender: string | null;
  fileName: string | null;
  /** The character set that an uploader chose. */
  encoding?: string;
  /** What a tracker was asked about, which its events need not repeat. */
  about?: Identifier;
  actorId: string;
}

/** A webhook's body or a file. Its bytes are kept beside it, exactly as they came. */
export interface TrackingMessage extends Arrival {
  id: string;
  sha256: string;
  size: number;
  receivedAt: Instant;
  format: string | null;
  events: number;
  warnings: string[];
  /** Why it is unreadable. */
  reason: string | null;
}

/** The id comes from the bytes, so a repeat is the same message. */
export function messageOf(bytes: Uint8Array, arrival: Arrival, now: Instant): TrackingMessage {
  const sha256 = sha256Hex(bytes);
  const unread = { format: null, events: 0, warnings: [], reason: null };
  const id = `msg_${sha256.slice(0, 24)}`;
  return { ...arrival, ...unread, id, sha256, size: bytes.length, receivedAt: now };
}
