/** What a connector can promise. The engine acts on this alone, never on who the carrier is. */
export interface ConnectorCapabilities {
  timeoutMs: number;
  /** How long a repeated reference gets the first answer, a decline included. Zero: not at all. */
  deduplicatesForSeconds: number;
  /** Whether it can be asked what it holds under a reference. */
  lookup: boolean;
  /** It can be asked only by the id that it gave the request, so a lost reply leaves no way to. */
  lookupNeedsHandle?: boolean;
  /** How long until an accepted request is sure to be listed. Null: an empty list is never proof. */
  settlesWithinSeconds: number | null;
  maxClockSkewSeconds: number;
  /** How long an acknowledged request may go unconfirmed before it counts as unknown. */
  confirmsWithinSeconds: number;
}

export const connectorTypes = ["http", "easypost", "dcsa", "mail", "manual"] as const;

export interface ConnectorProfile {
  name: string;
  type: (typeof connectorTypes)[number];
  endpoint: string | null;
  /** Changes when an admin gives it another account. Left out unless it was set up under Settings. */
  account?: string;
  declares: ConnectorCapabilities;
}

/** An order through it is read and answered by a person, and not by a carrier's system. */
export function reachesPerson({ type }: Pick<ConnectorProfile, "type">): boolean {
  return type === "manual" || type === "mail";
}
