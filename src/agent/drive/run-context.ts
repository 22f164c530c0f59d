import type { Services } from "../../desk/services.ts";
import type { Run } from "../../domain/agent/run.ts";
import type { Agent } from "../agent.ts";
import type { SessionEvent } from "../session/events.ts";

/** What a server holds while it drives one run. */
export interface RunContext {
  services: Services;
  agent: Agent;
  run: Run;
  /** Aborted when the server stops, or loses the run to another. */
  signal: AbortSignal;
  /** Renews the lease, and throws if it is lost. It comes before every write to the service. */
  holdOn(): Promise<void>;
}

/** One unbroken stream, and the whole history before it. */
export interface Link extends RunContext {
  sessionId: string;
  events: SessionEvent[];
  /** What has gone out on this link. A new link forgets it, because it has read what arrived. */
  sent: Set<string>;
}

/** Nothing more can come of the run. The message is for people. */
export class RunOver extends Error {
  override readonly name = "RunOver";
}
