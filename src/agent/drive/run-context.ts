import type { Services } from "../../desk/services.ts";
import type { Run } from "../../domain/agent/run.ts";
import type { Agent } from "../agent.ts";
import type { OutgoingEvent, SessionEvent } from "../session/events.ts";

/** What a server holds while it drives one run. */
export interface RunContext {
  services: Services;
  agent: Agent;
  run: Run;
  /** This aborts when the server stops, or loses the run to another server. */
  signal: AbortSignal;
  /** Renews the lease or throws, and must be called before every write to Anthropic. */
  keepLease(): Promise<void>;
}

/** One open event stream of a session, with the history that came before it. */
export interface Connection extends RunContext {
  sessionId: string;
  events: SessionEvent[];
  /** The keys of events sent on this connection. A new one reads what arrived instead. */
  sent: Set<string>;
}

/** This error ends a run for good, and its message is shown to the user. */
export class RunOver extends Error {
  override readonly name = "RunOver";
}

/** Sends an event once per connection. A lost reply ends the connection, so it is not resent. */
export async function sendOnce(
  connection: Connection,
  key: string,
  event: OutgoingEvent,
): Promise<void> {
  if (connection.sent.has(key)) return;
  const { agent, sessionId, signal } = connection;
  await connection.keepLease();
  connection.sent.add(key);
  await agent.client.beta.sessions.events.send(sessionId, { events: [event] }, { signal });
}
