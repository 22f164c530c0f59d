import type { OutgoingEvent } from "../session/events.ts";
import type { Link } from "./run-context.ts";

/** At most once on a link. If the reply is lost, the link ends, and the next reads the history. */
export async function sendOnce(link: Link, key: string, event: OutgoingEvent): Promise<void> {
  if (link.sent.has(key)) return;
  const { agent, sessionId, signal } = link;
  await link.holdOn();
  link.sent.add(key);
  await agent.client.beta.sessions.events.send(sessionId, { events: [event] }, { signal });
}
