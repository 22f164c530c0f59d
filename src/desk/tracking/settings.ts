import type { Tracker } from "../../domain/tracking/request.ts";
import type { Sender } from "../../domain/tracking/signature.ts";
import { ownEntry } from "../../feeds/tracking/codebook.ts";

interface WayIn {
  /** What a sender marks as test traffic waits in the inbox, unless this is set. */
  acceptTests?: boolean;
  encoding?: string;
}

/** The ways in, by name. No webhook and folder share one. */
export interface TrackingSettings {
  webhooks?: Record<string, Sender & WayIn>;
  folders?: Record<string, { path: string; quietSeconds: number } & WayIn>;
  trackers?: Tracker[];
}

export function webhookNamed(settings: TrackingSettings | undefined, name: string) {
  return ownEntry(settings?.webhooks, name);
}

export function channelNamed(
  settings: TrackingSettings | undefined,
  name: string,
): WayIn | undefined {
  return webhookNamed(settings, name) ?? ownEntry(settings?.folders, name);
}
