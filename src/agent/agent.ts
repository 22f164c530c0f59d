import type { EventEmitter } from "node:events";
import type { Services } from "../desk/services.ts";
import type { Money } from "../domain/money.ts";
import { minuteMs, secondMs } from "../domain/time.ts";
import type { Client } from "./client.ts";
import type { Provisioned } from "./provision.ts";

export const defaultPace = {
  /** How often a run at work looks in the store for what others have done. */
  lookEveryMs: secondMs,
  /** How long a dead server's runs wait for another. */
  leaseMs: 30 * secondMs,
  /** The first pause after a broken connection. It doubles, up to a minute. */
  retryAfterMs: secondMs,
  /** How long a run must be silent before its files are listed, and before its stream is closed. */
  quietMs: 10 * secondMs,
  /** How long to keep asking for an output that is not listed yet. */
  listingPatienceMs: minuteMs,
};

/** A server with no API key has no `Agent`, so it cannot run up a bill. */
export interface Agent {
  client: Client;
  /** The ids are read on each call, so that provisioning needs no restart. */
  provisioned(): Promise<Provisioned | null>;
  /** The most that one run may spend. */
  budget: Money;
  /** The service is a scripted double, and the console must say so. */
  isScripted: boolean;
  pace: typeof defaultPace;
  /** Emits `change` when a run has something new in the store, or needs a driver. */
  news: EventEmitter<{ change: [] }>;
  /** Deletes at Anthropic the sessions that have been kept for as long as any is. */
  deleteOldSessions(services: Pick<Services, "db" | "log">, stop: AbortSignal): Promise<void>;
  /** Drives the runs that need it. The function it returns hands them back. */
  drive(services: Services): () => Promise<void>;
}
